// A stable radix select. After the counting passes, a last pass writes the keys that are smaller than the k-th smallest
// key, and the first of those that are equal to it, in input order.
#pragma once

#include <cstddef>
#include <string>

#include "lib/block/look_back.cuh"
#include "lib/block/reduce_scan.cuh"
#include "lib/core/device_properties.h"
#include "lib/core/error.h"
#include "lib/core/launch.cuh"
#include "lib/device/top_k/select_range.cuh"
#include "lib/device/top_k/tuning.cuh"

namespace prim::detail {

// Calls write_item(rank, index) for each of the `k` smallest keys of `input`, where `index` is the key's index in the
// input, and `rank` is the number of selected keys with a lower index.
template <class Reader, class WriteItem>
__global__ void __launch_bounds__(kSelectThreads)
    radix_select_kernel(SelectInput<Reader> input, std::size_t k, SelectCounters<typename Reader::Bits>* counters,
                        LookBack<SelectCounts> look_back, WriteItem write_item) {
  SelectCounts thread_counts{};
  const auto range = find_select_range(input, k, counters, thread_counts);
  const SelectCounts block_counts =
      reduce_warp_aggregates<kSelectWarps>(SelectCounts{warp_sum(static_cast<unsigned>(thread_counts.smaller)),
                                                        warp_sum(static_cast<unsigned>(thread_counts.tied))},
                                           kSelectWarps, Plus{});
  const SelectCounts prefix = look_back.compute_exclusive_prefix(blockIdx.x, block_counts, {{}, true}, Plus{}).value;
  std::size_t rank = prefix.smaller + select_min(prefix.tied, range.tie_count);
  std::size_t remaining_ties = range.tie_count - select_min(prefix.tied, range.tie_count);

  // The offsets of the selected keys accumulate over several tiles, so that the latencies of their loads overlap.
  __shared__ SharedArray<unsigned, kSelectTileKeys> offsets;
  unsigned offset_count = 0;
  const auto flush_offsets = [&] {
    __syncthreads();
#pragma unroll 2
    for (unsigned i = threadIdx.x; i < offset_count; i += kSelectThreads)
      write_item(rank + i, input.chunks.get_input_index(input.get_block_offset() + offsets[i]));
    __syncthreads();
    rank += offset_count;
    offset_count = 0;
  };

#pragma unroll 1
  for (unsigned tile_index = 0; tile_index < input.tiles_per_block; ++tile_index) {
    const auto keys = input.get_keys(tile_index, false);
    unsigned smaller_mask = 0;
    unsigned tie_mask = 0;
#pragma unroll
    for (int i = 0; i < kSelectPackKeys; ++i) {
      if (keys[i] < range.min_key) smaller_mask |= 1U << i;
      if (keys[i] - range.min_key <= range.max_distance) tie_mask |= 1U << i;
    }

    // One scan sums both counts, in the two halves of a word.
    const auto max_ties = static_cast<unsigned>(select_min(remaining_ties, std::size_t{kSelectTileKeys}));
    const auto count_selected = [&](unsigned counts) { return (counts & 0xffff) + select_min(counts >> 16, max_ties); };
    const auto [thread_prefix, tile_counts] =
        block_exclusive_sum<kSelectWarps>(static_cast<unsigned>(__popc(smaller_mask) | __popc(tie_mask) << 16));
    if (offset_count + count_selected(tile_counts) > kSelectTileKeys) flush_offsets();

    unsigned counts = thread_prefix.value;
    for (unsigned mask = smaller_mask | (max_ties > 0 ? tie_mask : 0); mask != 0; mask &= mask - 1) {
      const auto item = static_cast<unsigned>(__ffs(static_cast<int>(mask)) - 1);
      const bool is_tie = (tie_mask >> item & 1) != 0;
      if (!is_tie || counts >> 16 < max_ties)
        offsets[offset_count + count_selected(counts)] =
            tile_index * kSelectTileKeys + threadIdx.x * kSelectPackKeys + item;
      counts += is_tie ? 1U << 16 : 1U;
    }
    offset_count += count_selected(tile_counts);
    remaining_ties -= select_min(tile_counts >> 16, max_ties);
  }
  flush_offsets();
}

// Returns the number of blocks that select among `size` > 0 keys on `device`. One block needs no SelectCounters.
inline std::size_t compute_select_blocks(std::size_t size, const DeviceProperties& device) {
  const std::size_t tile_count = ceil_div(size, std::size_t{kSelectTileKeys});
  if (tile_count <= kMaxSingleBlockSelectTiles) return 1;
  return ceil_div(tile_count, ceil_div(tile_count, select_min(device.sm_count, kMaxSelectBlocks)));
}

// Enqueues radix_select_kernel on `stream`, for 0 < `k` <= input.size.
template <class Reader, class WriteItem>
void launch_radix_select(SelectInput<Reader> input, std::size_t k, SelectCounters<typename Reader::Bits>* counters,
                         WriteItem write_item, cudaStream_t stream, const DeviceProperties& device) {
  constexpr std::size_t kStaticSharedBytes = (kSelectTileKeys + kSelectBins + 512) * sizeof(unsigned);
  constexpr std::size_t kMaxBlockKeys = std::size_t{1} << 31;
  const std::size_t block_count = compute_select_blocks(input.size, device);
  const std::size_t block_keys = round_up(ceil_div(input.size, block_count), std::size_t{kSelectTileKeys});
  if (block_keys > kMaxBlockKeys) {
    throw Error(cudaErrorInvalidValue, "selecting among " + std::to_string(input.size) +
                                           " keys exceeds the maximum of " +
                                           std::to_string(kMaxBlockKeys * block_count) + " on this device");
  }
  const std::size_t cache_bytes = block_keys * sizeof(typename Reader::EncodedKey);
  input.tiles_per_block = static_cast<unsigned>(block_keys / kSelectTileKeys);
  const std::size_t max_cache_bytes = device.block_shared_bytes - kStaticSharedBytes;
  input.is_cached = cache_bytes <= max_cache_bytes;
  launch_kernel(radix_select_kernel<Reader, WriteItem>,
                {block_count, kSelectThreads, stream, block_count > 1 ? LaunchMode::kCooperative : LaunchMode::kDefault,
                 input.is_cached ? cache_bytes : 0, max_cache_bytes},
                input, k, counters,
                LookBack<SelectCounts>(block_count > 1 ? counters->look_back_words : nullptr, block_count), write_item);
}

}  // namespace prim::detail
