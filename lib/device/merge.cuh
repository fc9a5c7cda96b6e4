// Device-wide stable merge. Each block merges one tile of the output in shared memory, after merge path searches have
// found the tile's ranges of the two inputs. The blocks of the first wave perform these searches themselves. Meanwhile,
// find_splits_kernel performs those of all later blocks, which then need not wait for a chain of dependent loads.
#pragma once

#include <cstddef>
#include <cuda/std/type_traits>

#include "lib/block/merge_path.cuh"
#include "lib/core/device_properties.h"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/warp/tile.cuh"

namespace prim {
namespace detail {

inline constexpr int kMergeThreads = 256;
inline constexpr int kMergeBlocksPerSm = 3;
inline constexpr int kSplitSearchThreads = 128;

// A tile fills the 48 KiB of static shared memory, because more items amortize each thread's search. The count is odd,
// which avoids bank conflicts.
template <class Key>
inline constexpr int kMergeItemsPerThread = (47 / kWordCount<Key> - 1) | 1;

template <class Key>
inline constexpr std::size_t kMergeTileSize = std::size_t{kMergeThreads} * kMergeItemsPerThread<Key>;

// The element type in which a merge compares and moves the elements of two inputs.
template <View A, View B>
using MergeKey = typename cuda::std::common_type<typename A::value_type, typename B::value_type>::type;

template <View A, View B, class Compare>
struct MergeInput {
  using Key = MergeKey<A, B>;

  A a;
  B b;
  std::size_t a_size;
  std::size_t b_size;
  Compare less;

  // Returns the output index at which tile `tile_index` starts.
  [[nodiscard]] __device__ std::size_t get_diagonal(std::size_t tile_index) const {
    return select_min(tile_index * kMergeTileSize<Key>, a_size + b_size);
  }

  // Returns the split of tile `tile_index`: the number of elements of `a` in the preceding tiles.
  template <SearchScope Scope>
  [[nodiscard]] __device__ std::size_t find_split(std::size_t tile_index) const {
    return find_merge_path<Scope>(a_size, b_size, get_diagonal(tile_index),
                                  [&](std::size_t a_index, std::size_t b_index) {
                                    return detail::invoke_on_device(less, static_cast<Key>(load_element(b, b_index)),
                                                                    static_cast<Key>(load_element(a, a_index)));
                                  });
  }
};

// Sets splits[i] to the split of tile `first_tile` + i, for i < `split_count`.
template <class Input>
__global__ void __launch_bounds__(kSplitSearchThreads)
    find_splits_kernel(Input input, std::size_t* splits, unsigned first_tile, unsigned split_count) {
  wait_for_prerequisite_grid();
  const unsigned index = blockIdx.x * kSplitSearchThreads + threadIdx.x;
  if (index < split_count) splits[index] = input.template find_split<SearchScope::kThread>(first_tile + index);
}

// Each block merges one tile into `out`. Blocks from index `first_split_tile` read their splits from `splits`.
template <View A, View B, class Compare, View Out>
__global__ void __launch_bounds__(kMergeThreads, clamp_blocks_per_sm(kMergeThreads, kMergeBlocksPerSm))
    merge_kernel(MergeInput<A, B, Compare> input, Out out, const std::size_t* splits, unsigned first_split_tile) {
  using Key = MergeKey<A, B>;
  constexpr int kCount = kMergeItemsPerThread<Key>;
  __shared__ SharedArray<Key, (kMergeThreads + 1) * kCount> keys;
  __shared__ std::size_t searched_splits[2];

  std::size_t a_begin, a_end;
  if (blockIdx.x < first_split_tile) {
    if (get_warp_index() < 2) {
      const std::size_t split = input.template find_split<SearchScope::kWarp>(blockIdx.x + threadIdx.x / kWarpSize);
      if (get_lane_index() == 0) searched_splits[get_warp_index()] = split;
    }
    __syncthreads();
    a_begin = searched_splits[0];
    a_end = searched_splits[1];
  } else {
    wait_for_prerequisite_grid();
    a_begin = splits[blockIdx.x - first_split_tile];
    a_end = splits[blockIdx.x - first_split_tile + 1];
  }
  const std::size_t diagonal = input.get_diagonal(blockIdx.x);
  const std::size_t b_begin = diagonal - a_begin;
  const std::size_t tile_size = input.get_diagonal(blockIdx.x + 1) - diagonal;
  // The splits of unsorted inputs may be inconsistent. Clamping keeps both ranges within their inputs.
  const auto a_count = static_cast<int>(select_min(a_end - select_min(a_begin, a_end), tile_size));
  const auto item_count = static_cast<int>(tile_size);

  // The offset of each row is added last, so that it becomes an immediate operand.
  const auto is_below = [](int row, int count) { return row * kMergeThreads < count - get_thread_index(); };
  const auto get_index = [](std::size_t offset, int row) {
    return offset + threadIdx.x + static_cast<std::size_t>(row) * kMergeThreads;
  };
  // Two independent conditions give predicated loads. With an else, the compiler selects between 64-bit addresses.
  const auto items = make_pack<Key, kCount>([&](int row) {
    Key item{};
    if (is_below(row, a_count)) item = static_cast<Key>(load_element(input.a, get_index(a_begin, row)));
    if (!is_below(row, a_count) && is_below(row, item_count))
      item = static_cast<Key>(load_element(input.b, get_index(b_begin - static_cast<std::size_t>(a_count), row)));
    return item;
  });
#pragma unroll
  for (int row = 0; row < kCount; ++row) keys[get_index(0, row)] = items[row];
  __syncthreads();

  const auto merged = merge_from_diagonal<kCount>(keys.data(), {0, a_count, a_count, item_count},
                                                  get_thread_index() * kCount, input.less);
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kCount; ++i) keys[get_thread_index() * kCount + i] = merged[i];
  __syncthreads();
#pragma unroll
  for (int row = 0; row < kCount; ++row) {
    if (is_below(row, item_count)) store_element(out, get_index(diagonal, row), keys[get_index(0, row)]);
  }
}

// The tiles of a merge with `n` outputs on `device`.
template <class Key>
struct MergePlan {
  MergePlan(std::size_t n, const DeviceProperties& device)
      : tile_count(ceil_div(n, kMergeTileSize<Key>)),
        first_split_tile(select_min(tile_count, device.sm_count * kMergeBlocksPerSm)),
        split_count(first_split_tile < tile_count ? tile_count - first_split_tile + 1 : 0) {}

