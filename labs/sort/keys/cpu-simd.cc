#include <hwy/contrib/sort/vqsort.h>

#include <cstddef>
#include <type_traits>

#include "labs/common/simd/lane.h"
#include "labs/common/simd/ordered_bits.h"
#include "labs/common/simd/registration.h"
#include "labs/common/simd/sample_sort.h"

namespace problems {
namespace {

template <class Key>
void solve(Key* keys, std::size_t n) {
  const std::size_t thread_count = choose_thread_count(n * sizeof(Key));
  if constexpr (std::is_integral_v<Key> && sizeof(Key) > 1) {
    if (thread_count == 1) return hwy::VQSort(reinterpret_cast<Lane<Key>*>(keys), n, hwy::SortAscending());
  }
  auto* const bits = bench::scratch<OrderedBits<Key>>(n);
  const auto get_bits = [=](std::size_t i) { return encode_key(keys[i]); };
  const auto move_key = [=](std::size_t i, std::size_t rank) { access_with_prefetch(bits + rank) = get_bits(i); };
  sample_sort(n, thread_count, thread_count > 1, get_bits, move_key, [=](std::size_t begin, std::size_t end) {
    hwy::VQSort(bits + begin, end - begin, hwy::SortAscending());
    for (std::size_t i = begin; i < end; ++i) keys[i] = decode_key<Key>(bits[i]);
  });
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
