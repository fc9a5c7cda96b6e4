// Variable-width bins. Splitter b is the maximum encoded key of bin b, so a key's bin is its lower bound among the
// splitters. A lookup table shortens that search: the key range is divided into cells of equal width, and the table
// holds the bin at which each cell's search begins.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/core/pack.cuh"

namespace prim::detail {

inline constexpr int kBinBits = 10;
inline constexpr int kBinCount = 1 << kBinBits;
inline constexpr int kMaxCellCount = 4096;

// A search length is one of this number's repeated halves. The large strides are then multiples of 31, whereas
// multiples of 32 would put all pivots of a step in one shared-memory bank.
inline constexpr unsigned kMaxSplitters = 31 * 32;
inline constexpr unsigned kMinSearchLength = 3;

template <class EncodedKey>
struct alignas(kMaxVectorBytes) SplitterTable {
  EncodedKey splitters[kBinCount];  // In ascending order, and padded with the maximum encoded key.
  std::uint16_t first_bins[kMaxCellCount];

  // Returns the size of the part of a table that `cell_count` cells use. Global memory holds only that part.
  __host__ __device__ static constexpr unsigned get_used_bytes(unsigned cell_count) {
    return unsigned{sizeof(EncodedKey) * kBinCount} + unsigned{sizeof(std::uint16_t)} * cell_count;
  }

  // Returns whether the range of `bin` consists of exactly one key value.
  [[nodiscard]] __device__ bool is_single_key_bin(unsigned bin) const {
    return splitters[bin] == (bin > 0 ? splitters[bin - 1] + 1 : 0);
  }

  // Returns the bin of each of `keys`, by a binary search of the `search_length` splitters from the first bin of its
  // cell in `cells`. The searches are interleaved so that their load latencies overlap.
  template <int Count>
  [[nodiscard]] __device__ Pack<unsigned, Count> find_bins(const Pack<EncodedKey, Count>& keys,
                                                           const Pack<unsigned, Count>& cells,
                                                           unsigned search_length) const {
    constexpr unsigned kKeyBytes = sizeof(EncodedKey);
    // Byte offsets save one multiplication in each step.
    auto byte_offsets = make_pack<unsigned, Count>([&](int i) { return first_bins[cells[i]] * kKeyBytes; });
    const auto advance_searches = [&](unsigned stride) {
      const auto* const pivots = reinterpret_cast<const std::byte*>(splitters + (stride - 1));
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        if (*reinterpret_cast<const EncodedKey*>(pivots + byte_offsets[i]) < keys[i]) {
          byte_offsets[i] += stride * kKeyBytes;
        }
      }
    };
#pragma unroll 1
    for (unsigned length = search_length; length > kMinSearchLength; length /= 2) advance_searches((length + 1) / 2);
#pragma unroll
    for (unsigned length = kMinSearchLength; length > 0; length /= 2) advance_searches((length + 1) / 2);
    return make_pack<unsigned, Count>([&](int i) { return byte_offsets[i] / kKeyBytes; });
  }
};

}  // namespace prim::detail
