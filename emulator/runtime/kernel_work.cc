#include "emulator/runtime/kernel_work.h"

#include <cuda_occupancy.h>
#include <fmt/format.h>

#include <cstring>
#include <span>
#include <utility>

#include "emulator/analysis/checked_launch.h"
#include "emulator/core/settings.h"
#include "emulator/runtime/device_properties.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

constexpr double kNanosecondsPerInstruction = 0.001;

std::string format_extents(const ptx::Extents& extents) {
  return fmt::format("{} x {} x {}", extents[0], extents[1], extents[2]);
}

bool is_within_limits(const ptx::Extents& extents, std::span<const int, 3> limits) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (extents[axis] == 0 || std::cmp_greater(extents[axis], limits[axis])) return false;
  }
  return true;
}

[[noreturn]] void reject_launch(const DeviceFunction& function, cudaError_t error, std::string_view request,
                                std::string_view usual_cause) {
  fail_call(error, fmt::format("a launch of {} requests {}", function.kernel->name, request), usual_cause);
}

void check_dimensions(const DeviceFunction& function, const LaunchConfig& config) {
  const cudaDeviceProp& device = get_device_properties();
  const ptx::Function& declaration = *function.kernel->declaration;
  const std::uint64_t block_threads = compute_volume(config.block);
  const auto reject_block = [&](cudaError_t error, std::string_view reason, std::string_view usual_cause) {
    reject_launch(function, error, fmt::format("blocks of {} threads{}", format_extents(config.block), reason),
                  usual_cause);
  };
  if (!is_within_limits(config.block, device.maxThreadsDim) ||
      std::cmp_greater(block_threads, device.maxThreadsPerBlock)) {
    reject_block(cudaErrorInvalidValue, "",
                 "A block has 1 to 1024 threads, and the number of blocks comes first in <<<blocks, threads>>>.");
  }
  if (!is_within_limits(config.grid, device.maxGridSize)) {
    reject_launch(
        function, cudaErrorInvalidValue, fmt::format("a grid of {} blocks", format_extents(config.grid)),
        "n / threads rounds down to 0 for a small n; use (n + threads - 1) / threads. In y and z the limit is 65535.");
  }
  if (declaration.max_threads && block_threads > compute_volume(*declaration.max_threads)) {
    reject_block(cudaErrorInvalidValue,
                 fmt::format(", but its __launch_bounds__ allow {}", compute_volume(*declaration.max_threads)),
                 "Launch the kernel with at most as many threads per block as __launch_bounds__ declares.");
  }
  if (declaration.required_threads && config.block != *declaration.required_threads) {
    reject_block(cudaErrorInvalidValue, ", but the kernel requires " + format_extents(*declaration.required_threads),
                 "Launch the kernel with the block size that it declares.");
  }
  if (std::cmp_greater(block_threads, function.attributes.maxThreadsPerBlock)) {
    reject_block(cudaErrorLaunchOutOfResources,
                 fmt::format(", but with {} registers per thread only {} fit", function.attributes.numRegs,
                             function.attributes.maxThreadsPerBlock),
                 "A block has 65536 registers; use fewer threads per block, or limit the kernel's registers with "
                 "__launch_bounds__.");
  }
}

void check_shared_memory(const DeviceFunction& function, std::size_t dynamic_bytes) {
  const cudaFuncAttributes& attributes = function.attributes;
  if (std::cmp_less_equal(dynamic_bytes, attributes.maxDynamicSharedSizeBytes)) return;
  reject_launch(function, cudaErrorInvalidValue,
                fmt::format("{} bytes of dynamic shared memory, but beside its {} static bytes the limit is {}",
                            dynamic_bytes, attributes.sharedSizeBytes, attributes.maxDynamicSharedSizeBytes),
                "A block gets 48 KiB unless cudaFuncSetAttribute allows more; size it from the block, not from n.");
}

void check_cluster(const DeviceFunction& function, const LaunchConfig& config) {
  bool is_valid = config.cluster == function.kernel->declaration->required_cluster.value_or(config.cluster);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    is_valid = is_valid && config.cluster[axis] != 0 && config.grid[axis] % config.cluster[axis] == 0;
  }
  if (is_valid && compute_volume(config.cluster) <= get_max_cluster_blocks(function)) return;
  reject_launch(
      function, cudaErrorInvalidClusterSize,
      fmt::format("clusters of {} blocks in a grid of {}", format_extents(config.cluster), format_extents(config.grid)),
      "A cluster has at most 8 blocks, its dimensions divide the grid's, and they equal any __cluster_dims__.");
}

cudaError_t get_launch_error(LaunchStatus status) {
  switch (status) {
    case LaunchStatus::kCompleted:
      return cudaSuccess;
    case LaunchStatus::kIllegalAddress:
      return cudaErrorIllegalAddress;
    case LaunchStatus::kMisalignedAddress:
      return cudaErrorMisalignedAddress;
    case LaunchStatus::kAssertionFailed:
      return cudaErrorAssert;
    case LaunchStatus::kTrapped:
      return cudaErrorLaunchFailure;
    case LaunchStatus::kDeadlock:
    case LaunchStatus::kInstructionLimit:
      return cudaErrorLaunchTimeout;
    case LaunchStatus::kUnsupported:
      return cudaErrorNotSupported;
  }
  std::unreachable();
}

