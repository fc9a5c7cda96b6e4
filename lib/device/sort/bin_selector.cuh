// Selects a segment's bins from a sample of its keys. Equal-width (linear) bins are the cheapest, and are used unless
// the sample predicts that one would overflow. Otherwise the sorted sample provides splitters, as in a sample sort, and
// each frequent key gets a bin of its own.
#pragma once

#include "lib/block/block_sort.cuh"
#include "lib/device/sort/level.cuh"
#include "lib/device/sort/splitters.cuh"
#include "lib/device/sort/tuning.cuh"

namespace prim::detail {

// Divides a segment into strata of equal size and samples one key from each. The offset within a stratum is a hash of
// its index, so that it does not correlate with periodic input.
class StratifiedSampler {
 public:
  // A stratum has `sample_spacing` keys, or more if that is needed to stay within `max_samples`. The last
  // segment_size % stratum_size() keys belong to no stratum.
  __host__ __device__ StratifiedSampler(unsigned segment_size, unsigned sample_spacing, unsigned max_samples)
      : stratum_size_(select_min(select_max(sample_spacing, ceil_div(segment_size, max_samples)), segment_size)),
        sample_count_(segment_size / stratum_size_) {}

  [[nodiscard]] __host__ __device__ unsigned sample_count() const { return sample_count_; }
  [[nodiscard]] __device__ unsigned stratum_size() const { return stratum_size_; }

  // Returns the index within the segment of the key that is sampled from stratum `sample_index`.
  [[nodiscard]] __host__ __device__ unsigned get_key_index(unsigned sample_index) const {
    unsigned hash = (sample_index + 1) * 0x9e3779b1U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    return sample_index * stratum_size_ + static_cast<unsigned>(std::uint64_t{hash} * stratum_size_ >> 32);
  }

 private:
  unsigned stratum_size_;
  unsigned sample_count_;
};

// Selects the bins of one segment per block. An instance must be in shared memory.
template <class Shape, class EncodedKey>
class BinSelector {
  using SampleSort = BlockSort<Shape, EncodedKey, false>;
  static constexpr int kBinsPerThread = kBinCount / Shape::kBlockThreads;
  static constexpr int kCellsPerThread = kMaxCellCount / Shape::kBlockThreads;

 public:
  // Selects bins for `segment` that are expected to hold at most `bin_capacity` keys each. load_sample(i) must return
  // the canonical encoded key of sample i of `sampler`. Stores the completed `segment` and its splitters at
  // `segment_index` of `level`, and zeroes its bin offsets. All threads must call it. It contains barriers.
  template <class LoadSample>
  __device__ void select_bins(const StratifiedSampler& sampler, unsigned bin_capacity, LoadSample load_sample,
                              Segment<EncodedKey> segment, const PartitionLevel<EncodedKey>& level,
                              unsigned segment_index) {
    const typename SampleSort::Tile tile(0, static_cast<int>(sampler.sample_count()), false);
    const auto samples = make_pack<EncodedKey, Shape::kRowsPerThread>([&](int row) {
      return load_sample(static_cast<unsigned>(tile.is_valid(row) ? tile.get_pack_offset(row) : 0));
    });
    store_blocked(level.get_bin_offsets(segment_index), Pack<unsigned, kBinsPerThread>{});
    const KeyBounds<EncodedKey> bounds = find_key_bounds<Shape>(tile, samples);
    histogram_.clear();  // Must follow the barrier above, because load_sample may read the same shared memory.
    __syncthreads();
    // The range is widened so that the keys outside the sample's bounds do not all fall into the first and last bins.
    const auto [min_key, max_key] =
        bounds.widen((bounds.max_key - bounds.min_key) >> select_max(bit_width(sampler.sample_count()) - 4, 0));
    segment.linear_bins = LinearBins<EncodedKey>(min_key, max_key, kPaddingBin);
    tile.for_each_item(
        [&](int row, int /*item*/) { histogram_.count_item(segment.linear_bins.compute_bin(samples[row])); });
    const unsigned max_bin_samples = histogram_.template compute_layout<true>().max_bucket_size;
    // Half of `bin_capacity` is reserved for sampling error. Splitters are not used if the imbalance between bins is
    // within the sampling noise, because they would not reduce it.
    if (max_bin_samples > bin_capacity / 2 / sampler.stratum_size() &&
        max_bin_samples > 2 * sampler.sample_count() / kBinCount + 10) [[unlikely]] {
      sample_sort_.sort_tile(tile, samples, {});
      segment.linear_bins = LinearBins<EncodedKey>(bounds.min_key, bounds.max_key, static_cast<int>(level.cell_count));
      const unsigned splitter_count = select_splitters(
          sampler.sample_count(), select_max(bin_capacity / kSplittersPerBinCapacity / sampler.stratum_size(), 2U));
      segment.search_length = write_splitter_table(splitter_count, segment.linear_bins, level.cell_count,
                                                   level.get_splitter_table(segment_index));
    }
    if (get_thread_index() == 0) level.segments[segment_index] = segment;
  }

