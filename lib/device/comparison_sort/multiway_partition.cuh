// Divides a stable merge of up to 16 sorted runs into tiles of equal size. It generalizes merge path, and is known as
// multisequence selection.
#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/core/invoke.cuh"
#include "lib/core/launch.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

inline constexpr int kMaxMergeFanIn = 16;
inline constexpr int kMultiwayPartitionBlockThreads = 128;

// One pass of a multiway merge sort over `n` items. It merges each group of `fan_in` consecutive runs of `run_size`
// items. A group has `tiles_per_group` output tiles of `tile_size` items, and one boundary more than it has tiles. The
// last run, group and tile of a group may be smaller.
struct MultiwayMergePass {
  std::size_t n;
  std::size_t run_size;
  int fan_in;  // A power of two, from 2 to kMaxMergeFanIn.
  unsigned tile_size;
  unsigned tiles_per_group;

  MultiwayMergePass(std::size_t item_count, std::size_t items_per_run, int runs_per_group, unsigned items_per_tile)
      : n(item_count),
        run_size(items_per_run),
        fan_in(runs_per_group),
        tile_size(items_per_tile),
        tiles_per_group(static_cast<unsigned>(ceil_div(get_group_size(), std::size_t{tile_size}))) {}

  [[nodiscard]] __host__ __device__ std::size_t get_group_size() const {
    return run_size * static_cast<std::size_t>(fan_in);
  }

  [[nodiscard]] std::size_t get_tile_count() const {
    return n / get_group_size() * tiles_per_group + ceil_div(n % get_group_size(), std::size_t{tile_size});
  }

  // Returns the size of the table of splits, which holds one index for each boundary and each run of its group.
  [[nodiscard]] std::size_t get_split_count() const {
    return (get_tile_count() + ceil_div(n, get_group_size())) * static_cast<std::size_t>(fan_in);
  }
};

// Selects the `rank` first outputs of the stable merge of `run_count` sorted runs. Each lane of a team of `run_count`
// consecutive lanes holds one run, and all 32 lanes must call each function together.
//
// For a stride s, every s-th key of a run is a sample, and the samples that precede a threshold are selected. Halving s
// classifies the new samples, and then moves the threshold over a few samples towards `rank`. At s = 1 every key is a
// sample, and the selection is exact. The number of moves depends only on counts, so an inconsistent comparator still
// selects `rank` keys.
//
// Each run is sampled at a different phase, as if it began with some keys that are always selected. Otherwise the
// samples of similarly distributed runs would cluster, and a stride would need O(run_count) moves instead of
// O(sqrt(run_count)).
template <class Key, class Compare>
class MultisequenceSelection {
 public:
  __device__ MultisequenceSelection(const Key* run, long long run_size, int run_count, const Compare& less)
      : run_(run),
        run_size_(run_size),
        run_count_(run_count),
        first_lane_(get_lane_index() & -run_count),
        less_(less) {}

  // Returns how many keys of the calling lane's run are selected. `rank` must be less than 4 << `max_stride_bits`.
  __device__ long long select_prefix(long long rank, int max_stride_bits) {
    // The phases divide the first stride almost evenly, and the irregular low bits spread them over each smaller one.
    constexpr unsigned long long kPhaseFraction = 0xe3779b97f4a7c159;
    const auto phase_step = static_cast<long long>(kPhaseFraction >> (64 - max_stride_bits) >> (__ffs(run_count_) - 1));
    prefix_size_ = -phase_step * (get_lane_index() - first_lane_);
    missing_count_ = rank + phase_step * (run_count_ * (run_count_ - 1) / 2);
#pragma unroll 1
    for (int stride_bits = max_stride_bits; stride_bits >= 0; --stride_bits) {
      const long long stride = 1LL << stride_bits;
      select_new_samples(stride);
      // In each run, the threshold is on average half a stride after the last selected sample.
      const long long estimated_error = missing_count_ - (stride - 1) * (run_count_ / 2);
      move_threshold(static_cast<int>((estimated_error + stride / 2) >> stride_bits), stride);
    }
    return prefix_size_;
  }

 private:
  static constexpr int kNoLane = -1;

  struct Sample {
    Key key;
    int lane;  // kNoLane if the sample does not exist.
  };

  [[nodiscard]] __device__ bool is_less(const Key& left, const Key& right) const {
    return static_cast<bool>(detail::invoke_on_device(less_, left, right));
  }

