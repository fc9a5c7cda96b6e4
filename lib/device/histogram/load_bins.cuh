#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/core/sequence.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

// Returns the calling thread's samples in tile `tile_index` of `in`, as offsets from `first_bin`, in an unspecified
// order. A sample outside the `bin_count` bins from `first_bin`, or an item past the end of `extent`, gives
// `bin_count`. first_bin + bin_count must not set the highest bit of Bin, so that negative samples are out of range.
template <class Shape, class Bin, View In>
__device__ Pack<Bin, Shape::kRowsPerThread * Shape::kVectorWidth> load_bins(const In& in, Extent extent,
                                                                            std::size_t tile_index, Bin first_bin,
                                                                            Bin bin_count) {
  using Sample = IndexType<In>;
  using Offset = std::conditional_t<(sizeof(Sample) > sizeof(Bin)), std::size_t, Bin>;
  constexpr int kItemCount = Shape::kRowsPerThread * Shape::kVectorWidth;
  const auto compute_bin = [&](Offset sample) { return select_min<Offset>(sample - first_bin, bin_count); };
  if (extent.is_full<Shape>(tile_index) && extent.is_aligned) {
    const auto samples = extent.get_tile<Shape, true>(tile_index, true).template load<Offset>(in);
    return make_pack<Bin, kItemCount>(
        [&](int i) { return compute_bin(samples[i / Shape::kVectorWidth][i % Shape::kVectorWidth]); });
  }
  // An item past the end loads the last sample again. With a branch instead, each load of a transformed view would wait
  // for the previous one.
  const auto tile = extent.get_tile<typename Shape::ScalarShape>(tile_index);
  const auto samples = make_pack<Offset, kItemCount>([&](int i) {
    return load_element(in,
                        tile.offset() + static_cast<unsigned>(select_min(tile.get_pack_offset(i), tile.size() - 1)));
  });
  return make_pack<Bin, kItemCount>([&](int i) { return tile.is_valid(i) ? compute_bin(samples[i]) : bin_count; });
}

}  // namespace prim::detail
