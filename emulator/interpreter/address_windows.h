// How addresses encode state spaces. A global or constant address is its own generic address. The other spaces occupy
// windows of the generic space that no host pointer can have.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emulator {

inline constexpr unsigned kWindowShift = 56;
inline constexpr std::uint64_t kSharedWindow = std::uint64_t{1} << kWindowShift;
inline constexpr std::uint64_t kLocalWindow = std::uint64_t{2} << kWindowShift;
inline constexpr std::uint64_t kParameterWindow = std::uint64_t{3} << kWindowShift;
inline constexpr std::uint64_t kFunctionWindow = std::uint64_t{4} << kWindowShift;

constexpr std::uint64_t get_window(std::uint64_t address) { return address >> kWindowShift << kWindowShift; }

// A shared address has 32 bits. Each variable lies in the middle of its own 512 KiB slot, so that an overrun does not
// reach another variable, and keeps the low 10 bits of its offset on a GPU, which determine its banks and alignment.
// The top 5 bits are 0 for the executing block, and otherwise 1 plus the rank of a block in the cluster.
inline constexpr unsigned kSharedSlotShift = 19;
inline constexpr unsigned kClusterRankShift = 27;
inline constexpr std::uint32_t kBlockAddressMask = (std::uint32_t{1} << kClusterRankShift) - 1;

// The first variables of every block. Cooperative groups keeps the state of tiles of several warps in the reserved one.
inline constexpr std::size_t kDynamicSharedIndex = 0;
inline constexpr std::size_t kReservedSharedIndex = 1;
inline constexpr std::size_t kReservedSharedBytes = 1024;

constexpr std::uint32_t make_shared_address(std::size_t variable_index, std::size_t gpu_offset) {
  return static_cast<std::uint32_t>(((variable_index + 1) << kSharedSlotShift) + (1U << (kSharedSlotShift - 1)) +
                                    gpu_offset % 1024);
}

}  // namespace emulator
