#pragma once

#include <cstdint>

#include "lib/core/arithmetic.cuh"
#include "lib/core/radix_key.cuh"

namespace prim::detail {

// Divides [min_key, max_key] into at most `max_bins` bins of approximately equal width. Computing a key's bin costs one
// multiplication.
template <class EncodedKey>
class LinearBins {
 public:
  LinearBins() = default;

  __device__ LinearBins(EncodedKey min_key, EncodedKey max_key, int max_bins) : min_key_(min_key), max_key_(max_key) {
    const int range_bits = bit_width((max_key - min_key) | 1);
    shift_ = kKeyBits - range_bits;
    // The factor is below 2^32 by more than the error of __fdividef, so the bin of `max_key` is less than `max_bins`.
    const float max_scale =
        __fdividef(static_cast<float>(max_bins) * 0x1.ffffp31F, static_cast<float>(normalize_key(max_key)));
    // A scale of 2^range_bits already gives one bin per key value.
    scale_ = static_cast<unsigned>(select_min(max_scale, static_cast<float>(1U << select_min(range_bits, 31))));
  }

  // Returns the bit width of max_key - min_key, or 1 if that is 0.
  [[nodiscard]] __device__ int get_range_bits() const { return kKeyBits - shift_; }

  [[nodiscard]] __device__ bool has_unit_bin_width() const {
    return get_range_bits() < 31 && scale_ == 1U << get_range_bits();
  }

  // Returns the bin index of `key`, which must be in [min_key, max_key].
  [[nodiscard]] __device__ unsigned compute_bin(EncodedKey key) const { return __umulhi(normalize_key(key), scale_); }

  // Returns the position of `key` within its bin, as a 32-bit fixed-point fraction of the bin's width.
  [[nodiscard]] __device__ unsigned compute_bin_fraction(EncodedKey key) const { return normalize_key(key) * scale_; }

  // Returns the bin index of `key` after clamping it to [min_key, max_key].
  [[nodiscard]] __device__ unsigned compute_clamped_bin(EncodedKey key) const {
    if constexpr (kKeyBits == 32) return compute_bin(select_min(select_max(key, min_key_), max_key_));
    // Selecting between 32-bit bin indices needs half as many registers as selecting between 64-bit keys.
    const unsigned bin = key > max_key_ ? compute_bin(max_key_) : compute_bin(key);
    return key < min_key_ ? 0 : bin;
  }

 private:
  static constexpr int kKeyBits = 8 * sizeof(EncodedKey);

  // Returns (key - min_key) / 2^range_bits as a 32-bit fixed-point fraction.
  [[nodiscard]] __device__ std::uint32_t normalize_key(EncodedKey key) const {
    return static_cast<std::uint32_t>((key - min_key_) << shift_ >> (kKeyBits - 32));
  }

  EncodedKey min_key_;
  EncodedKey max_key_;
  int shift_;
  unsigned scale_;
};

}  // namespace prim::detail
