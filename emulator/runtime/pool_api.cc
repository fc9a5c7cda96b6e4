// Stream-ordered allocation. A pool only keeps statistics: it does not reuse addresses, so that a use after
// cudaFreeAsync is detected.
#include <fmt/format.h>

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/streams.h"

namespace emulator::runtime {
namespace {

cudaMemPool_t default_pool = nullptr;
cudaMemPool_t current_pool = nullptr;

MemoryPool& get_default_pool() { return get_or_create_object<MemoryPool>(default_pool); }

MemoryPool& get_current_pool() {
  return find_object(current_pool) != nullptr ? get_object<MemoryPool>(current_pool) : get_default_pool();
}

AllocationWork make_pool_allocation(std::size_t bytes, MemoryPool& pool) {
  if (pool.max_bytes != 0 && bytes > pool.max_bytes - pool.attributes[cudaMemPoolAttrUsedMemCurrent]) {
    fail_call(cudaErrorMemoryAllocation,
              fmt::format("{} bytes do not fit in a pool of {} bytes", bytes, pool.max_bytes),
              "Raise cudaMemPoolProps::maxSize, or free earlier allocations.");
  }
  AllocationWork work(cudaGraphNodeTypeMemAlloc, create_allocation(bytes, pool.kind, AllocationSource::kPool));
  work.allocation->pool = share_object(pool);
  return work;
}

void allocate_in_stream(void** pointer, std::size_t bytes, MemoryPool& pool, Stream& stream) {
  dereference(pointer, "devPtr") = nullptr;
  if (bytes == 0) return;
  const AllocationWork work =
      stream.position.capture ? make_graph_allocation(bytes) : make_pool_allocation(bytes, pool);
  submit_work(stream, share_work(work));
  *pointer = get_pointer(work.allocation->region.address);
}

std::uint64_t& get_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  if (attribute < cudaMemPoolReuseFollowEventDependencies || attribute > cudaMemPoolAttrUsedMemHigh) {
    reject_argument("attr", attribute);
  }
  return get_object<MemoryPool>(pool).attributes[attribute];
}

// The value of a reuse policy is an int, and the others are 64-bit.
bool is_reuse_policy(cudaMemPoolAttr attribute) { return attribute < cudaMemPoolAttrReleaseThreshold; }

cudaMemPoolAttr convert_graph_attribute(cudaGraphMemAttributeType attribute) {
  constexpr std::array kPoolAttributes{cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                       cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  if (static_cast<std::size_t>(attribute) >= kPoolAttributes.size()) reject_argument("attr", attribute);
  return kPoolAttributes[attribute];
}

void read_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const std::uint64_t result = get_pool_attribute(pool, attribute);
  if (is_reuse_policy(attribute)) {
    dereference(static_cast<int*>(value), "value") = static_cast<int>(result);
  } else {
    dereference(static_cast<std::uint64_t*>(value), "value") = result;
  }
}

void write_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value) {
  if (attribute == cudaMemPoolAttrUsedMemCurrent || attribute == cudaMemPoolAttrReservedMemCurrent) {
    reject_argument("attr", attribute);
  }
  get_pool_attribute(pool, attribute) = is_reuse_policy(attribute)
                                            ? dereference(static_cast<const unsigned*>(value), "value")
                                            : dereference(static_cast<const std::uint64_t*>(value), "value");
  get_object<MemoryPool>(pool).add_usage(0);
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return run_api_call([&] { allocate_in_stream(pointer, bytes, get_current_pool(), get_stream(stream)); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return run_api_call([&] { allocate_in_stream(pointer, bytes, get_object<MemoryPool>(pool), get_stream(stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const auto is_accepted = [](const Allocation& allocation) {
    return allocation.is_live() && (allocation.region.kind == MemoryKind::kDevice || allocation.pool);
  };
  return run_api_call([&] {
    Stream& target = get_stream(stream);
    if (pointer == nullptr) return;
    if (target.position.capture) return submit_work(target, share_work(make_graph_free(pointer)));
    Allocation& allocation = get_allocation_to_free(pointer, is_accepted);
    if (get_sticky_error() != cudaSuccess) return allocation.release(get_call_site());
    submit_work(target, share_work(AllocationWork(cudaGraphNodeTypeMemFree, allocation.shared_from_this())));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return run_api_call([&] {
    cudaMemPool_t& result = dereference(pool, "memPool");
    const bool is_on_device = dereference(properties, "poolProps").location.type == cudaMemLocationTypeDevice;
    if (is_on_device) check_device(properties->location.id);
    auto& created = create_object<MemoryPool>();
    created.kind = is_on_device ? MemoryKind::kDevice : MemoryKind::kPinned;
    if (properties->allocType == cudaMemAllocationTypeManaged) created.kind = MemoryKind::kManaged;
    created.max_bytes = properties->maxSize;
    result = get_handle(created);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return run_api_call([&] {
    if (&get_object<MemoryPool>(pool) == &get_default_pool()) {
      fail_call(cudaErrorInvalidValue, "the default pool cannot be destroyed", "Destroy only pools that you created.");
    }
    destroy_object(pool);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return run_api_call([&] {
    check_device(device);
    dereference(pool, "memPool") = get_handle(get_default_pool());
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return run_api_call([&] {
    check_device(device);
    dereference(pool, "memPool") = get_handle(get_current_pool());
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return run_api_call([&] {
    check_device(device);
    current_pool = get_handle(get_object<MemoryPool>(pool));
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return run_api_call([&] { read_pool_attribute(pool, attribute, value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return run_api_call([&] { write_pool_attribute(pool, attribute, value); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*min_bytes*/) {
  return run_api_call([&] { get_object<MemoryPool>(pool); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* /*accesses*/, std::size_t /*count*/) {
  return run_api_call([&] { get_object<MemoryPool>(pool); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return run_api_call([&] {
    check_device(device);
    read_pool_attribute(get_handle(get_graph_pool()), convert_graph_attribute(attribute), value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return run_api_call([&] {
    check_device(device);
    write_pool_attribute(get_handle(get_graph_pool()), convert_graph_attribute(attribute), value);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return run_api_call([&] { check_device(device); });
}
}

}  // namespace emulator::runtime
