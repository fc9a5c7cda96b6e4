// Follows values through memory and across launches, to find the instructions that contribute to a result.
// docs/emulator.md states the rules.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <boost/unordered/unordered_node_map.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "emulator/core/counts.h"
#include "emulator/core/region.h"

namespace emulator {

// Identifies a thread among those of all launches. A function that takes a reference to kNoThread assigns a new value.
using ThreadId = std::uint32_t;
inline constexpr ThreadId kNoThread = 0;

// The state of a memory location that no access divides.
struct DependencyCell {
  ThreadId writer = kNoThread;
  std::uint32_t work = 0;          // That of `writer` up to the write. Without a writer, it is nonzero after a read.
  std::uint32_t depth = 0;         // That of the value.
  std::uint32_t atomic_count = 0;  // The atomic operations on the location in the launch that `depth` belongs to.
};

// The nodes are threads, and an edge joins two that have exchanged a value. In each function, `work` is the number of
// instructions that `thread` has executed so far.
class DependencyGraph {
 public:
  // Counts one warp instruction toward the limit beyond which the analysis is abandoned.
  void count_instruction() {
    if (++instruction_count_ > kMaxInstructions) exceed_limit();
  }
  [[nodiscard]] bool is_abandoned() const { return is_abandoned_; }

  // The depth of the launches that have finished.
  [[nodiscard]] std::uint32_t depth() const { return depth_; }
  void finish_launch(std::uint32_t final_depth, std::uint32_t atomic_contention);

  // Returns the cells of the `bytes` bytes at `offset` in `region`, or none if the limit on cells is exceeded. They are
  // valid until the next call.
  std::span<DependencyCell> find_cells(const Region& region, std::size_t offset, unsigned bytes);

  // Discards the cells of `region`, which is a shared variable of a block that starts.
  void clear_shared_cells(const Region& region);

  // Returns whether the host provides the contents of `region`.
  [[nodiscard]] bool is_input(const Region& region) const;

  // Returns the depth of the value in `cells`. With `is_input`, the work of their first reader counts.
  std::uint32_t record_read(std::span<DependencyCell> cells, ThreadId& thread, std::uint32_t work, bool is_input);
  void record_write(const Region& region, std::span<DependencyCell> cells, ThreadId& thread, std::uint32_t work,
                    std::uint32_t value_depth);

  // Records that `reader` uses a value that `writer` has computed with `work` instructions.
  void add_edge(ThreadId& writer, std::uint32_t work, ThreadId& reader);

  // Records a copy of the `bytes` bytes at `address` in `source` to `destination`. Pageable memory has a null region.
  void record_copy(const Region* source, std::uint64_t address, std::size_t bytes, const Region* destination);

  // Returns the counts of all launches. Call it once, after the last one.
  DepthCounts compute_counts();

 private:
  static constexpr std::uint64_t kMaxInstructions = 4'000'000;

  struct Node {
    ThreadId parent = kNoThread;    // In a disjoint-set forest of the graph's connected components.
    std::uint32_t input_work = 0;   // Up to the thread's last read of an input that no other thread had read.
    std::uint32_t output_work = 0;  // Up to its last value that another thread reads, or that is an output.
    bool has_output = false;        // In a root, it applies to the component.
  };

  struct Page {
    std::vector<DependencyCell> cells;
    unsigned cell_shift = 0;  // Each cell covers 2^cell_shift bytes.
    bool is_argument = false;
  };

  using PageKey =
      std::pair<const std::byte*, std::uint64_t>;  // Region::data, and the address divided by the page size.
  using PageMap = boost::unordered_node_map<PageKey, Page>;

  void exceed_limit();
  Node& get_node(ThreadId& thread);
  Node& find_root(ThreadId thread);
  void record_output(ThreadId& thread, std::uint32_t work);
  void record_outputs(std::span<DependencyCell> cells);

  std::vector<Node> nodes_{1};  // By ThreadId.
  PageMap global_pages_;
  PageMap shared_pages_;
  PageMap::value_type* last_page_ = nullptr;
  std::size_t cell_count_ = 0;
  boost::unordered_flat_set<const std::byte*> copy_destinations_;  // Region::data.
  std::uint64_t instruction_count_ = 0;
  std::uint32_t depth_ = 0;
  std::uint64_t atomic_contention_ = 0;
  bool is_abandoned_ = false;
};

// Returns the graph of the active counts, or null if there are none or its analysis has been abandoned.
DependencyGraph* get_active_dependency_graph();

}  // namespace emulator
