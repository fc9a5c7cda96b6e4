// Distributions of segment lengths, for the problems on segments and on runs of equal keys. docs/method.md lists them.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "bench/harness/problem.h"
#include "reference/tolerance.h"

namespace problems {

// Offsets have the type int.
inline constexpr std::size_t kMaxSegmentedSize = INT_MAX;

// The mean segment length of the input "uniform".
inline constexpr std::size_t kDefaultMeanLength = 32;

// The additional inputs of the problems on segments, and of those on runs, which cannot be empty.
inline const std::vector<std::string_view> kSegmentInputs{"mostly-empty",  "mean-4",    "mean-1000",  "mean-100000",
                                                          "mean-16000000", "power-law", "one-segment"};
inline const std::vector<std::string_view> kRunInputs{"power-law",   "mean-4",        "mean-1000",
                                                      "mean-100000", "mean-16000000", "one-segment"};

// A solution may process a long segment in one thread, so `check` tests smaller sizes than usual.
inline const bench::Exercise kSegmentExercise{
    .inputs = {"power-law"}, .largest_size = 1'200'007, .largest_checked_size = 20'011, .large_input = "power-law"};

// Returns a distribution of segment lengths that is uniform from 1 to 2 * `mean_length` - 1.
inline bench::Distribution<std::size_t> make_uniform_lengths(std::size_t mean_length) {
  return bench::between<std::size_t>(1, 2 * static_cast<long long>(mean_length) - 1);
}

// Returns the distribution of segment lengths that is named `input_name`. Any other name gives the default lengths.
inline bench::Distribution<std::size_t> make_length_distribution(std::string_view input_name) {
  if (input_name == "one-segment") return [](const bench::Random& /*random*/, std::size_t /*i*/) { return SIZE_MAX; };
  if (input_name == "power-law") {
    // The probability of a length of at least L is 1 / L.
    return [](const bench::Random& random, std::size_t i) { return UINT64_MAX / (random.bits(i) | 1); };
  }
  if (input_name == "mostly-empty") {
    return [get_length = make_uniform_lengths(128)](const bench::Random& random, std::size_t i) {
      return random.bits(~i) % 16 == 0 ? get_length(random, i) : 0;
    };
  }
  const std::map<std::string_view, std::size_t> mean_lengths{
      {"mean-4", 4}, {"mean-1000", 1000}, {"mean-100000", 100'000}, {"mean-16000000", 16'000'000}};
  return make_uniform_lengths(mean_lengths.contains(input_name) ? mean_lengths.at(input_name) : kDefaultMeanLength);
}

// A division of spec.size elements into segments, with the lengths that spec.input names. The last segment that has
// elements is truncated.
class Segments {
 public:
  explicit Segments(const bench::CaseSpec& spec) : offsets_(std::make_shared<std::vector<int>>(make_offsets(spec))) {}

  [[nodiscard]] std::size_t count() const { return offsets_->size() - 1; }

  // Declares the input array "offsets". Segment s has the elements from offsets[s] up to offsets[s + 1].
  [[nodiscard]] bench::Input<int> make_offsets_argument() const {
    return {"offsets", offsets_->size(),
            [offsets = offsets_](const bench::Random& /*random*/, std::size_t i) { return (*offsets)[i]; }};
  }

  // Returns a distribution with one run of equal keys for each segment, none of which may be empty. A key recurs in
  // later runs, which detects a solution that groups the elements by key.
  [[nodiscard]] bench::Distribution<unsigned> make_run_keys() const {
    return [offsets = offsets_](const bench::Random& /*random*/, std::size_t i) {
      constexpr unsigned kDistinctKeyCount = 5;
      const auto segment_end = std::ranges::upper_bound(*offsets, static_cast<int>(i));
      return static_cast<unsigned>(segment_end - offsets->begin()) % kDistinctKeyCount;
    };
  }

 private:
  static std::vector<int> make_offsets(const bench::CaseSpec& spec) {
    // The harness replaces the example's offsets, and creates an oversized case only to reject it.
    if (spec.example != nullptr && spec.example->given.contains("offsets")) {
      return std::vector<int>(spec.example->given.at("offsets").size());
    }
    if (spec.size > kMaxSegmentedSize) return {0};

    const bench::Random random(spec.seed, "offsets");
    const auto get_length = make_length_distribution(spec.input);
    std::vector<int> offsets{0};
    for (std::size_t offset = 0;;) {
      const std::size_t length = get_length(random, offsets.size());
      if (offset == spec.size && length > 0) return offsets;  // The last segments can be empty too.
      offset += std::min(length, spec.size - offset);
      offsets.push_back(static_cast<int>(offset));
    }
  }

  std::shared_ptr<const std::vector<int>> offsets_;
};

// Returns the distribution of the terms of the segments' sums. Unless spec.input is "uniform", their sums are exact,
// because a tolerance for the longest segment would accept a wrong sum of a short one.
inline bench::Distribution<float> make_segment_terms(const bench::CaseSpec& spec) {
  return bench::terms<float>(spec.size, spec.input != bench::kDefaultInput);
}

// Returns the tolerance of a segment's sum, for terms of at most `max_magnitude` that derive from make_segment_terms().
inline reference::Tolerance make_segment_tolerance(const bench::CaseSpec& spec, double max_magnitude) {
  if (spec.input != bench::kDefaultInput) return bench::kExact;
  return reference::sum_tolerance<float>(2 * kDefaultMeanLength - 1, max_magnitude);
}

}  // namespace problems
