// Reads the resources that ptxas allocated to a kernel.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace emulator::ptx {

// Both are per thread.
struct KernelResources {
  unsigned register_count = 0;
  std::size_t local_bytes = 0;  // The stack size, including the frames of callees unless they are recursive.
};

// Returns the resources of the kernel with the mangled name `kernel_name`, or nullopt if `cubin` is empty or has no
// such kernel. Throws std::runtime_error if `cubin` is malformed.
std::optional<KernelResources> read_kernel_resources(std::string_view cubin, std::string_view kernel_name);

}  // namespace emulator::ptx
