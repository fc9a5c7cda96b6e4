#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/core/binary_search.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/pack.cuh"
#include "lib/core/radix_key.cuh"
#include "lib/core/views.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// The top levels of a binary search in a sorted range of a table, cached in shared memory. The range is divided into a
// power of two of buckets of equal size, and the tree holds the last key of each. Its nodes are in breadth-first
// (Eytzinger) order: node 1 is the root, and the children of node i are 2i and 2i + 1. Each level is then contiguous,
// so levels of up to 32 words have no bank conflicts. Node 0 is the last key of the range.
//
// is_before(key, query) must be true for a prefix of the table. Otherwise results are unspecified, but within the
// range.
template <class Key, View Table, class IsBefore>
class SearchTree {
 public:
  // Builds the tree for the `size` > 0 keys from index `begin` in `nodes`, which has capacity for `max_nodes` > 0 keys.
  // All threads of the block must call it. It ends with a barrier.
  __device__ SearchTree(const Table& table, std::size_t begin, std::size_t size, const IsBefore& is_before, Key* nodes,
                        unsigned max_nodes)
      : table_(table),
        is_before_(is_before),
        nodes_(nodes),
        begin_(begin),
        size_(size),
        level_count_(select_min(bit_width(max_nodes) - 1, bit_width(size - 1))),
        bucket_size_(((size - 1) >> level_count_) + 1) {
    constexpr int kLoadsInFlight = sizeof(Key) <= 16 ? 4 : 1;
    const unsigned node_count = 1U << level_count_;
    // The rank of a node is its position in sorted order, counted from 1.
    for (unsigned first_rank = threadIdx.x + 1; first_rank <= node_count; first_rank += kLoadsInFlight * blockDim.x) {
      const auto get_rank = [&](int i) { return first_rank + static_cast<unsigned>(i) * blockDim.x; };
      const auto keys = make_pack<Key, kLoadsInFlight>(
          [&](int i) { return load_element(table, begin + select_min(get_rank(i) * bucket_size_, size) - 1); });
#pragma unroll
      for (int i = 0; i < kLoadsInFlight; ++i) {
        const unsigned rank = get_rank(i);
        if (rank <= node_count) nodes[(node_count | rank) >> __ffs(static_cast<int>(rank))] = keys[i];
      }
    }
    __syncthreads();
  }

  // Returns for each query the first bucket whose last key is not before it, or else the last bucket. The searches are
  // interleaved, so that their load latencies overlap.
  template <class Query, int Count>
  [[nodiscard]] __device__ Pack<unsigned, Count> find_buckets(const Pack<Query, Count>& queries) const {
    // A step on shared-memory addresses takes four instructions, and a step on node indices takes six.
    constexpr unsigned kKeyBytes = sizeof(Key);
    const auto base = static_cast<unsigned>(__cvta_generic_to_shared(nodes_));
    const unsigned left_offset = 0 - base;
    const unsigned right_offset = kKeyBytes - base + get_opaque_zero();
    auto addresses = make_pack<unsigned, Count>([&](int) { return base + kKeyBytes; });
    for (int level = 0; level < level_count_; ++level) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const Key& key = *static_cast<const Key*>(__cvta_shared_to_generic(addresses[i]));
        addresses[i] = 2 * addresses[i] + (is_before_(key, queries[i]) ? right_offset : left_offset);
      }
    }
    return make_pack<unsigned, Count>(
        [&](int i) { return (addresses[i] - base - (kKeyBytes << level_count_)) / kKeyBytes; });
  }

  // Returns for each query the table index of the first key of the range that is not before it, or the range's end.
  // The result is unspecified where `is_valid` is false, but that query must still be a legal operand of is_before.
  // The steps within the last `sequential_bytes` >= sizeof(Key) of keys are performed for one query at a time.
  template <class Query, int Count>
  [[nodiscard]] __device__ Pack<std::size_t, Count> find_bounds(const Pack<Query, Count>& queries,
                                                                const Pack<bool, Count>& is_valid,
                                                                unsigned sequential_bytes) const {
    const auto buckets = find_buckets(queries);
    const auto is_past_end = [&](int i) { return is_before_(nodes_[0], queries[i]) ? 1U : 0U; };
    if (bucket_size_ == 1) {
      return make_pack<std::size_t, Count>(
          [&](int i) { return begin_ + (select_min(buckets[i], static_cast<unsigned>(size_ - 1)) + is_past_end(i)); });
    }
    // A bucket that extends past the range is shifted into it, so the remaining steps need no bounds checks.
    auto bounds = make_pack<std::size_t, Count>(
        [&](int i) { return begin_ + select_min(buckets[i] * bucket_size_, size_ - bucket_size_); });
    std::size_t candidate_count = bucket_size_;
    for (; candidate_count > sequential_bytes / sizeof(Key); candidate_count -= candidate_count / 2) {
      const std::size_t step = candidate_count / 2;
      const auto keys = make_pack<Key, Count>(
          [&](int i) { return is_valid[i] ? load_element(table_, bounds[i] + step - 1) : Key{}; });
#pragma unroll
      for (int i = 0; i < Count; ++i) bounds[i] += is_valid[i] && is_before_(keys[i], queries[i]) ? step : 0;
    }
    return make_pack<std::size_t, Count>([&](int i) {
      const unsigned sequential_count = is_valid[i] ? static_cast<unsigned>(candidate_count) : 1;
      return bounds[i] + is_past_end(i) + find_partition_point(0U, sequential_count - 1, [&](unsigned offset) {
               return is_before_(load_element(table_, bounds[i] + offset), queries[i]);
             });
    });
  }

 private:
  Table table_;
  IsBefore is_before_;
  const Key* nodes_;
  std::size_t begin_;
  std::size_t size_;
  int level_count_;
  std::size_t bucket_size_;
};

}  // namespace prim::detail
