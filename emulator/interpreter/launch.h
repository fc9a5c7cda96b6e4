// The parameters and the result of one kernel launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "emulator/core/sites.h"
#include "emulator/interpreter/module.h"
#include "emulator/ptx/syntax.h"

namespace emulator {

// The emulated device is an H100.
inline constexpr unsigned kMultiprocessorCount = 132;

constexpr std::uint64_t compute_volume(const ptx::Extents& extents) {
  return std::uint64_t{extents[0]} * extents[1] * extents[2];
}

struct LaunchConfig {
  ptx::Extents grid{1, 1, 1};  // In blocks.
  ptx::Extents block{1, 1, 1};
  ptx::Extents cluster{1, 1, 1};  // In blocks. Each extent divides that of `grid`.
  std::size_t dynamic_shared_bytes = 0;
  std::span<const std::byte> parameters;  // Laid out as Kernel::parameters describes.
  std::uint64_t max_resident_blocks = 1;  // The occupancy times the number of multiprocessors.
  bool is_cooperative = false;
  bool is_programmatic_dependent = false;
  Site site = 0;  // The host call.
};

// Every status other than kCompleted and kInstructionLimit comes with a finding.
enum class LaunchStatus : std::uint8_t {
  kCompleted,
  kIllegalAddress,
  kMisalignedAddress,
  kAssertionFailed,
  kTrapped,
  kDeadlock,
  kUnsupported,
  kInstructionLimit,
};

}  // namespace emulator
