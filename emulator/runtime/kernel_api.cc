// Launches, function attributes and occupancy.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "emulator/runtime/device_properties.h"
#include "emulator/runtime/kernel_work.h"

namespace emulator::runtime {
namespace {

// The configuration of a <<<>>> launch. They form a stack, because evaluating a kernel's arguments can launch another.
struct PushedConfiguration {
  cudaLaunchConfig_t launch;
  Site site;
  PushedConfiguration* previous;
};

thread_local PushedConfiguration* pushed_configuration = nullptr;

// The site of the <<<>>> whose configuration was popped last. The launch's own stack has the kernel's host stub on top.
thread_local Site popped_site = 0;

void launch_kernel(const void* function, const cudaLaunchConfig_t& launch, void** arguments) {
  set_call_site(std::exchange(popped_site, 0));
  check_sticky_error();
  Stream& stream = get_stream(launch.stream);
  submit_work(stream, share_work(KernelWork(function, launch, arguments)));
  for (const cudaLaunchAttribute& attribute : std::span(launch.attrs, launch.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeProgrammaticEvent)
      record_event(stream, attribute.val.programmaticEvent.event);
    if (attribute.id == cudaLaunchAttributeLaunchCompletionEvent) {
      record_event(stream, attribute.val.launchCompletionEvent.event);
    }
  }
}

void set_function_attribute(const void* function, cudaFuncAttribute attribute, int value) {
  cudaFuncAttributes& attributes = get_device_function(function).attributes;
  const std::size_t max_shared_bytes = get_device_properties().sharedMemPerBlockOptin;
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      if (value < 0 || std::cmp_greater(value, max_shared_bytes - attributes.sharedSizeBytes)) {
        fail_call(cudaErrorInvalidValue,
                  fmt::format("no block can have {} bytes of dynamic and {} bytes of static shared memory", value,
                              attributes.sharedSizeBytes),
                  "The maximum is 227 KiB in all, and less on older GPUs.");
      }
      attributes.maxDynamicSharedSizeBytes = value;
      break;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
        reject_argument("value", value);
      attributes.preferredShmemCarveout = value;
      break;
    case cudaFuncAttributeRequiredClusterWidth:
      attributes.requiredClusterWidth = value;
      break;
    case cudaFuncAttributeRequiredClusterHeight:
      attributes.requiredClusterHeight = value;
      break;
    case cudaFuncAttributeRequiredClusterDepth:
      attributes.requiredClusterDepth = value;
      break;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      attributes.nonPortableClusterSizeAllowed = value;
      break;
    case cudaFuncAttributeClusterSchedulingPolicyPreference:
      attributes.clusterSchedulingPolicyPreference = value;
      break;
    default:
      reject_argument("attr", attribute);
  }
}

// Returns how many blocks of a launch with clusters a multiprocessor can hold.
int compute_cluster_occupancy(const DeviceFunction& function, const cudaLaunchConfig_t& launch) {
  constexpr int kMaxClusteredBlocks = 8;
  const auto block_threads = static_cast<int>(compute_volume(make_extents(launch.blockDim)));
  return std::min(compute_occupancy(function, block_threads, launch.dynamicSmemBytes), kMaxClusteredBlocks);
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  pushed_configuration =
      new PushedConfiguration{{grid, block, shared_bytes, stream}, capture_host_site(), pushed_configuration};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, cudaStream_t* stream) {
  if (pushed_configuration == nullptr) {
    return run_api_call([] {
      fail_call(cudaErrorMissingConfiguration, "a kernel is called like a host function",
                "Launch it with <<<blocks, threads>>>, also through a function pointer.");
    });
  }
  const std::unique_ptr<PushedConfiguration> top(std::exchange(pushed_configuration, pushed_configuration->previous));
  *grid = top->launch.gridDim;
  *block = top->launch.blockDim;
  *shared_bytes = top->launch.dynamicSmemBytes;
  *stream = top->launch.stream;
  popped_site = top->site;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return run_api_call([&] {
    get_device_function(function);
    dereference(kernel, "kernelPtr") = static_cast<cudaKernel_t>(const_cast<void*>(function));
  });
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                               cudaStream_t stream) {
  return run_api_call([&] { launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments); });
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  return run_api_call([&] { launch_kernel(function, {grid, block, shared_bytes, stream}, arguments); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* function, void** arguments) {
  return run_api_call([&] { launch_kernel(function, dereference(launch, "config"), arguments); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute attribute{.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  return run_api_call([&] { launch_kernel(function, {grid, block, shared_bytes, stream, &attribute, 1}, arguments); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return run_api_call([&] { dereference(attributes, "attr") = get_device_function(function).attributes; });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return run_api_call([&] { set_function_attribute(function, attribute, value); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device) {
  return run_api_call([&] {
    check_device(device);
    set_function_attribute(kernel, attribute, value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*config*/) {
  return run_api_call([&] { get_device_function(function); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*config*/) {
  return run_api_call([&] { get_device_function(function); });
}

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return run_api_call([&] { dereference(name, "name") = get_device_function(function).mangled_name.c_str(); });
}

// A caller counts the parameters by increasing `index` until the call fails.
cudaError_t cudaFuncGetParamInfo(const void* function, std::size_t index, std::size_t* offset, std::size_t* bytes) {
  return run_api_call([&] {
    const std::vector<ParameterLayout>& parameters = get_device_function(function).kernel->parameters;
    if (index >= parameters.size()) fail_call_silently(cudaErrorInvalidValue);
    dereference(offset, "paramOffset") = parameters[index].offset;
    store_if_requested(bytes, parameters[index].bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* block_count, const void* function, int block_threads,
                                                          std::size_t shared_bytes) {
  return run_api_call([&] {
    dereference(block_count, "numBlocks") =
        compute_occupancy(get_device_function(function), block_threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* block_count, const void* function,
                                                                   int block_threads, std::size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(block_count, function, block_threads, shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared_bytes, const void* function, int block_count,
                                                      int block_threads) {
  return run_api_call([&] {
    const DeviceFunction& kernel = get_device_function(function);
    const auto fits = [&](std::size_t bytes) { return compute_occupancy(kernel, block_threads, bytes) >= block_count; };
    if (block_count <= 0 || !fits(0)) reject_argument("numBlocks", block_count);
    const auto sizes = std::views::iota(0U, static_cast<unsigned>(kernel.attributes.maxDynamicSharedSizeBytes) + 1);
    dereference(shared_bytes, "dynamicSmemSize") = *std::ranges::prev(std::ranges::partition_point(sizes, fits));
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* block_count, const void* function,
                                                 const cudaLaunchConfig_t* launch) {
  return run_api_call([&] {
    const DeviceFunction& kernel = get_device_function(function);
    const std::uint64_t cluster_blocks = kernel.attributes.requiredClusterWidth != 0
                                             ? compute_volume(get_cluster_extents(kernel, {}))
                                             : get_max_cluster_blocks(kernel);
    const bool fits = compute_cluster_occupancy(kernel, dereference(launch, "launchConfig")) > 0;
    dereference(block_count, "clusterSize") = fits ? static_cast<int>(cluster_blocks) : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* cluster_count, const void* function, const cudaLaunchConfig_t* launch) {
  return run_api_call([&] {
    const DeviceFunction& kernel = get_device_function(function);
    const LaunchAttributes attributes = read_launch_attributes(dereference(launch, "launchConfig"));
    const auto cluster_blocks = static_cast<int>(compute_volume(get_cluster_extents(kernel, attributes)));
    dereference(cluster_count, "numClusters") =
        compute_cluster_occupancy(kernel, *launch) * int{kMultiprocessorCount} / std::max(cluster_blocks, 1);
  });
}
}

}  // namespace emulator::runtime
