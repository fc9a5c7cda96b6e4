#include "emulator/runtime/pitched_range.h"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/core/address_space.h"
#include "emulator/runtime/api_call.h"
#include "emulator/runtime/registry.h"

namespace emulator::runtime {
namespace {

// Returns the distance from the first byte of the non-empty `range` to the end of its last row, or SIZE_MAX.
std::size_t compute_span_bytes(const PitchedRange& range) {
  std::size_t slice_offset = 0;
  std::size_t row_offset = 0;
  std::size_t bytes = 0;
  const bool has_overflow = __builtin_mul_overflow(range.extent.depth - 1, range.slice_pitch, &slice_offset) ||
                            __builtin_mul_overflow(range.extent.height - 1, range.row_pitch, &row_offset) ||
                            __builtin_add_overflow(slice_offset, row_offset, &bytes) ||
                            __builtin_add_overflow(bytes, range.extent.width, &bytes);
  return has_overflow ? SIZE_MAX : bytes;
}

[[noreturn]] void reject_operand(std::string_view role, std::string_view problem, std::string_view usual_cause) {
  fail_call(cudaErrorInvalidValue, fmt::format("{} {}", role, problem), usual_cause);
}

}  // namespace

std::vector<ByteRange> PitchedRange::list_ranges(std::uint64_t base_address) const {
  std::vector<ByteRange> ranges;
  for (std::size_t row = 0; row < count_rows(); ++row) {
    const std::size_t offset = get_row_address(row) - base_address;
    if (ranges.empty() || ranges.back().end != offset) ranges.push_back({offset, offset});
    ranges.back().end += extent.width;
  }
  return ranges;
}

Region* PitchedRange::resolve(std::string_view role, bool requires_region) const {
  if (address == 0)
    reject_operand(role, "is a null pointer", "The memory was not allocated, or its allocation failed.");
  const std::size_t bytes = compute_span_bytes(*this);
  Region* const region = find_region(address);
  if (region == nullptr && !is_reserved_address(address)) {
    if (!requires_region) return nullptr;
    if (const auto name = find_shadowed_variable(get_pointer(address))) {
      reject_operand(role, fmt::format("is the host's address of the device variable {}", *name),
                     "In host code, use cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.");
    }
    reject_operand(role, "is not device memory",
                   "The destination comes first, the direction must match the pointers, and a device pointer is passed "
                   "without &.");
  }
  if (region == nullptr || region->is_freed) {
    reject_operand(role, "has been freed", "Free memory only after its last use.");
  }
  if (!region->contains(address, bytes)) {
    reject_operand(
        role,
        fmt::format("starts at byte {} of {}, which has {} bytes, so {} bytes do not fit",
                    static_cast<std::int64_t>(address - region->address), region->describe(), region->size, bytes),
        "Sizes are in bytes, also in the allocation, and pointer arithmetic is in elements.");
  }
  return region;
}

bool PitchedRange::overlaps(const PitchedRange& other) const {
  const std::vector<ByteRange> ranges = list_ranges(0);
  return std::ranges::any_of(other.list_ranges(0), [&](const ByteRange& range) {
    const auto next = std::ranges::upper_bound(ranges, range.begin, {}, &ByteRange::end);
    return next != ranges.end() && next->begin < range.end;
  });
}

}  // namespace emulator::runtime
