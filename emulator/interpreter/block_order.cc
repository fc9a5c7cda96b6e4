// Implements order_basic_blocks. nvcc places a rarely executed block at the end of a function, from where it branches
// back. In that order, diverged lanes would not reconverge where they do on a GPU.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "emulator/interpreter/statement.h"

namespace emulator {
namespace {

struct Loop {
  std::set<std::size_t> latches;  // The blocks with a backward edge to the header.
  std::vector<bool> contains;     // By block index.
};

// A basic block, or the branch that ends the loop with the header `block`.
struct LayoutItem {
  std::size_t block;
  bool is_loop_end = false;
};

class BlockOrder {
 public:
  explicit BlockOrder(const std::vector<BasicBlock>& blocks) : blocks_(blocks), predecessors_(blocks.size()) {
    find_back_edges();
    for (auto& [header, loop] : loops_) find_loop_body(header, loop);
  }

  [[nodiscard]] bool is_back_edge(std::size_t from, std::size_t to) const {
    const auto loop = loops_.find(to);
    return loop != loops_.end() && loop->second.latches.contains(from);
  }

  // Returns a topological order of the forward edges that completes each loop before it leaves it, and otherwise keeps
  // the original order.
  [[nodiscard]] std::vector<LayoutItem> sort_blocks() const {
    std::vector<std::size_t> pending_counts(blocks_.size());
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      for (const std::size_t from : predecessors_[block]) pending_counts[block] += is_back_edge(from, block) ? 0U : 1U;
    }
    std::vector<LayoutItem> items;
    std::vector<std::size_t> open_headers;
    std::set<std::size_t> ready_blocks{0};
    while (!ready_blocks.empty() || !open_headers.empty()) {
      const auto next = std::ranges::find_if(ready_blocks, [&](std::size_t block) {
        return open_headers.empty() || loops_.at(open_headers.back()).contains[block];
      });
      if (next == ready_blocks.end()) {
        items.push_back({open_headers.back(), true});
        open_headers.pop_back();
        continue;
      }
      const std::size_t block = ready_blocks.extract(next).value();
      items.push_back({block});
      if (loops_.contains(block)) open_headers.push_back(block);
      for (const std::size_t successor : blocks_[block].list_successors()) {
        if (!is_back_edge(block, successor) && --pending_counts[successor] == 0) ready_blocks.insert(successor);
      }
    }
    return items;
  }

  [[nodiscard]] bool is_only_latch(std::size_t block, std::size_t header) const {
    return loops_.at(header).latches == std::set{block};
  }

 private:
  // A depth-first search, in which an edge to a block on the stack is a back edge.
  void find_back_edges() {
    enum State : std::uint8_t { kUnvisited, kOnStack, kFinished };
    std::vector<State> states(blocks_.size());
    std::vector<std::pair<std::size_t, std::vector<std::size_t>>> stack{{0, blocks_[0].list_successors()}};
    states[0] = kOnStack;
    while (!stack.empty()) {
      auto& [block, successors] = stack.back();
      if (successors.empty()) {
        states[block] = kFinished;
        stack.pop_back();
        continue;
      }
      const std::size_t successor = successors.back();
      successors.pop_back();
      predecessors_[successor].push_back(block);
      if (states[successor] == kOnStack) loops_[successor].latches.insert(block);
      if (states[successor] != kUnvisited) continue;
      states[successor] = kOnStack;
      stack.emplace_back(successor, blocks_[successor].list_successors());
    }
  }

  void find_loop_body(std::size_t header, Loop& loop) const {
    loop.contains.resize(blocks_.size());
    loop.contains[header] = true;
    for (std::vector<std::size_t> stack(std::from_range, loop.latches); !stack.empty();) {
      const std::size_t block = stack.back();
      stack.pop_back();
      if (loop.contains[block]) continue;
      loop.contains[block] = true;
      stack.append_range(predecessors_[block]);
    }
  }

  const std::vector<BasicBlock>& blocks_;
  std::vector<std::vector<std::size_t>> predecessors_;  // The reachable ones.
  std::map<std::size_t, Loop> loops_;                   // By header.
};

Statement make_jump(std::size_t target, Site site) {
  return {.instruction = {.control = Control::kBranch}, .info = {.text = "bra", .site = site}, .target = target};
}

}  // namespace

void order_basic_blocks(FunctionCode& code) {
  const std::vector<BasicBlock> blocks = find_basic_blocks(code.statements);
  const BlockOrder order(blocks);
  std::vector<LayoutItem> items = order.sort_blocks();

  // A loop needs no separate end if its only back edge leaves its last block.
  std::vector<bool> has_loop_end(blocks.size());
  std::vector<LayoutItem> layout;
  for (const LayoutItem& item : items) {
    if (item.is_loop_end && !layout.back().is_loop_end && order.is_only_latch(layout.back().block, item.block))
      continue;
    if (item.is_loop_end) has_loop_end[item.block] = true;
    layout.push_back(item);
  }

  // Until the end, the target of a branch is a label.
  const auto get_label = [](const LayoutItem& item) { return 2 * item.block + (item.is_loop_end ? 1 : 0); };
  std::vector<std::size_t> label_indices(2 * blocks.size());
  std::vector<Site> latch_sites(blocks.size());
  std::vector<Statement> statements;
  for (std::size_t position = 0; position < layout.size(); ++position) {
    const auto [block_index, is_loop_end] = layout[position];
    label_indices[get_label(layout[position])] = statements.size();
    if (is_loop_end) {
      statements.push_back(make_jump(get_label({block_index}), latch_sites[block_index]));
      continue;
    }
    const BasicBlock& block = blocks[block_index];
    const Site last_site = code.statements[block.end - 1].info.site;
    for (Statement& statement : std::span(code.statements).subspan(block.begin, block.end - block.begin)) {
      if (!statement.is_hoisted) statements.push_back(std::move(statement));
    }
    const auto get_edge_label = [&](std::size_t successor) {
      const bool is_back_edge = order.is_back_edge(block_index, successor);
      if (is_back_edge) latch_sites[successor] = last_site;
      return get_label({successor, is_back_edge && has_loop_end[successor]});
    };
    const auto is_next = [&](std::size_t label) {
      return position + 1 < layout.size() && get_label(layout[position + 1]) == label;
    };
    if (block.target) statements.back().target = get_edge_label(*block.target);
    const bool branches_to_next = block.target && is_next(statements.back().target);
    if (!block.fall_through) {
      if (branches_to_next) statements.pop_back();
    } else if (const std::size_t label = get_edge_label(*block.fall_through); branches_to_next) {
      statements.back().target = label;
      statements.back().instruction.is_guard_negated = !statements.back().instruction.is_guard_negated;
    } else if (!is_next(label)) {
      statements.push_back(make_jump(label, last_site));
    }
  }
  for (Statement& statement : statements) {
    if (statement.is_branch()) statement.target = label_indices[statement.target];
  }
  code.statements = std::move(statements);
}

}  // namespace emulator
