// An operand of a copy or a memset.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "emulator/core/region.h"

namespace emulator::runtime {

struct PitchedRange {
  std::uint64_t address = 0;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
  cudaExtent extent{};  // The width is in bytes.

  [[nodiscard]] std::size_t count_rows() const { return extent.width == 0 ? 0 : extent.height * extent.depth; }
  [[nodiscard]] std::size_t count_bytes() const { return extent.width * count_rows(); }

  [[nodiscard]] std::uint64_t get_row_address(std::size_t row) const {
    return address + row / extent.height * slice_pitch + row % extent.height * row_pitch;
  }

  // Returns the maximal ranges of its addresses, as offsets from `base_address`, in ascending order.
  [[nodiscard]] std::vector<ByteRange> list_ranges(std::uint64_t base_address) const;

  // Returns the region that contains it, or null for pageable host memory. Fails the current call, with a message about
  // `role`, if it is in no valid memory or if `requires_region` and it is pageable.
  Region* resolve(std::string_view role, bool requires_region) const;

  [[nodiscard]] bool overlaps(const PitchedRange& other) const;
};

}  // namespace emulator::runtime
