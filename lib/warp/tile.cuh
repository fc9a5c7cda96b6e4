// The mapping of a tile's elements to threads. Each warp owns one contiguous range of the tile, which is divided into
// rows of 32 packs. With a vector width of 4:
//
//            lane 0     lane 1          lane 31
//   row 0    0..3       4..7      ...   124..127
//   row 1    128..131   132..135  ...   252..255
//
// A row is therefore one coalesced access, and the loads of all of a thread's rows can be in flight together.
#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/core/optional_aggregate.cuh"
#include "lib/core/pack.cuh"
#include "lib/core/views.cuh"
#include "lib/warp/lanes.cuh"
#include "lib/warp/transpose.cuh"

namespace prim::detail {

// Returns `requested_blocks`, limited to the number of blocks of `block_threads` threads that can be resident on an SM
// of the target architecture. The second argument of __launch_bounds__ must not exceed that number.
constexpr int clamp_blocks_per_sm(int block_threads, int requested_blocks) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ / 100 == 9 || __CUDA_ARCH__ / 100 == 10
  return select_min(requested_blocks, 2048 / block_threads);
#else
  return select_min(requested_blocks, (__CUDA_ARCH__ < 800 ? 1024 : 1536) / block_threads);
#endif
}

// The tuning parameters of a kernel that processes its input in tiles.
struct TilePolicy {
  int block_threads;
  int rows_per_thread;
  int vector_width = 1;       // The number of consecutive elements that a thread holds in each row.
  int min_blocks_per_sm = 1;  // The occupancy that __launch_bounds__ requests, which limits the registers per thread.
  bool has_tile_per_warp = false;  // Whether each warp processes its own tile, instead of one tile per block.
};

// The compile-time dimensions of a tile under `Policy`.
template <TilePolicy Policy>
struct TileShape {
  static constexpr int kBlockThreads = Policy.block_threads;
  static constexpr int kRowsPerThread = Policy.rows_per_thread;
  static constexpr int kVectorWidth = Policy.vector_width;
  static constexpr int kMinBlocksPerSm = Policy.min_blocks_per_sm;
  static constexpr int kWarpCount = Policy.has_tile_per_warp ? 1 : Policy.block_threads / kWarpSize;
  static constexpr int kItemsPerWarp = kWarpSize * kRowsPerThread * kVectorWidth;
  static constexpr int kTileItems = kWarpCount * kItemsPerWarp;

  // A tile of the same size that uses scalar accesses.
  using ScalarShape = TileShape<TilePolicy{.block_threads = kWarpCount * kWarpSize,
                                           .rows_per_thread = (kRowsPerThread * kVectorWidth)}>;

  // One thread's elements of a tile, indexed by row and then by item.
  template <class T>
  using ThreadItems = Pack<Pack<T, kVectorWidth>, kRowsPerThread>;

  // Returns the number of tiles that cover `n` elements.
  __host__ __device__ static std::size_t get_tile_count(std::size_t n) { return ceil_div<std::size_t>(n, kTileItems); }
};

// One thread's accessor for a tile. If IsFull, all bounds checks are eliminated at compile time, and if the tile is
// also aligned, each pack is one vectorized access. Any other tile uses scalar accesses, and all lanes of a warp must
// call its load and store functions together.
template <class Shape, bool IsFull>
class Tile {
 public:
  static constexpr int kRowsPerThread = Shape::kRowsPerThread;
  static constexpr int kVectorWidth = Shape::kVectorWidth;

  // The tile covers the `size` elements from index `offset`. `is_aligned` allows vectorized accesses.
  __device__ Tile(std::size_t offset, int size, bool is_aligned)
      : offset_(offset), size_(size), is_aligned_(is_aligned) {}

  [[nodiscard]] __device__ std::size_t offset() const { return offset_; }
  [[nodiscard]] __device__ int size() const { return IsFull ? Shape::kTileItems : size_; }

  // Returns the number of warps that have at least one valid element.
  [[nodiscard]] __device__ int get_valid_warp_count() const { return ceil_div(size(), Shape::kItemsPerWarp); }

  // Returns the number of lanes of the calling warp that have at least one valid element in `row`.
  [[nodiscard]] __device__ int get_valid_lane_count(int row) const {
    if constexpr (IsFull) return kWarpSize;
    return select_min(ceil_div(select_max(size_ - get_row_start(row), 0), kVectorWidth), kWarpSize);
  }

  // Returns whether element `item` of the calling thread's pack in `row` is within the tile.
  [[nodiscard]] __device__ bool is_valid(int row, int item = 0) const {
    return IsFull || get_row_offset(row) + item < size_ - get_pack_start(0);
  }

  // Returns the offset within the tile of the calling thread's pack in `row`.
  [[nodiscard]] __device__ static int get_pack_offset(int row) { return get_pack_start(0) + get_row_offset(row); }

