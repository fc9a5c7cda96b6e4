#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "labs/common/simd/reduce.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

// Each row becomes the 64-bit key 256 * a + b, whose numeric order is the lexicographic order of the rows.
void solve(const int* a, const char* b, int* out_a, char* out_b, std::size_t n) {
  constexpr auto kLowestKey = std::numeric_limits<std::int64_t>::min();
  const hn::ScalableTag<std::int64_t> d;
  const auto load_keys = [=](std::size_t i, std::size_t count) {
    const auto column_b = load_vector(d, reinterpret_cast<const Lane<char>*>(b) + i, count);
    return hn::Add(hn::ShiftLeft<8>(load_vector(d, a + i, count)), column_b);
  };
  const std::int64_t max_key = reduce_thread_ranges(
      n, sizeof(int) + sizeof(char), kLowestKey, std::ranges::max,
      [=](std::size_t begin, std::size_t end) { return find_max_term(d, begin, end, kLowestKey, load_keys); });
  *out_b = static_cast<char>(max_key);
  *out_a = static_cast<int>((max_key - *out_b) / 256);
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
