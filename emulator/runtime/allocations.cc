#include "emulator/runtime/allocations.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "emulator/core/address_space.h"
#include "emulator/emulator.h"
#include "emulator/runtime/instance.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

// Up to this size, new device memory is filled with 0xff, so that a program cannot rely on its being zero.
constexpr std::size_t kMaxPoisonedBytes = std::size_t{16} << 20;

using AllocationsByAddress = std::map<std::uint64_t, Allocation*>;

cudaMemPool_t graph_pool = nullptr;

// Memory that is allocated without checks counts as initialized, because unchecked kernels do not record their stores.
void reset_initialized_bytes(Region& region) {
  const bool is_tracked = region.kind == MemoryKind::kDevice && get_settings().checks_all;
  is_tracked ? region.initialized_bytes.clear() : region.initialized_bytes.fill();
}

std::string describe_invalid_free(const void* pointer) {
  const Region* const region = find_region(get_address(pointer));
  if (region == nullptr) return "is not the address of a CUDA allocation";
  if (region->address != get_address(pointer)) {
    return fmt::format("is at byte {} of {}, not at its start",
                       static_cast<std::int64_t>(get_address(pointer) - region->address), region->describe());
  }
  const Allocation* const allocation = find_allocation(pointer);
  const bool is_freed = region->is_freed || (allocation != nullptr && !allocation->is_live());
  return fmt::format("refers to {}, which {}", region->describe(),
                     is_freed ? "has already been freed" : "this function cannot free");
}

}  // namespace

void MemoryPool::add_usage(std::int64_t bytes) {
  const std::uint64_t used_bytes = attributes[cudaMemPoolAttrUsedMemCurrent] += static_cast<std::uint64_t>(bytes);
  attributes[cudaMemPoolAttrReservedMemCurrent] = used_bytes;
  for (const cudaMemPoolAttr peak : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh}) {
    attributes[peak] = std::max(attributes[peak], used_bytes);
  }
}

Allocation::Allocation(Region& owned_region, AllocationSource allocation_source)
    : region(owned_region), source(allocation_source) {
  get_instance<AllocationsByAddress>()[region.address] = this;
}

Allocation::~Allocation() {
  get_instance<AllocationsByAddress>().erase(region.address);
  discard_pending_accesses(region);
  free_region(region);
}

void Allocation::make_live() {
  if (is_live()) return;
  live_reference = shared_from_this();
  if (pool) pool->add_usage(static_cast<std::int64_t>(region.size));
}

void Allocation::release(Site site) {
  if (pool && is_live()) pool->add_usage(-static_cast<std::int64_t>(region.size));
  region.free_site = site;
  region.is_freed = source != AllocationSource::kGraph;
  const std::shared_ptr<Allocation> last_reference = std::move(live_reference);
}

std::shared_ptr<Allocation> create_allocation(std::size_t bytes, MemoryKind kind, AllocationSource source) {
  const bool is_poisoned = kind == MemoryKind::kDevice && get_settings().checks_all && bytes <= kMaxPoisonedBytes;
  Region* const region = allocate_region(bytes, kind, "allocation", is_poisoned ? std::byte{0xff} : std::byte{0});
  if (region == nullptr) {
    fail_call(cudaErrorMemoryAllocation,
              fmt::format("{} bytes do not fit: the emulated device has {} MiB of this machine's memory, of which {} "
                          "MiB are allocated",
                          bytes, get_memory_capacity() >> 20, get_allocated_bytes() >> 20),
              "A size has overflowed or gone negative, a loop allocates without freeing, or the input is too large "
              "for this machine.");
  }
  region->allocation_site = get_call_site();
  reset_initialized_bytes(*region);
  return std::make_shared<Allocation>(*region, source);
}

Allocation* find_allocation(const void* pointer) {
  const auto& allocations = get_instance<AllocationsByAddress>();
  const auto entry = allocations.find(get_address(pointer));
  return entry == allocations.end() ? nullptr : entry->second;
}

Allocation& get_allocation_to_free(const void* pointer, bool (*is_accepted)(const Allocation&)) {
  Allocation* const allocation = find_allocation(pointer);
  if (allocation == nullptr || !is_accepted(*allocation)) {
    fail_call(cudaErrorInvalidValue, "the pointer " + describe_invalid_free(pointer),
              "Free each allocation once, by its start address: with cudaFree after cudaMalloc or cudaMallocManaged, "
              "and with cudaFreeHost after cudaMallocHost.");
  }
  return *allocation;
}

Region* find_live_region(const void* pointer) {
  Region* const region = find_region(get_address(pointer));
  return region != nullptr && !region->is_freed && region->contains(get_address(pointer), 1) ? region : nullptr;
}

void free_program_allocations() {
  std::vector<Allocation*> allocations;
  for (const auto& [address, allocation] : get_instance<AllocationsByAddress>()) allocations.push_back(allocation);
  for (Allocation* allocation : allocations) {
    if (allocation->source == AllocationSource::kHarness) {
      report_undefined_behavior("the reset frees the caller's input and output buffers",
                                "Only a program's main function should reset the device.");
    } else {
      allocation->release(get_call_site());
    }
  }
}

AllocationWork::AllocationWork(cudaGraphNodeType node_type, std::shared_ptr<Allocation> target)
    : type(node_type), allocation(std::move(target)) {}

void AllocationWork::execute(Queue& queue) const {
  const bool is_free = type == cudaGraphNodeTypeMemFree;
  Region& region = allocation->region;
  const Footprint footprint{.region = &region, .kind = AccessKind::kStore, .ranges = {{0, region.size}}};
  const OperationType operation = is_free ? OperationType::kFree : OperationType::kAllocation;
  record_operation(queue, {.name = call_name, .site = site, .operation = operation}, {&footprint, 1});
  if (is_free) return allocation->release(site);
  reset_initialized_bytes(region);
  allocation->make_live();
}

AllocationWork make_graph_allocation(std::size_t bytes) {
  if (bytes == 0) reject_argument("bytesize", 0);
  AllocationWork work(cudaGraphNodeTypeMemAlloc,
                      create_allocation(bytes, MemoryKind::kDevice, AllocationSource::kGraph));
  work.allocation->pool = share_object(get_graph_pool());
  return work;
}

AllocationWork make_graph_free(const void* pointer) {
  const auto is_accepted = [](const Allocation& allocation) { return allocation.source == AllocationSource::kGraph; };
  return {cudaGraphNodeTypeMemFree, get_allocation_to_free(pointer, is_accepted).shared_from_this()};
}

MemoryPool& get_graph_pool() { return get_or_create_object<MemoryPool>(graph_pool); }

}  // namespace emulator::runtime

std::vector<emulator::LiveAllocation> emulator::list_live_allocations() {
  using namespace runtime;
  const std::scoped_lock lock(get_api_mutex());
  std::vector<LiveAllocation> live_allocations;
  for (const auto& [address, allocation] : get_instance<AllocationsByAddress>()) {
    const Region& region = allocation->region;
    if (allocation->is_live() && region.kind != MemoryKind::kPinned &&
        allocation->source != AllocationSource::kHarness) {
      live_allocations.push_back({region.size, region.allocation_site});
    }
  }
  return live_allocations;
}