  // Returns whether the calling warp has a valid element. All lanes must call it. The vote proves to the compiler that
  // the result is warp-uniform, so later warp intrinsics need no convergence check.
  [[nodiscard]] __device__ bool has_items_in_warp() const {
    return IsFull || __any_sync(kFullWarpMask, is_valid(0)) != 0;
  }

  // Returns a tile of the same size at offset 0, for accessing a copy of this tile in shared memory.
  [[nodiscard]] __device__ Tile rebase_to_zero() const { return {0, size_, true}; }

  // Returns the calling thread's elements of `view`, converted to T. Elements outside the tile are T{}.
  template <class T, CacheHint Hint = CacheHint::kDefault, View V>
  __device__ typename Shape::template ThreadItems<T> load(const V& view) const {
    if (is_vectorized()) {
      return make_pack<Pack<T, kVectorWidth>, kRowsPerThread>([&](int row) {
        const auto pack = view.template load<kVectorWidth, Hint>(get_sequence_index(get_pack_start(0), row));
        return make_pack<T, kVectorWidth>([&](int item) { return pack[item]; });
      });
    }
    // For kVectorWidth <= 4, blocked scalar loads hit in L1 and need fewer registers than a transposition.
    constexpr bool kIsStriped = kVectorWidth > 4 && kCanUseStripedAccess<T>;
    auto items = make_pack<Pack<T, kVectorWidth>, kRowsPerThread>([&](int row) {
      return make_pack<T, kVectorWidth>([&](int access_index) {
        return is_in_bounds(get_row_offset(row) + get_scalar_item_offset<kIsStriped>(access_index))
                   ? static_cast<T>(load_element(view, get_sequence_index(get_scalar_item_offset<kIsStriped>(0), row) +
                                                           get_scalar_access_offset<kIsStriped>(access_index)))
                   : T{};
      });
    });
    if constexpr (kIsStriped) {
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row)
        items[row] = transpose_striped_to_blocked<Shape::kBlockThreads>(items[row]);
    }
    return items;
  }

  // Writes the valid elements of `pack`, the calling thread's pack in `row`, to `view`.
  template <CacheHint Hint = CacheHint::kDefault, View V, class T>
  __device__ void store_row(const V& view, int row, Pack<T, kVectorWidth> pack) const {
    constexpr bool kIsStriped = kCanUseStripedAccess<T>;
    if (is_vectorized()) return view.template store<Hint>(get_sequence_index(get_pack_start(0), row), pack);
    if constexpr (kIsStriped) pack = transpose_blocked_to_striped<Shape::kBlockThreads>(pack);
#pragma unroll
    for (int access_index = 0; access_index < kVectorWidth; ++access_index) {
      if (is_in_bounds(get_row_offset(row) + get_scalar_item_offset<kIsStriped>(access_index))) {
        store_element(view,
                      get_sequence_index(get_scalar_item_offset<kIsStriped>(0), row) +
                          get_scalar_access_offset<kIsStriped>(access_index),
                      pack[access_index]);
      }
    }
  }

  // Writes the valid elements of `items`, which holds all rows of the calling thread, to `view`.
  template <CacheHint Hint = CacheHint::kDefault, View V, class T>
  __device__ void store(const V& view, const Pack<Pack<T, kVectorWidth>, kRowsPerThread>& items) const {
#pragma unroll
    for (int row = 0; row < kRowsPerThread; ++row) store_row<Hint>(view, row, items[row]);
  }

  // Calls body(row, item) for each valid element of the calling thread.
  template <class Body>
  __device__ void for_each_item(Body body) const {
#pragma unroll
    for (int i = 0; i < kRowsPerThread * kVectorWidth; ++i) {
      if (is_valid(i / kVectorWidth, i % kVectorWidth)) body(i / kVectorWidth, i % kVectorWidth);
    }
  }

 private:
  // Whether scalar accesses can use the striped arrangement, which is coalesced, unlike the blocked arrangement. It
  // requires that the transposition buffer fits in shared memory.
  template <class T>
  static constexpr bool kCanUseStripedAccess = kVectorWidth > 1 && kCanTranspose<Shape::kBlockThreads, T, kVectorWidth>;

  [[nodiscard]] __device__ bool is_vectorized() const { return IsFull && (kVectorWidth == 1 || is_aligned_); }
  [[nodiscard]] __device__ bool is_in_bounds(int item_offset) const { return IsFull || item_offset < size_; }

  __device__ static int get_row_offset(int row) { return row * kWarpSize * kVectorWidth; }

  __device__ static int get_row_start(int row) {
    return (Shape::kWarpCount == 1 ? 0 : get_warp_index()) * Shape::kItemsPerWarp + get_row_offset(row);
  }

  __device__ static int get_pack_start(int row) { return get_row_start(row) + get_lane_index() * kVectorWidth; }

  // Returns the distance in elements from a lane's first scalar access in a row to its access `access_index`.
  template <bool IsStriped>
  __device__ static unsigned get_scalar_access_offset(int access_index) {
    return static_cast<unsigned>(access_index * (IsStriped ? kWarpSize : 1));
  }

  // Returns the offset within the tile of the calling lane's scalar access `access_index` in row 0.
  template <bool IsStriped>
  __device__ static int get_scalar_item_offset(int access_index) {
    return (IsStriped ? get_row_start(0) + get_lane_index() : get_pack_start(0)) +
           static_cast<int>(get_scalar_access_offset<IsStriped>(access_index));
  }

  // Returns an element's index in the whole sequence. The offset of `row` is added last, so that it becomes an
  // immediate operand of each load and store.
  [[nodiscard]] __device__ std::size_t get_sequence_index(int first_row_offset, int row) const {
    return offset_ + static_cast<std::size_t>(first_row_offset) + static_cast<std::size_t>(get_row_offset(row));
  }

  std::size_t offset_;
  int size_;
  bool is_aligned_;
};