  // Returns the last of the first `key_count` keys of the run, if `is_needed` and there is one.
  [[nodiscard]] __device__ Sample load_sample(long long key_count, bool is_needed) const {
    const bool exists = is_needed && static_cast<std::size_t>(key_count - 1) < static_cast<std::size_t>(run_size_);
    Sample sample{Key{}, exists ? get_lane_index() : kNoLane};
    if (exists) sample.key = run_[key_count - 1];
    return sample;
  }

  // Returns the team's last `sample` in the stable order if `is_last`, and otherwise its first.
  [[nodiscard]] __device__ Sample find_extreme_sample(Sample sample, bool is_last) const {
#pragma unroll
    for (int lane_offset = 1; lane_offset < kMaxMergeFanIn; lane_offset *= 2) {
      if (lane_offset == run_count_) break;
      const Sample right = shuffle_down(sample, lane_offset);
      bool selects_right = sample.lane == kNoLane;
      if ((sample.lane | right.lane) >= 0) selects_right = is_less(right.key, sample.key) != is_last;
      sample = selects_right ? right : sample;
    }
    return shuffle_from_lane(sample, first_lane_);
  }

  __device__ void select_new_samples(long long stride) {
    const Sample next = load_sample(prefix_size_ + stride, threshold_.lane != kNoLane);
    bool is_selected = prefix_size_ + stride <= 0;
    if (next.lane != kNoLane) {
      is_selected =
          next.lane < threshold_.lane ? !is_less(threshold_.key, next.key) : is_less(next.key, threshold_.key);
    }
    if (is_selected) prefix_size_ += stride;
    missing_count_ -=
        stride * __popc(__ballot_sync(kFullWarpMask, is_selected) >> first_lane_ << (kWarpSize - run_count_));
  }

  // Selects the next `sample_count` samples, or deselects the last -`sample_count`, as far as they exist.
  __device__ void move_threshold(int sample_count, long long stride) {
    const bool is_backward = sample_count < 0;
    const long long step = is_backward ? -stride : stride;
    const long long sample_offset = is_backward ? 0 : stride;
    for (int remaining_count = abs(sample_count); __any_sync(kFullWarpMask, remaining_count > 0); --remaining_count) {
      const Sample sample =
          find_extreme_sample(load_sample(prefix_size_ + sample_offset, remaining_count > 0), is_backward);
      if (sample.lane == get_lane_index()) prefix_size_ += step;
      if (sample.lane != kNoLane) {
        missing_count_ -= step;
        threshold_ = {sample.key, sample.lane + (is_backward ? 1 : 0)};
      }
    }
  }

  const Key* run_;
  long long run_size_;
  int run_count_;
  int first_lane_;
  const Compare& less_;
  // A new sample with an equivalent key is selected only if its lane is lower. Without a threshold, none is selected.
  Sample threshold_{Key{}, kNoLane};
  long long prefix_size_ = 0;    // The number of selected keys of this lane's run, or minus the rest of its phase.
  long long missing_count_ = 0;  // `rank` minus the sum of prefix_size_ over the team.
};

// Sets splits[b * pass.fan_in + r] to the index in `keys` of the first key of run r that follows boundary b of `pass`.
// Each thread computes one of the `split_count` entries.
template <class Key, class Compare>
__global__ void __launch_bounds__(kMultiwayPartitionBlockThreads)
    partition_runs_kernel(const Key* keys, std::size_t* splits, std::size_t split_count, MultiwayMergePass pass,
                          Compare less) {
  const std::size_t split_index = std::size_t{blockIdx.x} * kMultiwayPartitionBlockThreads + threadIdx.x;
  const auto boundary = static_cast<unsigned>(split_index >> (__ffs(pass.fan_in) - 1));
  const std::size_t run_index = threadIdx.x & static_cast<unsigned>(pass.fan_in - 1);
  const std::size_t group_offset = select_min(boundary / (pass.tiles_per_group + 1) * pass.get_group_size(), pass.n);
  const std::size_t run_offset = select_min(group_offset + run_index * pass.run_size, pass.n);
  const std::size_t rank = select_min(std::size_t{boundary % (pass.tiles_per_group + 1)} * pass.tile_size,
                                      pass.get_group_size(), pass.n - group_offset);
  wait_for_prerequisite_grid();
  MultisequenceSelection<Key, Compare> selection(
      keys + run_offset, static_cast<long long>(select_min(pass.run_size, pass.n - run_offset)), pass.fan_in, less);
  const long long prefix_size = selection.select_prefix(static_cast<long long>(rank),
                                                        62 - __clzll(static_cast<long long>(pass.get_group_size())));
  if (split_index < split_count) splits[split_index] = run_offset + static_cast<std::size_t>(prefix_size);
}

}  // namespace prim::detail
