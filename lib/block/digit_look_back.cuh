// Decoupled look-back (Merrill and Garland, 2016) for one pass of a radix sort. Each digit value has its own chain of
// status words, with one word per tile.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/core/radix_key.cuh"
#include "lib/core/status.cuh"

namespace prim::detail {

// The look-back state of one tile in one radix pass. In each block, exactly one thread per `digit` calls the device
// functions, which use no shared memory and no barrier.
class DigitLookBack {
 public:
  static std::size_t get_scratch_bytes(std::size_t tile_count) { return tile_count * kRadix * sizeof(StatusWord); }

  // `status_words` must be zeroed before pass 0 only. Tags increase with `pass_index`, so a word from an earlier pass
  // reads as unpublished.
  __device__ DigitLookBack(StatusWord* status_words, int pass_index, unsigned tile_index)
      : status_words_(status_words),
        aggregate_tag_(2 * static_cast<StatusWord>(pass_index) + 1),
        tile_index_(tile_index) {}

  [[nodiscard]] __device__ unsigned tile_index() const { return tile_index_; }

  // Publishes `key_count`, the number of keys with `digit` in this block's tile.
  __device__ void publish_aggregate(int digit, unsigned key_count) const {
    publish_status(digit, aggregate_tag_, key_count);
  }

  // Publishes `inclusive_prefix`, the output offset just past this block's last key with `digit`.
  __device__ void publish_inclusive_prefix(int digit, std::uint64_t inclusive_prefix) const {
    publish_status(digit, aggregate_tag_ + 1, inclusive_prefix);
  }

  // Returns the inclusive prefix of the preceding tile for `digit`, and spins on any status word that is unpublished.
  // Tile 0 must not call it, and must publish its inclusive prefix directly.
  [[nodiscard]] __device__ std::uint64_t compute_exclusive_prefix(int digit) const {
    std::uint64_t exclusive_prefix = 0;
    for (int tile_index = static_cast<int>(tile_index_) - 1;; --tile_index) {
      StatusWord status = 0;
      while (status >> kCountBits < aggregate_tag_) status = load_relaxed(get_status_word(tile_index, digit));
      exclusive_prefix += status & kCountMask;
      if (status >> kCountBits > aggregate_tag_) return exclusive_prefix;
    }
  }

 private:
  static constexpr int kCountBits = 56;
  static constexpr StatusWord kCountMask = (StatusWord{1} << kCountBits) - 1;

  [[nodiscard]] __device__ StatusWord& get_status_word(int tile_index, int digit) const {
    return (status_words_ + digit)[static_cast<std::size_t>(tile_index) * kRadix];
  }

  __device__ void publish_status(int digit, StatusWord tag, std::uint64_t key_count) const {
    store_relaxed(get_status_word(static_cast<int>(tile_index_), digit), tag << kCountBits | key_count);
  }

  StatusWord* status_words_;
  StatusWord aggregate_tag_;  // The tag of an inclusive prefix is aggregate_tag_ + 1.
  unsigned tile_index_;
};

}  // namespace prim::detail
