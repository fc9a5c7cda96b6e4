// The counting passes of a most-significant-digit (MSD) radix select, within one cooperative kernel. Each block owns a
// contiguous range of the keys, and caches it in shared memory if it fits. Each pass counts the next digit of the keys
// that share the known digits of the k-th smallest key.
#pragma once

#include <cstddef>

#include "lib/block/grid_barrier.cuh"
#include "lib/block/reduce_scan.cuh"
#include "lib/core/status.cuh"
#include "lib/core/words.cuh"
#include "lib/device/top_k/chunks.cuh"
#include "lib/device/top_k/tuning.cuh"

namespace prim::detail {

inline constexpr int kSelectBins = 1 << kSelectDigitBits;
inline constexpr int kSelectBinsPerThread = kSelectBins / kSelectThreads;
inline constexpr int kSelectWarps = kSelectThreads / kWarpSize;
inline constexpr std::size_t kMaxSelectBlocks = 256;

// The numbers of keys before and within the range of the known digits.
struct SelectCounts {
  std::size_t smaller;
  std::size_t tied;

  __device__ SelectCounts operator+(const SelectCounts& other) const {
    return {smaller + other.smaller, tied + other.tied};
  }
};

// A thread's two bins, in the halves of one word, which halves the number of atomics. No half can overflow, because
// each block adds the low 24 bits of its counts to one histogram, and the rarely non-zero high bits to another.
using SelectBinPair = unsigned long long;
static_assert(kSelectBinsPerThread == 2);

// The global memory through which the blocks of one selection communicate. It must initially be zero.
template <class Bits>
struct SelectCounters {
  static constexpr int kPassCount = ceil_div(8 * int{sizeof(Bits)}, kSelectDigitBits);
  SelectBinPair histograms[kPassCount][2][kSelectThreads];
  StatusWord arrival_counts[kPassCount];
  alignas(kMaxVectorBytes) StatusWord look_back_words[2 * kMaxSelectBlocks * kWordCount<SelectCounts>];
};

// The range [min_key, min_key + max_distance] that contains the k-th smallest key, which is the `tie_count`-th key of
// the range.
template <class EncodedKey>
struct SelectRange {
  EncodedKey min_key;
  EncodedKey max_distance;
  std::size_t tie_count;
};

// The keys of a selection, and their division among the blocks.
template <class Reader>
struct SelectInput {
  Reader reader;
  ChunkList chunks;
  std::size_t size;  // The number of keys in `chunks`.
  unsigned tiles_per_block = 0;
  bool is_cached = false;

  [[nodiscard]] __device__ std::size_t get_block_offset() const {
    return std::size_t{blockIdx.x} * tiles_per_block * kSelectTileKeys;
  }

  // Returns the calling thread's canonical keys of tile `tile_index` of its block, from global memory.
  [[nodiscard]] __device__ typename Reader::KeyPack load_keys(unsigned tile_index) const {
    const std::size_t offset = get_block_offset() + (tile_index * kSelectTileKeys + threadIdx.x * kSelectPackKeys);
    const std::size_t index = offset < size ? chunks.get_input_index(offset) : reader.size;
    const auto keys =
        reader.template load_encoded_keys<CacheHint::kDefault>(index, reader.can_vectorize(index + kSelectPackKeys));
    return make_pack<typename Reader::EncodedKey, kSelectPackKeys>(
        [&](int i) { return reader.canonicalize_key(keys[i]); });
  }

