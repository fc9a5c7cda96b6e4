#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "labs/common/simd/ordered_bits.h"
#include "labs/common/simd/registration.h"
#include "labs/common/simd/sample_sort.h"

namespace problems {
namespace {

// VQSort is not stable, so it sorts composite keys: the key in the high half, and the pair's index in the low half.
template <class Key>
auto make_composite_key(Key key, std::size_t index) {
  if constexpr (sizeof(Key) <= 4) {
    return std::uint64_t{encode_canonical_key(key)} << 32 | index;
  } else {
    return hwy::uint128_t{.lo = index, .hi = encode_canonical_key(key)};
  }
}

std::size_t get_pair_index(std::uint64_t composite_key) { return static_cast<std::uint32_t>(composite_key); }
std::size_t get_pair_index(hwy::uint128_t composite_key) { return composite_key.lo; }

template <class Key>
void solve(Key* keys, unsigned* values, std::size_t n) {
  struct Pair {
    Key key;
    unsigned value;
  };
  Pair* const pairs = bench::scratch<Pair>(n);
  auto* const composite_keys = bench::scratch<decltype(make_composite_key(Key{}, 0))>(n);
  const auto get_bits = [=](std::size_t i) { return encode_canonical_key(keys[i]); };
  const auto move_pair = [=](std::size_t i, std::size_t rank) {
    access_with_prefetch(pairs + rank) = {keys[i], values[i]};
  };
  const auto sort_bucket = [=](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) composite_keys[i] = make_composite_key(pairs[i].key, i);
    if (!std::is_sorted(composite_keys + begin, composite_keys + end)) {
      hwy::VQSort(composite_keys + begin, end - begin, hwy::SortAscending());
    }
    for (std::size_t i = begin; i < end; ++i) {
      const Pair pair = pairs[get_pair_index(composite_keys[i])];
      keys[i] = pair.key;
      values[i] = pair.value;
    }
  };
  // Even one thread partitions a large array, so that the random reads of `pairs` hit the cache.
  const std::size_t thread_count = choose_thread_count(n * sizeof(Pair));
  sample_sort(n, thread_count, thread_count > 1 || n * sizeof(Pair) >= kMinCacheBlockedBytes, get_bits, move_pair,
              sort_bucket);
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
