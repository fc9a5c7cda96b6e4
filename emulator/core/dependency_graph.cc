#include "emulator/core/dependency_graph.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "emulator/core/settings.h"

namespace emulator {
namespace {

constexpr std::size_t kCellPageBytes = 1024;

// These limit the graph to 128 MiB of cells and 32 MiB of nodes.
constexpr std::size_t kMaxCellCount = std::size_t{1} << 23;
constexpr std::size_t kMaxNodeCount = std::size_t{1} << 21;

// Returns whether `region` is from allocate_memory, and so holds an argument of the counted call.
bool is_argument_region(const Region& region) {
  return region.kind == MemoryKind::kDevice && region.allocation_site == 0;
}

bool is_host_accessible(const Region& region) {
  return region.kind == MemoryKind::kManaged || region.kind == MemoryKind::kPinned;
}

// Returns the indices of the pages that contain the `bytes` bytes at `address`.
auto list_page_indices(std::uint64_t address, std::size_t bytes) {
  return std::views::iota(address / kCellPageBytes, (address + bytes + kCellPageBytes - 1) / kCellPageBytes);
}

}  // namespace

void DependencyGraph::exceed_limit() { is_abandoned_ = !get_settings().always_counts_depth; }

void DependencyGraph::finish_launch(std::uint32_t final_depth, std::uint32_t atomic_contention) {
  depth_ = final_depth;
  atomic_contention_ += atomic_contention;
  last_page_ = nullptr;
  for (const Page& page : shared_pages_ | std::views::values) cell_count_ -= page.cells.size();
  shared_pages_.clear();
}

std::span<DependencyCell> DependencyGraph::find_cells(const Region& region, std::size_t offset, unsigned bytes) {
  const std::uint64_t address = region.address + offset;
  const PageKey key{region.data, address / kCellPageBytes};
  if (last_page_ == nullptr || last_page_->first != key) {
    last_page_ = &*(region.kind == MemoryKind::kShared ? shared_pages_ : global_pages_).try_emplace(key).first;
  }
  Page& page = last_page_->second;
  const auto shift = static_cast<unsigned>(std::countr_zero(bytes));
  if (page.cells.empty() || shift < page.cell_shift) [[unlikely]] {
    if (cell_count_ > kMaxCellCount) {
      exceed_limit();
      return {};
    }
    std::vector<DependencyCell> cells(kCellPageBytes >> shift);
    for (std::size_t index = 0; index < cells.size() && !page.cells.empty(); ++index) {
      cells[index] = page.cells[index >> (page.cell_shift - shift)];
    }
    cell_count_ += cells.size() - page.cells.size();
    page = {std::move(cells), shift, is_argument_region(region)};
  }
  return std::span(page.cells).subspan((address % kCellPageBytes) >> page.cell_shift, bytes >> page.cell_shift);
}

void DependencyGraph::clear_shared_cells(const Region& region) {
  last_page_ = nullptr;
  for (const std::uint64_t page_index : list_page_indices(region.address, region.size)) {
    if (const auto entry = shared_pages_.extract({region.data, page_index})) cell_count_ -= entry.mapped().cells.size();
  }
}

bool DependencyGraph::is_input(const Region& region) const {
  return is_argument_region(region) || is_host_accessible(region) || copy_destinations_.contains(region.data);
}

// The threads beyond the limit share the last node, which understates their work.
DependencyGraph::Node& DependencyGraph::get_node(ThreadId& thread) {
  if (thread != kNoThread) return nodes_[thread];
  nodes_.size() < kMaxNodeCount ? nodes_.push_back({.parent = static_cast<ThreadId>(nodes_.size())}) : exceed_limit();
  thread = static_cast<ThreadId>(nodes_.size() - 1);
  return nodes_.back();
}

DependencyGraph::Node& DependencyGraph::find_root(ThreadId thread) {
  while (nodes_[thread].parent != thread) {
    nodes_[thread].parent = nodes_[nodes_[thread].parent].parent;
    thread = nodes_[thread].parent;
  }
  return nodes_[thread];
}

void DependencyGraph::add_edge(ThreadId& writer, std::uint32_t work, ThreadId& reader) {
  Node& writer_node = get_node(writer);
  writer_node.output_work = std::max(writer_node.output_work, work);
  const ThreadId writer_parent = writer_node.parent;
  if (get_node(reader).parent == writer_parent) return;
  Node& writer_root = find_root(writer);
  Node& reader_root = find_root(reader);
  writer_root.parent = reader_root.parent = std::min(writer_root.parent, reader_root.parent);
  writer_root.has_output = reader_root.has_output = writer_root.has_output || reader_root.has_output;
}

std::uint32_t DependencyGraph::record_read(std::span<DependencyCell> cells, ThreadId& thread, std::uint32_t work,
                                           bool is_input) {
  std::uint32_t value_depth = 0;
  for (DependencyCell& cell : cells) {
    value_depth = std::max(value_depth, cell.depth);
    if (cell.writer != kNoThread) {
      if (cell.writer != thread) add_edge(cell.writer, cell.work, thread);
    } else if (is_input && cell.work == 0) {
      cell.work = work;
      Node& node = get_node(thread);
      node.input_work = std::max(node.input_work, work);
    }
  }
  return value_depth;
}

void DependencyGraph::record_write(const Region& region, std::span<DependencyCell> cells, ThreadId& thread,
                                   std::uint32_t work, std::uint32_t value_depth) {
  get_node(thread);
  for (DependencyCell& cell : cells) cell = {thread, work, value_depth, cell.depth > depth_ ? cell.atomic_count : 0};
  // No read of this value would be observed, so it is assumed to be an output.
  if (cells.empty() || is_host_accessible(region)) record_output(thread, work);
}

void DependencyGraph::record_output(ThreadId& thread, std::uint32_t work) {
  Node& node = get_node(thread);
  node.output_work = std::max(node.output_work, work);
  find_root(thread).has_output = true;
}

void DependencyGraph::record_outputs(std::span<DependencyCell> cells) {
  for (DependencyCell& cell : cells) {
    if (cell.writer != kNoThread) record_output(cell.writer, cell.work);
  }
}

void DependencyGraph::record_copy(const Region* source, std::uint64_t address, std::size_t bytes,
                                  const Region* destination) {
  if (destination != nullptr) copy_destinations_.insert(destination->data);
  if (source == nullptr) return;
  for (const std::uint64_t page_index : list_page_indices(address, bytes)) {
    const auto entry = global_pages_.find({source->data, page_index});
    if (entry != global_pages_.end()) record_outputs(entry->second.cells);
  }
}

DepthCounts DependencyGraph::compute_counts() {
  for (Page& page : global_pages_ | std::views::values) {
    if (page.is_argument) record_outputs(page.cells);
  }
  DepthCounts counts{.depth = depth_, .atomic_contention = atomic_contention_};
  for (ThreadId thread = 0; thread < nodes_.size(); ++thread) {
    counts.work += std::max(nodes_[thread].input_work, find_root(thread).has_output ? nodes_[thread].output_work : 0);
  }
  return counts;
}

}  // namespace emulator
