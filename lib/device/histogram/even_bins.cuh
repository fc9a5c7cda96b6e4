// Maps samples to bins of equal width, for a histogram.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/utility>
#include <limits>
#include <string>
#include <type_traits>

#include "lib/core/arithmetic.cuh"
#include "lib/core/error.h"

namespace prim {
namespace detail {

inline constexpr int kNoBin = -1;

// Divides [lower, upper) into `bin_count` bins of equal width, in double precision.
class FloatingPointBins {
 public:
  // `range` is upper - lower. Throws Error if it is not positive and finite, or if the bins are too narrow.
  FloatingPointBins(double lower, double upper, double range, int bin_count)
      : lower_(lower), upper_(upper), scale_(bin_count / range), max_bin_(bin_count - 1) {
    if (!(range > 0) || !std::isfinite(range) || !std::isfinite(scale_)) {
      throw Error(cudaErrorInvalidValue,
                  "even_bins requires lower < upper, with a finite upper - lower and bin_count / (upper - lower), but "
                  "lower is " +
                      std::to_string(lower) + " and upper is " + std::to_string(upper));
    }
    // Rounding the scale up puts a sample that equals the lower edge of a bin in that bin.
    if (std::fma(scale_, range, -bin_count) < 0) scale_ = std::nextafter(scale_, std::numeric_limits<double>::max());
  }

  __host__ __device__ int operator()(double sample) const {
    const bool is_in_range = sample >= lower_ && sample < upper_;
    const double position = (sample - lower_) * scale_;
    // Selecting the operand avoids both a branch and the conversion of an out-of-range value.
    return select_min(static_cast<int>(is_in_range ? position : kNoBin), max_bin_);
  }

 private:
  double lower_;
  double upper_;
  double scale_;
  int max_bin_;
};

// Divides [lower, upper) into `bin_count` bins of equal width. The bin of an integer is exactly
// floor((sample - lower) * bin_count / (upper - lower)), computed without a division: the scale is a fixed-point number
// that is rounded up, and whose error times (upper - lower)^2 is at most 1.
template <class Lower, class Upper>
class IntegerBins {
 public:
  // Throws Error unless 0 < upper - lower < 2^64.
  IntegerBins(Lower lower, Upper upper, int bin_count)
      : floating_point_bins_(static_cast<double>(lower), static_cast<double>(upper),
                             static_cast<double>(__int128_t{upper} - lower), bin_count),
        lower_(lower),
        upper_(upper),
        has_bins_(bin_count > 0) {
    const auto range = static_cast<__uint128_t>(__int128_t{upper} - lower);
    if (range >> 64 != 0) {
      throw Error(cudaErrorInvalidValue, "even_bins requires upper - lower < 2^64, but lower is " +
                                             std::to_string(lower) + " and upper is " + std::to_string(upper));
    }
    const __uint128_t dividend = static_cast<__uint128_t>(bin_count) << 64;
    scale_integer_ = static_cast<unsigned>(dividend / range >> 64);
    scale_fraction_high_ = static_cast<std::uint64_t>(dividend / range) + (kHas32BitRange ? 1 : 0);
    scale_fraction_low_ = static_cast<std::uint64_t>((dividend % range << 64) / range) + 1;
  }

  template <class Sample>
    requires std::is_constructible_v<double, Sample>
  __host__ __device__ int operator()(Sample sample) const {
    if constexpr (std::is_integral_v<Sample>) {
      const bool has_bin =
          has_bins_ && cuda::std::cmp_less_equal(lower_, +sample) && cuda::std::cmp_less(+sample, upper_);
      // The difference of two values of one type fits in its unsigned type, and a 32-bit offset is cheaper to scale.
      using Offset =
          std::make_unsigned_t<std::conditional_t<std::is_same_v<decltype(+sample), Lower>, Lower, long long>>;
      const int bin = scale_offset(static_cast<Offset>(+sample) - static_cast<Offset>(lower_));
      return has_bin ? bin : kNoBin;
    } else {
      return floating_point_bins_(static_cast<double>(sample));
    }
  }

 private:
  // If true, the scale needs only 64 fraction bits, and `scale_fraction_low_` is unused.
  static constexpr bool kHas32BitRange = std::is_same_v<Lower, Upper> && sizeof(Lower) <= 4;

  // Returns floor(offset * scale), if `offset` is less than upper - lower.
  [[nodiscard]] __host__ __device__ int scale_offset(std::uint64_t offset) const {
    const auto low_word = static_cast<std::uint32_t>(offset);
    const unsigned integer_product = low_word * scale_integer_;
    if constexpr (kHas32BitRange) {
      const std::uint64_t carry = low_word * (scale_fraction_high_ & 0xffffffff) >> 32;
      return static_cast<int>(integer_product + ((low_word * (scale_fraction_high_ >> 32) + carry) >> 32));
    } else {
      const __uint128_t carry = __uint128_t{offset} * scale_fraction_low_ >> 64;
      return static_cast<int>(integer_product + ((__uint128_t{offset} * scale_fraction_high_ + carry) >> 64));
    }
  }

  FloatingPointBins floating_point_bins_;
  Lower lower_;
  Upper upper_;
  bool has_bins_;
  unsigned scale_integer_;
  std::uint64_t scale_fraction_high_;
  std::uint64_t scale_fraction_low_;
};

}  // namespace detail

// Returns a function that maps a sample to its index among `bin_count` bins of equal width that cover [lower, upper),
// or to -1 if the sample is NaN or outside that range. The result is exact if the sample and both bounds are integers,
// and is otherwise computed in double precision. Throws Error unless lower < upper and `bin_count` fits in an int.
template <class Lower, class Upper>
auto even_bins(Lower lower, Upper upper, std::size_t bin_count) {
  if (bin_count > std::numeric_limits<int>::max()) {
    throw Error(cudaErrorInvalidValue, "even_bins: bin_count " + std::to_string(bin_count) +
                                           " exceeds the maximum of " +
                                           std::to_string(std::numeric_limits<int>::max()));
  }
  if constexpr (std::is_integral_v<Lower> && std::is_integral_v<Upper>) {
    return detail::IntegerBins(+lower, +upper, static_cast<int>(bin_count));
  } else {
    return detail::FloatingPointBins(static_cast<double>(lower), static_cast<double>(upper),
                                     static_cast<double>(upper) - static_cast<double>(lower),
                                     static_cast<int>(bin_count));
  }
}

}  // namespace prim