  [[nodiscard]] std::size_t scratch_bytes() const { return split_count * sizeof(std::size_t); }

  std::size_t tile_count;
  std::size_t first_split_tile;
  std::size_t split_count;
};

template <View A, View B, View Out, class Compare>
void dispatch_merge(A a, B b, Out out, std::size_t a_size, std::size_t b_size, Compare less, const Execution& execution,
                    const DeviceProperties& device = query_current_device()) {
  using Plan = MergePlan<MergeKey<A, B>>;
  if (a_size + b_size == 0) return;
  const Plan plan(a_size + b_size, device);
  const Scratch scratch(plan.scratch_bytes(), execution);
  const MergeInput<A, B, Compare> input{a, b, a_size, b_size, less};
  auto* const splits = scratch.get_pointer<std::size_t>();
  const auto first_split_tile = static_cast<unsigned>(plan.first_split_tile);
  if (plan.split_count > 0) {
    launch_kernel(find_splits_kernel<MergeInput<A, B, Compare>>,
                  {ceil_div<std::size_t>(plan.split_count, kSplitSearchThreads), kSplitSearchThreads, execution.stream},
                  input, splits, first_split_tile, static_cast<unsigned>(plan.split_count));
  }
  launch_kernel(merge_kernel<A, B, Compare, Out>,
                {plan.tile_count, kMergeThreads, execution.stream,
                 plan.split_count > 0 ? LaunchMode::kProgrammaticDependent : LaunchMode::kDefault},
                input, out, splits, first_split_tile);
}

template <class A, class B, class Out, class Compare>
constexpr bool check_merge_types() {
  constexpr bool kHasCommonType = requires { typename MergeKey<ViewType<A>, ViewType<B>>; };
  constexpr bool kIsTypeKnown = !kIsOpaque<ValueType<A>> && !kIsOpaque<ValueType<B>>;
  static_assert(kIsTypeKnown, "prim: a __device__ function whose results are merged needs an explicit return type");
  static_assert(!kIsTypeKnown || kHasCommonType, "prim: the elements of the two inputs have no common type");
  if constexpr (kIsTypeKnown && kHasCommonType) {
    using Key = MergeKey<ViewType<A>, ViewType<B>>;
    if constexpr (check_types<PointerView<Key>, Out>()) return check_comparator<Compare, Key>();
  }
  return false;
}

}  // namespace detail

// Returns the scratch size in bytes for merging `a_size` and `b_size` elements of T on the current device.
template <class T>
std::size_t merge_scratch_bytes(std::size_t a_size, std::size_t b_size) {
  return detail::MergePlan<T>(a_size + b_size, detail::query_current_device()).scratch_bytes();
}

// Merges `a` and `b`, which must be sorted by `less`, into the first a_size + b_size elements of `out`, asynchronously
// on the stream of `execution`. Equivalent elements keep their order, and those of `a` precede those of `b`.
template <Sequence A, Sequence B, Sequence Out, class Compare = Less>
void merge(A&& a, B&& b, Out&& out, std::size_t a_size, std::size_t b_size, Compare less = {},
           const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_merge_types<A, B, Out, Compare>()) {
    dispatch_merge(make_checked_view(a, a_size), make_checked_view(b, b_size), make_checked_view(out, a_size + b_size),
                   a_size, b_size, less, execution);
  }
}

}  // namespace prim
