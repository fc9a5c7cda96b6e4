// The metadata that the bucket sort's kernels exchange through global memory. bucket_sort.cuh describes the algorithm.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/core/linear_bins.cuh"
#include "lib/core/pack.cuh"
#include "lib/device/sort/splitters.cuh"

namespace prim::detail {

// The bin of a partial tile's padding items. Its offset equals the number of valid keys, so every other bin ends at the
// offset of the next bin.
inline constexpr int kPaddingBin = kBinCount - 1;

// A contiguous range of the sorted output, whose keys one partition pass divides into bins.
template <class EncodedKey>
struct Segment {
  unsigned offset;
  unsigned size;
  unsigned first_tile;
  unsigned search_length;  // The argument of SplitterTable::find_bins, or 0 if the segment has no splitters.
  LinearBins<EncodedKey> linear_bins;  // Gives a key's cell if the segment has splitters, and otherwise its bin.

  [[nodiscard]] __device__ bool has_splitters() const { return search_length > 0; }
};

// The keys that one block processes. They are in bins [first_bin, end_bin) of tiles [first_tile, end_tile), and form
// one contiguous run in each tile.
struct alignas(16) WorkItem {
  unsigned first_tile;
  unsigned end_tile;
  unsigned input_offset;  // The index at which first_tile begins.
  unsigned skipped_keys;  // The number of keys of the first run that belong to preceding work items.
  std::uint16_t first_bin;
  std::uint16_t end_bin;
  unsigned size;
  unsigned output_offset;  // The index at which the block writes its keys.
  unsigned segment_index;  // The segment of the last level that the keys belong to.

  // Returns whether the keys are copies of the splitter of first_bin, which the final pass writes without reading them.
  [[nodiscard]] __device__ bool is_fill() const { return first_tile == end_tile; }
};

// The offset of each bin within each partitioned tile. The table is written by tile and read by bin, so it is stored in
// strips of kBinsPerStrip bins, which gives both access patterns spatial locality.
struct TileTable {
  static constexpr unsigned kBinsPerStrip = 16;

  std::uint16_t* bin_offsets;
  unsigned max_tiles;
  unsigned tile_size;

  [[nodiscard]] __device__ std::uint16_t& get_bin_offset(unsigned tile_index, unsigned bin) const {
    return bin_offsets[(bin / kBinsPerStrip * max_tiles + tile_index) * kBinsPerStrip + bin % kBinsPerStrip];
  }
};

// The metadata of one partition pass. All pointers are device pointers.
template <class EncodedKey>
struct PartitionLevel {
  Segment<EncodedKey>* segments;
  std::byte* splitter_tables;  // The used part of one SplitterTable per segment.
  unsigned* bin_offsets;  // kBinCount offsets per segment, each the sum of the bin's offsets in the segment's tiles.
  TileTable tile_table;
  WorkItem* work_items;  // The input of the next pass.
  unsigned* work_item_count;
  unsigned cell_count;  // The number of cells in each SplitterTable, a multiple of 8.

  [[nodiscard]] __device__ SplitterTable<EncodedKey>& get_splitter_table(unsigned segment_index) const {
    return *reinterpret_cast<SplitterTable<EncodedKey>*>(
        splitter_tables + std::size_t{segment_index} * SplitterTable<EncodedKey>::get_used_bytes(cell_count));
  }

  [[nodiscard]] __device__ unsigned* get_bin_offsets(unsigned segment_index) const {
    return bin_offsets + std::size_t{segment_index} * kBinCount;
  }
};

// A range of the output that spans several work items. The final pass sorts each work item, but not the whole range.
struct OverflowBucket {
  unsigned offset;
  unsigned size;
};

struct OverflowList {
  OverflowBucket* buckets;
  unsigned* bucket_count;
};

}  // namespace prim::detail