cudaLaunchAttributeValue get_attribute(const LaunchAttributes& attributes, cudaLaunchAttributeID id) {
  const auto entry = attributes.find(id);
  return entry == attributes.end() ? cudaLaunchAttributeValue{} : entry->second;
}

}  // namespace

KernelWork::KernelWork(const void* host_stub, const cudaLaunchConfig_t& launch, void** arguments)
    : host_function(host_stub),
      function(&get_device_function(host_stub)),
      config{.grid = make_extents(launch.gridDim),
             .block = make_extents(launch.blockDim),
             .dynamic_shared_bytes = launch.dynamicSmemBytes,
             .site = site},
      parameter_buffer(function->kernel->parameter_bytes) {
  check_dimensions(*function, config);
  check_shared_memory(*function, config.dynamic_shared_bytes);
  const int occupancy =
      compute_occupancy(*function, static_cast<int>(compute_volume(config.block)), config.dynamic_shared_bytes);
  config.max_resident_blocks = static_cast<std::uint64_t>(std::max(occupancy, 1)) * kMultiprocessorCount;
  set_attributes(read_launch_attributes(launch));
  for (std::size_t i = 0; const auto& [offset, bytes] : function->kernel->parameters) {
    if (arguments == nullptr || arguments[i] == nullptr) reject_null_argument("args");
    std::memcpy(parameter_buffer.data() + offset, arguments[i++], bytes);
  }
}

void KernelWork::set_attributes(LaunchAttributes launch_attributes) {
  attributes = std::move(launch_attributes);
  config.cluster = get_cluster_extents(*function, attributes);
  config.is_cooperative = get_attribute(attributes, cudaLaunchAttributeCooperative).cooperative != 0;
  config.is_programmatic_dependent = get_attribute(attributes, cudaLaunchAttributeProgrammaticStreamSerialization)
                                         .programmaticStreamSerializationAllowed != 0;
  check_cluster(*function, config);
  if (config.is_cooperative && compute_volume(config.grid) > config.max_resident_blocks) {
    reject_launch(*function, cudaErrorCooperativeLaunchTooLarge,
                  fmt::format("a cooperative grid of {} blocks, but only {} can be resident",
                              compute_volume(config.grid), config.max_resident_blocks),
                  "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and use a grid-stride loop.");
  }
}

void KernelWork::execute(Queue& queue) const {
  LaunchConfig launch = config;
  launch.parameters = parameter_buffer;
  const std::uint64_t previous_instruction_count = get_statistics().instruction_count;
  const LaunchResult result = run_checked_launch(*function->kernel, launch);
  advance_event_clock(kNanosecondsPerInstruction *
                      static_cast<double>(get_statistics().instruction_count - previous_instruction_count));
  record_operation(queue, {.name = function->description.c_str(), .site = site}, result.footprints);
  set_sticky_error(get_launch_error(result.status));
}

cudaKernelNodeParams KernelWork::get_node_parameters() const {
  argument_pointers.clear();
  for (const ParameterLayout& parameter : function->kernel->parameters) {
    argument_pointers.push_back(const_cast<std::byte*>(parameter_buffer.data()) + parameter.offset);
  }
  return {.func = const_cast<void*>(host_function),
          .gridDim = {config.grid[0], config.grid[1], config.grid[2]},
          .blockDim = {config.block[0], config.block[1], config.block[2]},
          .sharedMemBytes = static_cast<unsigned>(config.dynamic_shared_bytes),
          .kernelParams = argument_pointers.data()};
}

LaunchAttributes read_launch_attributes(const cudaLaunchConfig_t& launch) {
  if (launch.numAttrs != 0 && launch.attrs == nullptr) reject_null_argument("config->attrs");
  LaunchAttributes attributes;
  for (const cudaLaunchAttribute& attribute : std::span(launch.attrs, launch.numAttrs)) {
    attributes[attribute.id] = attribute.val;
  }
  return attributes;
}

ptx::Extents get_cluster_extents(const DeviceFunction& function, const LaunchAttributes& attributes) {
  const auto [x, y, z] = get_attribute(attributes, cudaLaunchAttributeClusterDimension).clusterDim;
  if (x != 0 || y != 0 || z != 0) return {x, y, z};
  const auto get_extent = [](int required) { return static_cast<std::uint32_t>(std::max(required, 1)); };
  return {get_extent(function.attributes.requiredClusterWidth), get_extent(function.attributes.requiredClusterHeight),
          get_extent(function.attributes.requiredClusterDepth)};
}

unsigned get_max_cluster_blocks(const DeviceFunction& function) {
  const unsigned limit = kMaxPortableClusterBlocks * (function.attributes.nonPortableClusterSizeAllowed != 0 ? 2 : 1);
  return std::min(limit, function.kernel->declaration->max_cluster.value_or(limit));
}

int compute_occupancy(const DeviceFunction& function, int block_threads, std::size_t dynamic_shared_bytes) {
  if (block_threads <= 0) reject_argument("blockSize", block_threads);
  const cudaOccDeviceProp device = get_device_properties();
  const cudaOccFuncAttributes attributes = function.attributes;
  cudaOccDeviceState state;
  state.carveoutConfig = function.attributes.preferredShmemCarveout;
  cudaOccResult result{};
  cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &attributes, &state, block_threads, dynamic_shared_bytes);
  return result.activeBlocksPerMultiprocessor;
}

}  // namespace emulator::runtime
