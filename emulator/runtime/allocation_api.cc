// Allocation of device, managed and pinned memory, and queries about pointers.
#include <algorithm>

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/capture.h"
#include "emulator/runtime/registry.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

constexpr std::size_t kPitchAlignment = 512;

std::size_t multiply_saturating(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void allocate_pitched(void** pointer, std::size_t& pitch, std::size_t row_bytes, std::size_t row_count) {
  pitch =
      multiply_saturating(row_bytes / kPitchAlignment + (row_bytes % kPitchAlignment != 0 ? 1 : 0), kPitchAlignment);
  allocate_now(pointer, multiply_saturating(pitch, row_count), MemoryKind::kDevice);
}

Allocation& get_pinned_allocation(const void* pointer) {
  const Region* const region = find_live_region(pointer);
  if (region == nullptr || region->kind != MemoryKind::kPinned) {
    fail_call(cudaErrorInvalidValue, "the pointer is not in pinned memory",
              "Allocate the memory with cudaHostAlloc, or pin it with cudaHostRegister.");
  }
  return *find_allocation(get_pointer(region->address));
}

}  // namespace

void allocate_now(void** pointer, std::size_t bytes, MemoryKind kind, unsigned flags) {
  dereference(pointer, kind == MemoryKind::kPinned ? "ptr" : "devPtr") = nullptr;
  if (bytes == 0) return;
  check_unsafe_call();
  const std::shared_ptr<Allocation> allocation = create_allocation(bytes, kind, AllocationSource::kRuntime);
  allocation->flags = flags;
  allocation->make_live();
  *pointer = get_pointer(allocation->region.address);
  check_sticky_error();  // The pointer is valid even so, or a host that ignores the error would crash.
}

void free_now(Allocation& allocation) {
  check_unsafe_call();
  if (allocation.pool) {
    Region& region = allocation.region;
    check_host_access({.name = get_call_name(), .operation = OperationType::kFree},
                      {.region = &region, .kind = AccessKind::kStore, .ranges = {{0, region.size}}});
  } else {
    complete_all_operations();
  }
  allocation.release(get_call_site());
  check_sticky_error();
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return run_api_call([&] { allocate_now(pointer, bytes, MemoryKind::kDevice); });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return run_api_call([&] {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) reject_argument("flags", flags);
    allocate_now(pointer, bytes, MemoryKind::kManaged);
  });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return run_api_call([&] { allocate_now(pointer, bytes, MemoryKind::kPinned); });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return run_api_call([&] {
    check_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate_now(pointer, bytes, MemoryKind::kPinned, flags);
  });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  return run_api_call([&] { allocate_pitched(pointer, dereference(pitch, "pitch"), width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  return run_api_call([&] {
    dereference(memory, "pitchedDevPtr") = {.xsize = extent.width, .ysize = extent.height};
    allocate_pitched(&memory->ptr, memory->pitch, extent.width, multiply_saturating(extent.height, extent.depth));
  });
}

cudaError_t cudaFree(void* pointer) {
  const auto is_accepted = [](const Allocation& allocation) {
    return allocation.is_live() && (allocation.region.kind != MemoryKind::kPinned || allocation.pool);
  };
  return run_api_call([&] {
    if (pointer != nullptr) free_now(get_allocation_to_free(pointer, is_accepted));
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  const auto is_accepted = [](const Allocation& allocation) {
    return allocation.region.kind == MemoryKind::kPinned && allocation.source == AllocationSource::kRuntime;
  };
  return run_api_call([&] {
    if (pointer != nullptr) free_now(get_allocation_to_free(pointer, is_accepted));
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return run_api_call([&] {
    const std::span memory(&dereference(static_cast<std::byte*>(pointer), "ptr"), bytes);
    if (bytes == 0) reject_argument("size", 0);
    check_flags(
        flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    if (is_reserved_address(get_address(pointer))) {
      fail_call(cudaErrorInvalidValue, "CUDA has allocated the memory", "Register only ordinary host memory.");
    }
    if (overlaps_host_region(memory)) {
      fail_call(cudaErrorHostMemoryAlreadyRegistered, "the range overlaps one that is already registered",
                "Call cudaHostUnregister before the memory is freed or registered again.");
    }
    Region& region = *register_host_region(memory, "registered memory");
    region.allocation_site = get_call_site();
    std::make_shared<Allocation>(region, AllocationSource::kRegistration)->make_live();
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return run_api_call([&] {
    Allocation* const allocation = find_allocation(pointer);
    if (allocation == nullptr || allocation->source != AllocationSource::kRegistration) {
      fail_call(cudaErrorHostMemoryNotRegistered, "the pointer is not the start of a registered range",
                "Pass the pointer that was passed to cudaHostRegister, once.");
    }
    free_now(*allocation);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return run_api_call([&] {
    check_flags(flags, 0);
    const Region* const region = find_live_region(host_pointer);
    if (region == nullptr || region->kind != MemoryKind::kManaged) get_pinned_allocation(host_pointer);
    dereference(device_pointer, "pDevice") = host_pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return run_api_call(
      [&] { dereference(flags, "pFlags") = get_pinned_allocation(pointer).flags | cudaHostAllocMapped; });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return run_api_call([&] {
    void* const address = const_cast<void*>(pointer);
    const Region* const region = find_live_region(pointer);
    cudaPointerAttributes& result = dereference(attributes, "attributes");
    if (region == nullptr) {
      result = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    } else if (region->kind == MemoryKind::kPinned) {
      result = {cudaMemoryTypeHost, 0, address, address};
    } else if (region->kind == MemoryKind::kManaged) {
      result = {cudaMemoryTypeManaged, 0, address, address};
    } else {
      result = {cudaMemoryTypeDevice, 0, address, nullptr};
    }
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  return run_api_call([&] {
    store_if_requested(free_bytes, get_memory_capacity() - std::min(get_memory_capacity(), get_allocated_bytes()));
    store_if_requested(total_bytes, get_memory_capacity());
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return run_api_call([&] { dereference(pointer, "devPtr") = get_pointer(get_device_variable(symbol).address); });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return run_api_call([&] { dereference(bytes, "size") = get_device_variable(symbol).size; });
}
}

}  // namespace emulator::runtime
