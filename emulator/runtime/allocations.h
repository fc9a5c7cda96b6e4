// The memory that a program or the harness allocates, and memory pools.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "emulator/core/region.h"
#include "emulator/runtime/handles.h"
#include "emulator/runtime/work.h"

namespace emulator::runtime {

struct MemoryPool : Object {
  using Handle = cudaMemPool_t;
  static constexpr std::string_view kTypeName = "memory pool";

  // Adds `bytes`, which may be negative, to the used and the reserved memory.
  void add_usage(std::int64_t bytes);

  MemoryKind kind = MemoryKind::kDevice;
  std::size_t max_bytes = 0;                                                         // 0 means no limit.
  std::array<std::uint64_t, cudaMemPoolAttrUsedMemHigh + 1> attributes{0, 1, 1, 1};  // Indexed by cudaMemPoolAttr.
};

enum class AllocationSource : std::uint8_t { kRuntime, kPool, kGraph, kRegistration, kHarness };

// Owns a region. A graph's allocation exists, with a fixed address, also while it is not live.
struct Allocation : std::enable_shared_from_this<Allocation> {
  Allocation(Region& owned_region, AllocationSource allocation_source);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] bool is_live() const { return live_reference != nullptr; }
  void make_live();

  // Ends the allocation's life at `site`, and destroys it unless it has another owner.
  void release(Site site);

  Region& region;
  AllocationSource source;
  unsigned flags = 0;
  std::shared_ptr<MemoryPool> pool;
  std::shared_ptr<Allocation> live_reference;
};

// Returns an allocation that is not yet live. Fails the current call if the memory is exhausted.
std::shared_ptr<Allocation> create_allocation(std::size_t bytes, MemoryKind kind, AllocationSource source);

// Allocate and free as cudaMalloc and cudaFree do. Freeing waits for the device, except for stream-ordered allocations.
void allocate_now(void** pointer, std::size_t bytes, MemoryKind kind, unsigned flags = 0);
void free_now(Allocation& allocation);

// Returns the allocation that starts at `pointer`, or null.
Allocation* find_allocation(const void* pointer);

// Returns the allocation that the current call is to free. Fails unless `pointer` is its start and `is_accepted`.
Allocation& get_allocation_to_free(const void* pointer, bool (*is_accepted)(const Allocation&));

// Returns the live region that contains `pointer`, or null.
Region* find_live_region(const void* pointer);

// Releases the allocations of the program. Reports a finding if the harness has any, which remain valid.
void free_program_allocations();

// Allocates or frees in stream order.
struct AllocationWork : Work {
  AllocationWork(cudaGraphNodeType node_type, std::shared_ptr<Allocation> target);

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return type; }
  void execute(Queue& queue) const override;

  cudaGraphNodeType type;
  std::shared_ptr<Allocation> allocation;
};

// Return the work of a graph's memory nodes.
AllocationWork make_graph_allocation(std::size_t bytes);
AllocationWork make_graph_free(const void* pointer);

// Returns the pool that accounts for the memory of all graphs.
MemoryPool& get_graph_pool();

}  // namespace emulator::runtime
