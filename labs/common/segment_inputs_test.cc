#include "labs/common/segment_inputs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace problems {
namespace {

constexpr std::size_t kSegmentedSize = 1'000'003;

std::vector<int> generate_segment_lengths(std::string_view input) {
  const bench::Input<int> offsets = Segments({.input = input, .size = kSegmentedSize}).make_offsets_argument();
  const bench::Random random(0, "");
  std::vector<int> lengths(offsets.count - 1);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    lengths[i] = offsets.distribution(random, i + 1) - offsets.distribution(random, i);
  }
  return lengths;
}

TEST(SegmentInputs, SegmentsCoverTheArray) {
  for (const std::string_view input : kSegmentInputs) {
    const std::vector<int> lengths = generate_segment_lengths(input);
    EXPECT_EQ(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}), kSegmentedSize) << input;
    EXPECT_GE(std::ranges::min(lengths), std::ranges::contains(kRunInputs, input) ? 1 : 0) << input;
  }
}

TEST(SegmentInputs, LengthsHaveTheNamedMean) {
  for (const auto& [input, mean_length] : {std::pair("mean-4", 4), {"uniform", 32}, {"mean-1000", 1000}}) {
    const std::vector<int> lengths = generate_segment_lengths(input);
    EXPECT_NEAR(double{kSegmentedSize} / static_cast<double>(lengths.size()), mean_length, 0.1 * mean_length);
    EXPECT_LT(std::ranges::max(lengths), 2 * mean_length);
  }
}

TEST(SegmentInputs, SkewedLengthsHaveTheDocumentedFrequencies) {
  const auto compute_frequency = [](std::string_view input, int length) {
    const std::vector<int> lengths = generate_segment_lengths(input);
    return static_cast<double>(std::ranges::count(lengths, length)) / static_cast<double>(lengths.size());
  };
  EXPECT_NEAR(compute_frequency("mostly-empty", 0), 15.0 / 16, 0.01);
  EXPECT_NEAR(compute_frequency("power-law", 1), 1.0 / 2, 0.02);
  EXPECT_NEAR(compute_frequency("power-law", 2), 1.0 / 6, 0.02);
  EXPECT_EQ(compute_frequency("one-segment", kSegmentedSize), 1);
}

TEST(SegmentInputs, KeysHaveOneRunForEachSegment) {
  const Segments segments({.input = "mean-4", .size = 1000});
  const bench::Distribution<unsigned> get_key = segments.make_run_keys();
  const bench::Random random(0, "");
  std::size_t run_count = 1;
  for (std::size_t i = 1; i < 1000; ++i) run_count += get_key(random, i) != get_key(random, i - 1) ? 1U : 0U;
  EXPECT_EQ(run_count, segments.count());
}

}  // namespace
}  // namespace problems