 private:
  // Fills the splitters of table_storage_, and returns the number of splitters. The candidates are evenly spaced in the
  // sorted sample. A key that is a candidate more than once yields the splitters key - 1 and key, which give it a bin
  // of its own.
  __device__ unsigned select_splitters(unsigned sample_count, unsigned candidate_spacing) {
    const unsigned candidate_count = select_min(ceil_div(sample_count, candidate_spacing), kMaxSplitters);
    const auto get_candidate = [&](unsigned index) {
      return sample_sort_.get_key(static_cast<int>((index + 1) * sample_count / (candidate_count + 1)));
    };
    Pack<EncodedKey, kBinsPerThread> splitters{};
    const auto selection_flags = make_pack<unsigned, kBinsPerThread>([&](int item) {
      const unsigned index = threadIdx.x * kBinsPerThread + static_cast<unsigned>(item);
      if (index >= candidate_count) return false;
      const EncodedKey key = get_candidate(index);
      const bool is_last_occurrence = index + 1 == candidate_count || get_candidate(index + 1) != key;
      splitters[item] = is_last_occurrence ? key : key - 1;
      return is_last_occurrence || (key > 0 && (index == 0 || get_candidate(index - 1) != key));
    });

    const ScanResult<unsigned> scan = block_exclusive_sum<Shape::kWarpCount>(sum_items(selection_flags));
    auto& table = table_storage_.table;  // It aliases sample_sort_, whose reads precede the barriers of the scan.
    const auto bins = compute_offsets(scan.exclusive_prefix.value, selection_flags);
#pragma unroll
    for (int item = 0; item < kBinsPerThread; ++item) {
      if (selection_flags[item] != 0) table.splitters[bins[item]] = splitters[item];
    }
    for (unsigned bin = scan.aggregate + threadIdx.x; bin < kBinCount; bin += Shape::kBlockThreads) {
      table.splitters[bin] = kMaxEncodedKey<EncodedKey>;
    }
    return scan.aggregate;
  }

  // Writes the splitters and the first bin of each of the `cell_count` `cells` to `output`, and returns the search
  // length.
  __device__ unsigned write_splitter_table(unsigned splitter_count, const LinearBins<EncodedKey>& cells,
                                           unsigned cell_count, SplitterTable<EncodedKey>& output) {
    auto& table = table_storage_.table;
    auto& cell_histogram = table_storage_.cell_histogram;
    const auto get_cell = [&](unsigned bin) { return cells.compute_clamped_bin(table.splitters[bin]); };
    cell_histogram.clear();
    if (get_thread_index() == 0) max_cell_splitters_ = 1;
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < splitter_count; bin += Shape::kBlockThreads) {
      cell_histogram.count_item(get_cell(bin));
    }
    const auto first_bins = cell_histogram.compute_layout().offsets;

    // The search need not reach the last splitter of a cell, unless it bounds a bin of one key. The cell's end then
    // takes its role.
    unsigned cell_splitters = 0;
    for (unsigned bin = threadIdx.x; bin < splitter_count; bin += Shape::kBlockThreads) {
      if (get_cell(bin + 1) == get_cell(bin) || table.is_single_key_bin(bin) || table.is_single_key_bin(bin + 1)) {
        cell_splitters = select_max(cell_splitters, bin + 1 - cell_histogram.get_next_rank(get_cell(bin)));
      }
    }
    cell_splitters = warp_max(cell_splitters);
    if (get_lane_index() == 0) atomicMax(&max_cell_splitters_, cell_splitters);
    __syncthreads();
    unsigned search_length = kMaxSplitters;
    while (search_length / 2 >= select_max(max_cell_splitters_, kMinSearchLength)) search_length /= 2;

    store_blocked(output.splitters, load_blocked<kBinsPerThread>(table.splitters));
    if (threadIdx.x * kCellsPerThread < cell_count) {
      // The limit keeps every search within the array of splitters.
      store_blocked(output.first_bins, make_pack<std::uint16_t, kCellsPerThread>([&](int i) {
                      return select_min(first_bins[i], kBinCount - search_length);
                    }));
    }
    return search_length;
  }

  struct TableStorage {
    SplitterTable<EncodedKey> table;
    BlockPartition<Shape::kBlockThreads, kCellsPerThread> cell_histogram;
  };

  BlockPartition<Shape::kBlockThreads, kBinsPerThread> histogram_;
  union {
    SampleSort sample_sort_;
    TableStorage table_storage_;
  };
  unsigned max_cell_splitters_;
};

}  // namespace prim::detail
