// Loads, sorts and stores one tile of keys and values per block. The merge sort and the bucket sort both use it.
#pragma once

#include <cstddef>

#include "lib/block/block_sort.cuh"
#include "lib/block/block_store.cuh"
#include "lib/core/radix_key.cuh"
#include "lib/device/sort/buffers.cuh"

namespace prim::detail {

// The index map of a tile whose items are contiguous in the input. It has the same accessors as RunMap.
template <class Shape>
struct ContiguousMap {
  [[nodiscard]] __device__ std::size_t get_first_input_index() const { return 0; }

  [[nodiscard]] __device__ std::size_t get_input_index(int row) const {
    return static_cast<std::size_t>(Tile<Shape, true>::get_pack_offset(0)) + static_cast<std::size_t>(row * kWarpSize);
  }
};

// One thread's keys and values of a tile, in registers.
template <class Shape, class Bits, class Value>
struct SortItems {
  // Loads the calling thread's items of `tile` from `input`, at the indices that `index_map` gives. A partially filled
  // warp is padded with the tile's first item, which avoids a branch per row. All 32 lanes must call it.
  template <class Tile, class IndexMap = ContiguousMap<Shape>>
  __device__ void load_tile(const Tile& tile, const SortBuffers<Bits, Value>& input, const IndexMap& index_map = {}) {
    if (!tile.has_items_in_warp()) return;
    const auto padding_index = index_map.get_first_input_index();
#pragma unroll
    for (int row = 0; row < Shape::kRowsPerThread; ++row) {
      const auto input_index = index_map.get_input_index(row);
      const auto index = tile.is_valid(row) ? input_index : padding_index;
      keys[row] = input.keys[index];
      if constexpr (kHasValues<Value>) values[row] = input.values[index];
    }
  }

  __device__ void encode_keys(const RadixKeyCodec<Bits>& codec) {
#pragma unroll
    for (int row = 0; row < Shape::kRowsPerThread; ++row) keys[row] = codec.encode_key(static_cast<Bits>(keys[row]));
  }

  Pack<OrderedBits<Bits>, Shape::kRowsPerThread> keys{};
  Pack<Value, Shape::kRowsPerThread> values{};
};

// Sorts one tile per block. An instance must be in shared memory.
template <class Shape, class Bits, class Value>
class TileSort {
 public:
  // Sorts the `items` of `tile`, whose keys are encoded, and stores them to `output` with the keys decoded by
  // order.codec. All threads must call it. It contains barriers, and another is required before the object is reused.
  __device__ void sort_and_store(const Tile<Shape, false>& tile, const SortItems<Shape, Bits, Value>& items,
                                 const KeyOrder<Bits>& order, const SortBuffers<Bits, Value>& output) {
    if constexpr (kHasValues<Value>) {
      tile.for_each_item([&](int row, int /*item*/) { values_[tile.get_pack_offset(row)] = items.values[row]; });
    }
    block_sort_.sort_tile(tile, items.keys, order.equivalence);
    store_range<Shape::kBlockThreads>(output.keys, tile.size(),
                                      [&](int rank) { return order.codec.decode_key(block_sort_.get_key(rank)); });
    if constexpr (kHasValues<Value>) {
      store_range<Shape::kBlockThreads>(output.values, tile.size(),
                                        [&](int rank) { return values_[block_sort_.get_source_index(rank)]; });
    }
  }

 private:
  BlockSort<Shape, OrderedBits<Bits>, kHasValues<Value>> block_sort_;
  SharedArray<Value, kHasValues<Value> ? Shape::kCapacity : 1> values_;
};

}  // namespace prim::detail