// The length and alignment of a sequence, which determine its division into tiles.
struct Extent {
  std::size_t size;
  bool is_aligned;            // Whether all views allow vectorized accesses in full tiles.
  unsigned head_padding = 0;  // The number of elements by which the first tile is shorter than a full tile.

  template <class Shape>
  [[nodiscard]] __host__ __device__ std::size_t get_tile_count() const {
    return Shape::get_tile_count(size + head_padding);
  }

  template <class Shape>
  [[nodiscard]] __device__ bool is_full(std::size_t tile_index) const {
    return (tile_index > 0 || head_padding == 0) && (tile_index + 1) * Shape::kTileItems - head_padding <= size;
  }

  template <class Shape, bool IsFull = false>
  [[nodiscard]] __device__ Tile<Shape, IsFull> get_tile(std::size_t tile_index, bool is_tile_aligned = false) const {
    const std::size_t tile_offset = IsFull || tile_index > 0 ? tile_index * Shape::kTileItems - head_padding : 0;
    return {tile_offset,
            static_cast<int>(select_min(size, (tile_index + 1) * Shape::kTileItems - head_padding) - tile_offset),
            is_tile_aligned};
  }
};

// Returns the extent of `size` elements of `views`, with no head padding.
template <class Shape, View... Views>
Extent make_extent(std::size_t size, const Views&... views) {
  return {.size = size, .is_aligned = (views.is_aligned(Shape::kVectorWidth, 0) && ...)};
}

// Returns the extent of `size` elements of `views`. If all `views` have the same misalignment, a partial first tile is
// peeled off, so that the other tiles are aligned.
template <class Shape, View... Views>
Extent make_peeled_extent(std::size_t size, const Views&... views) {
  for (int head_size = 0; head_size < Shape::kVectorWidth && size > Shape::kTileItems; ++head_size) {
    if ((views.is_aligned(Shape::kVectorWidth, head_size) && ...)) {
      return {.size = size,
              .is_aligned = true,
              .head_padding = static_cast<unsigned>(head_size > 0 ? Shape::kTileItems - head_size : 0)};
    }
  }
  return make_extent<Shape>(size, views...);
}

// Returns the extent for a reduction or scan in T. Peeling reassociates the operands, so it is used only if T is
// exactly associative: a floating-point result must not depend on the alignment of `views`.
template <class Shape, class T, View... Views>
Extent make_reproducible_extent(std::size_t size, const Views&... views) {
  return kIsExactlyAssociative<T> ? make_peeled_extent<Shape>(size, views...) : make_extent<Shape>(size, views...);
}

// Calls body(tile) with tile `tile_index` of `extent`, as a full or a partial Tile. All threads of the tile take the
// same branch, so `body` may contain barriers.
template <class Shape, class Body>
__device__ void visit_tile(std::size_t tile_index, Extent extent, Body body) {
  if (extent.is_full<Shape>(tile_index)) {
    body(extent.get_tile<Shape, true>(tile_index, extent.is_aligned));
  } else {
    body(extent.get_tile<Shape>(tile_index));
  }
}

// Like visit_tile, but passes a partial or misaligned tile as a Shape::ScalarShape, which needs no transposition.
// `body` must accept either arrangement of the elements.
template <class Shape, class Body>
__device__ void visit_vectorized_or_scalar_tile(std::size_t tile_index, Extent extent, Body body) {
  if (extent.is_full<Shape>(tile_index) && extent.is_aligned) {
    body(extent.get_tile<Shape, true>(tile_index, true));
  } else {
    body(extent.get_tile<typename Shape::ScalarShape>(tile_index));
  }
}

}  // namespace prim::detail
