// A chunk is an aligned range of 2^chunk_bits consecutive keys. The k smallest keys are all within the k chunks that
// have the smallest minima: any key of another chunk is preceded by those k minima. If both orders are stable, this
// also holds for equal keys.
#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/core/launch.cuh"
#include "lib/core/radix_key.cuh"
#include "lib/core/views.cuh"
#include "lib/device/top_k/tuning.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// Reads the `size` elements of `keys` as ordered bits of the type Key.
template <class Key, View Keys>
struct KeyReader {
  using Bits = KeyBits<Key>;
  using EncodedKey = OrderedBits<Key>;
  using KeyPack = Pack<EncodedKey, kSelectPackKeys>;
  // Streaming loads leave the chunk minima in L2. They halve the bandwidth if a pack spans more than one sector.
  static constexpr CacheHint kSinglePassHint = Keys::kStoredBytes <= 4 ? CacheHint::kStreaming : CacheHint::kDefault;

  KeyReader(Keys view, std::size_t n, const KeyOrder<Bits>& key_order)
      : keys(view), size(n), order(key_order), is_aligned(view.is_aligned(kSelectPackKeys, 0)) {}

  // Returns whether all packs before index `end` allow vectorized loads.
  [[nodiscard]] __device__ bool can_vectorize(std::size_t end) const { return is_aligned && end <= size; }

  // Returns the encoded keys from index `offset`, a multiple of kSelectPackKeys. Any key past the end is the maximum,
  // so a stable selection never prefers it to a key of the input.
  template <CacheHint Hint>
  [[nodiscard]] __device__ KeyPack load_encoded_keys(std::size_t offset, bool is_vectorized) const {
    if constexpr (Keys::kAccessWidth > 1) {
      if (is_vectorized) {
        const auto pack = keys.template load<kSelectPackKeys, Hint>(offset);
        return make_pack<EncodedKey, kSelectPackKeys>([&](int i) { return encode_key(pack[i]); });
      }
    }
    // The indices are clamped, so that no branch separates the loads.
    return make_pack<EncodedKey, kSelectPackKeys>([&](int i) {
      const std::size_t index = offset + static_cast<std::size_t>(i);
      const EncodedKey key = encode_key(load_element(keys, select_min(index, size - 1)));
      return index < size ? key : EncodedKey{kMaxEncodedKey<Bits>};
    });
  }

  // Returns the representative of the encoded keys that are equivalent to `key`. The mapping is monotonic.
  [[nodiscard]] __device__ EncodedKey canonicalize_key(EncodedKey key) const {
    return std::is_floating_point_v<Key> ? order.equivalence.canonicalize_key(key) : key;
  }

  template <class Element>
  [[nodiscard]] __device__ EncodedKey encode_key(const Element& element) const {
    const auto bits = bit_cast_padded<Bits>(static_cast<Key>(element));
    return std::is_floating_point_v<Key> ? order.codec.encode_key(bits) : bits ^ order.codec.xor_mask;
  }

  Keys keys;
  std::size_t size;
  KeyOrder<Bits> order;
  bool is_aligned;
};

// The concatenation of the chunks with the ascending `indices`, or the whole input if `indices` is nullptr.
struct ChunkList {
  const std::size_t* indices = nullptr;
  int chunk_bits = 0;

  // Returns the index in the input of the key at `offset` in the concatenation.
  [[nodiscard]] __device__ std::size_t get_input_index(std::size_t offset) const {
    if (indices == nullptr) return offset;
    return indices[offset >> chunk_bits] << chunk_bits | (offset & ((std::size_t{1} << chunk_bits) - 1));
  }
};

// Writes the minimum encoded key of each chunk of `reader` to `minima`.
template <class Reader>
__global__ void __launch_bounds__(kChunkMinimaThreads)
    chunk_minima_kernel(Reader reader, int chunk_bits, typename Reader::Bits* minima) {
  constexpr int kRowCount = kChunkMinimaRows<typename Reader::Bits>;
  constexpr std::size_t kRowKeys = std::size_t{kChunkMinimaThreads} * kSelectPackKeys;
  const std::size_t block_offset = kRowKeys * kRowCount * blockIdx.x;
  const auto get_offset = [&](int row) {
    return block_offset + std::size_t{threadIdx.x} * kSelectPackKeys + kRowKeys * static_cast<std::size_t>(row);
  };
  const auto load_row_minima = [&](bool is_vectorized) {
    return make_pack<typename Reader::EncodedKey, kRowCount>([&](int row) {
      auto keys = reader.template load_encoded_keys<Reader::kSinglePassHint>(get_offset(row), is_vectorized);
#pragma unroll
      for (int i = 1; i < kSelectPackKeys; ++i) keys[0] = select_min(keys[0], keys[i]);
      return keys[0];
    });
  };
  auto row_minima =
      reader.can_vectorize(block_offset + kRowKeys * kRowCount) ? load_row_minima(true) : load_row_minima(false);

  const int chunk_lanes = (1 << chunk_bits) / kSelectPackKeys;
#pragma unroll 1
  for (int lane_offset = 1; lane_offset < chunk_lanes; lane_offset *= 2) {
#pragma unroll
    for (int row = 0; row < kRowCount; ++row)
      row_minima[row] = select_min(row_minima[row], shuffle_down(row_minima[row], lane_offset));
  }
#pragma unroll
  for (int row = 0; row < kRowCount; ++row) {
    if ((get_lane_index() & (chunk_lanes - 1)) == 0 && get_offset(row) < reader.size)
      minima[get_offset(row) >> chunk_bits] =
          static_cast<typename Reader::Bits>(reader.canonicalize_key(row_minima[row]));
  }
  wait_for_prerequisite_grid();  // The preceding grid only zeroes the counters of the selections.
}

// Enqueues chunk_minima_kernel on `stream`.
template <class Reader>
void launch_chunk_minima(const Reader& reader, int chunk_bits, typename Reader::Bits* minima, cudaStream_t stream,
                         LaunchMode launch_mode) {
  constexpr std::size_t kBlockKeys =
      std::size_t{kChunkMinimaThreads} * kSelectPackKeys * kChunkMinimaRows<typename Reader::Bits>;
  launch_kernel(chunk_minima_kernel<Reader>,
                {ceil_div(reader.size, kBlockKeys), kChunkMinimaThreads, stream, launch_mode}, reader, chunk_bits,
                minima);
}

}  // namespace prim::detail
