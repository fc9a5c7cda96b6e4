// Hints about managed memory. Memory does not migrate in the emulator, so they are only validated.
#include <fmt/format.h>

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/streams.h"

namespace emulator::runtime {
namespace {

void check_managed_range(const void* pointer, std::size_t bytes) {
  const Region* const region = find_live_region(pointer);
  if (region == nullptr || region->kind != MemoryKind::kManaged || !region->contains(get_address(pointer), bytes)) {
    fail_call(cudaErrorInvalidValue, fmt::format("the range of {} bytes is not within a managed allocation", bytes),
              "The memory must come from cudaMallocManaged or be a __managed__ variable, and the size is in bytes.");
  }
}

void check_hint(const void* pointer, std::size_t bytes, cudaMemLocation location) {
  if (bytes == 0) reject_argument("count", 0);
  check_managed_range(pointer, bytes);
  if (location.type == cudaMemLocationTypeDevice) check_device(location.id);
}

}  // namespace

extern "C" {

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return run_api_call([&] {
    check_flags(flags, 0);
    check_hint(pointer, bytes, location);
    submit_work(get_stream(stream), share_work(Work()));
  });
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  const bool uses_location = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  return run_api_call([&] { check_hint(pointer, bytes, uses_location ? location : cudaMemLocation{}); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t bytes, unsigned flags) {
  return run_api_call([&] {
    check_flags(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    check_managed_range(pointer, bytes);
    submit_work(get_stream(stream), share_work(Work()));
  });
}
}

}  // namespace emulator::runtime
