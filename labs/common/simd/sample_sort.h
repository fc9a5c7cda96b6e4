// A sample sort: splitters drawn from the keys partition them into buckets, which the threads sort independently.
#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "bench/harness/variant.h"
#include "labs/common/simd/partition.h"

namespace problems {

// The minimum keys of the buckets after the first, as a binary search tree. The root is node 1, and the children of
// node `i` are nodes 2 * i and 2 * i + 1.
template <class Bits>
using SplitterTree = std::array<Bits, kBucketCount>;

// Returns splitters that divide the `n` keys `get_bits(i)` into buckets of similar sizes. A frequent key gets a bucket
// of its own, which is then already sorted.
template <class GetBits, class Bits = std::invoke_result_t<GetBits, std::size_t>>
SplitterTree<Bits> choose_splitters(std::size_t n, GetBits get_bits) {
  constexpr std::size_t kSamplesPerBucket = 16;
  constexpr std::size_t kSampleStride =
      2'654'435'761;  // A prime, so that the sample does not follow a period of the keys.
  std::array<Bits, kBucketCount * kSamplesPerBucket> samples;
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = get_bits(i * kSampleStride % n);
  hwy::VQSort(samples.data(), samples.size(), hwy::SortAscending());
  SplitterTree<Bits> splitters{};
  for (std::size_t bucket = 1; bucket < kBucketCount; ++bucket) {
    const Bits sample = samples[bucket * kSamplesPerBucket];
    const bool is_repeated =
        bucket > 1 && sample == samples[(bucket - 1) * kSamplesPerBucket] && sample < std::numeric_limits<Bits>::max();
    splitters[(kBucketCount + bucket) >> (std::countr_zero(bucket) + 1)] = static_cast<Bits>(sample + is_repeated);
  }
  return splitters;
}

// Sets buckets[i] to the bucket of the key `get_bits(i)`, for each `i` in [begin, end). The searches have no branches,
// and a batch of them descends the tree together, so that their load latencies overlap.
template <class Bits, class GetBits>
void find_buckets(const SplitterTree<Bits>& splitters, GetBits get_bits, std::uint8_t* buckets, std::size_t begin,
                  std::size_t end) {
  static_assert(kBucketCount <= 256 && std::has_single_bit(kBucketCount));
  constexpr std::size_t kBatchSize = 8;
  for (std::size_t first = begin; first < end; first += kBatchSize) {
    const auto get_index = [=](std::size_t item) { return std::min(first + item, end - 1); };
    Bits keys[kBatchSize];
    std::size_t nodes[kBatchSize];
    for (std::size_t item = 0; item < kBatchSize; ++item) {
      keys[item] = get_bits(get_index(item));
      nodes[item] = 1;
    }
    for (int level = 0; level < std::countr_zero(kBucketCount); ++level) {
      for (std::size_t item = 0; item < kBatchSize; ++item)
        nodes[item] += nodes[item] + (keys[item] >= splitters[nodes[item]]);
    }
    for (std::size_t item = 0; item < kBatchSize; ++item)
      buckets[get_index(item)] = static_cast<std::uint8_t>(nodes[item] - kBucketCount);
  }
}

// Sorts `n` elements, whose keys are the unsigned integers `get_bits(i)`. `move_element(i, rank)` must copy element `i`
// to index `rank` of a temporary array, and `sort_bucket(begin, end)` must sort that range of it into the output. A
// bucket's elements keep their order. If `should_partition` is false, all elements are in one bucket.
template <class GetBits, class MoveElement, class SortBucket>
void sample_sort(std::size_t n, std::size_t thread_count, bool should_partition, GetBits get_bits,
                 MoveElement move_element, SortBucket sort_bucket) {
  if (!should_partition) {
    for (std::size_t i = 0; i < n; ++i) move_element(i, i);
    return sort_bucket(0, n);
  }
  const auto splitters = choose_splitters(n, get_bits);
  auto* const buckets = bench::scratch<std::uint8_t>(n);
  for_each_chunk(n, thread_count, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
    find_buckets(splitters, get_bits, buckets, begin, end);
  });
  const auto get_bucket = [=](std::size_t i) { return buckets[i]; };
  const BucketPartition partition(n, thread_count, get_bucket);
  partition.for_each_element(get_bucket, move_element);
  partition.for_each_bucket(
      [=](std::size_t /*bucket*/, std::size_t begin, std::size_t end) { sort_bucket(begin, end); });
}

}  // namespace problems
