// Generates the segments and runs for the tests of the segmented and keyed primitives.
#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include "lib/testing/testing.cuh"

namespace prim::testing {

// Returns the offsets of segments that cover `trial.n` elements. Each segment has a random length up to `max_length`,
// which is scaled down by a random power of two, so that short and empty segments occur among the long ones.
inline std::vector<unsigned> generate_skewed_offsets(Trial& trial, std::size_t max_length) {
  std::vector<unsigned> offsets{0};
  while (offsets.back() < trial.n) {
    const std::size_t shift = trial.random_engine() % 4 * 3;
    const std::size_t length = trial.random_engine() % (max_length + 1) >> shift;
    offsets.push_back(static_cast<unsigned>(std::min(offsets.back() + length, trial.n)));
  }
  return offsets;
}

// Returns the index of the segment of each element, as a Key.
template <class Key>
std::vector<Key> expand_offsets(const std::vector<unsigned>& offsets) {
  std::vector<Key> keys;
  for (std::size_t segment = 1; segment < offsets.size(); ++segment)
    keys.resize(offsets[segment], static_cast<Key>(segment));
  return keys;
}

// Calls property(trial, offsets) for sizes from 0 to several tiles, each with short, medium and long segments.
template <class Property>
void for_each_segmentation(Property property) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  for (const std::size_t n : {0UL, 1UL, 33UL, 1025UL, 5120UL, 7169UL, 14'336UL, 40'000 - random_engine() % 5000}) {
    for (const std::size_t max_length : {8UL, 600UL, 40'000UL}) {
      SCOPED_TRACE(::testing::Message() << "n = " << n << ", max_length = " << max_length);
      Trial trial{n, std::mt19937_64(random_engine())};
      property(trial, generate_skewed_offsets(trial, max_length));
    }
  }
}

}  // namespace prim::testing