  // Like load_keys, but only the first pass reads global memory if `is_cached`.
  [[nodiscard]] __device__ typename Reader::KeyPack get_keys(unsigned tile_index, bool is_first_pass) const {
    using KeyPack = typename Reader::KeyPack;
    // The vectors of a pack are strided, which avoids bank conflicts.
    constexpr int kVectorCount = sizeof(KeyPack) / sizeof(uint4);
    uint4* const cache = &get_dynamic_shared_memory<uint4>()[tile_index * kVectorCount * kSelectThreads + threadIdx.x];
    constexpr std::ptrdiff_t kVectorStride = kSelectThreads;
    if (is_cached && !is_first_pass) {
      return bit_cast_padded<KeyPack>(make_pack<uint4, kVectorCount>([&](int i) { return cache[i * kVectorStride]; }));
    }
    const KeyPack keys = load_keys(tile_index);
    const auto vectors = bit_cast_padded<Pack<uint4, kVectorCount>>(keys);
#pragma unroll
    for (int i = 0; i < kVectorCount; ++i) {
      if (is_cached) cache[i * kVectorStride] = vectors[i];
    }
    return keys;
  }
};

// Returns the sums of the calling thread's `block_bins` over all blocks. All threads of the grid must call it.
template <class Bits>
__device__ Pack<std::size_t, 2> sum_bins_over_grid(const Pack<unsigned, 2>& block_bins, SelectCounters<Bits>* counters,
                                                   int pass) {
  constexpr int kLowBits = 24;
  static_assert(kMaxSelectBlocks << kLowBits <= std::size_t{1} << 32);
  constexpr unsigned kLowMask = (1U << kLowBits) - 1;
  if (gridDim.x == 1) return {block_bins[0], block_bins[1]};
  SelectBinPair& low_sums = counters->histograms[pass][0][threadIdx.x];
  SelectBinPair& high_sums = counters->histograms[pass][1][threadIdx.x];
  const auto add_counts = [](SelectBinPair& sums, unsigned first, unsigned second) {
    if ((first | second) != 0) atomicAdd(&sums, SelectBinPair{second} << 32 | first);
  };
  add_counts(low_sums, block_bins[0] & kLowMask, block_bins[1] & kLowMask);
  add_counts(high_sums, block_bins[0] >> kLowBits, block_bins[1] >> kLowBits);
  synchronize_grid(counters->arrival_counts[pass]);
  const Words<SelectBinPair> low = split_into_words(SelectBinPair{low_sums});
  const Words<SelectBinPair> high = split_into_words(SelectBinPair{high_sums});
  return make_pack<std::size_t, 2>([&](int i) { return (std::size_t{high[i]} << kLowBits) + low[i]; });
}

// Returns a range such that the `k` smallest keys are those before it and its first `tie_count` keys. Sets
// `thread_counts`, whose sum over the block is the block's number of keys before and within that range. All threads of
// the grid must call it.
template <class Reader, class EncodedKey = typename Reader::EncodedKey, class Bits = typename Reader::Bits>
__device__ SelectRange<EncodedKey> find_select_range(const SelectInput<Reader>& input, std::size_t k,
                                                     SelectCounters<Bits>* counters, SelectCounts& thread_counts) {
  using BlockBins = Pack<unsigned, kSelectBinsPerThread>;
  __shared__ SharedArray<unsigned, kSelectBins> histogram;
  __shared__ struct {
    int index;
    bool is_fully_selected;
    std::size_t tie_count;
  } boundary_bin;
  store_blocked(histogram.data(), BlockBins{});
  __syncthreads();

  SelectRange<EncodedKey> range{0, kMaxEncodedKey<Bits>, k};
#pragma unroll 1
  for (int pass = 0;; ++pass) {
    const int shift = select_max(8 * int{sizeof(Bits)} - (pass + 1) * kSelectDigitBits, 0);
#pragma unroll 1
    for (unsigned tile_index = 0; tile_index < input.tiles_per_block; ++tile_index) {
      const auto keys = input.get_keys(tile_index, pass == 0);
#pragma unroll
      for (int i = 0; i < kSelectPackKeys; ++i) {
        const EncodedKey distance = keys[i] - range.min_key;
        if (distance <= range.max_distance) atomicAdd(&histogram[distance >> shift], 1U);
      }
    }
    __syncthreads();
    const BlockBins block_bins = load_blocked<kSelectBinsPerThread>(histogram.data());
    store_blocked(histogram.data(), BlockBins{});

    const int first_bin = get_thread_index() * kSelectBinsPerThread;
    const auto bins = sum_bins_over_grid(block_bins, counters, pass);
    std::size_t preceding_count = block_exclusive_sum<kSelectWarps>(sum_items(bins)).exclusive_prefix.value;
#pragma unroll
    for (int i = 0; i < kSelectBinsPerThread; ++i) {
      if (preceding_count < range.tie_count && range.tie_count <= preceding_count + bins[i]) {
        boundary_bin = {first_bin + i, range.tie_count == preceding_count + bins[i], range.tie_count - preceding_count};
      }
      preceding_count += bins[i];
    }
    __syncthreads();

    thread_counts.tied = 0;
#pragma unroll
    for (int i = 0; i < kSelectBinsPerThread; ++i) {
      if (first_bin + i < boundary_bin.index) thread_counts.smaller += block_bins[i];
      if (first_bin + i == boundary_bin.index) thread_counts.tied = block_bins[i];
    }
    range = {range.min_key + (static_cast<EncodedKey>(boundary_bin.index) << shift), (EncodedKey{1} << shift) - 1,
             boundary_bin.tie_count};
    if (shift == 0 || boundary_bin.is_fully_selected) return range;
  }
}

}  // namespace prim::detail
