// Key distributions and assertions for the tests of the sorts.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "lib/core/radix_key.cuh"
#include "lib/device/sort/buffers.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {

template <class Key>
bool is_less(Key left, Key right) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (std::isnan(left) || std::isnan(right)) return !std::isnan(left);
  }
  return left < right;
}

// The total order of a keys-only sort. Keys that is_less treats as equal are ordered by sign bit, then by magnitude.
template <class Key>
bool is_less_in_total_order(Key left, Key right) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (!is_less(left, right) && !is_less(right, left)) {
      const auto left_bits = std::bit_cast<detail::KeyBits<Key>>(left);
      const auto right_bits = std::bit_cast<detail::KeyBits<Key>>(right);
      if (std::signbit(left) != std::signbit(right)) return std::signbit(left) != std::isnan(left);
      return std::signbit(left) ? right_bits < left_bits : left_bits < right_bits;
    }
  }
  return is_less(left, right);
}

template <class T>
std::vector<T> gather_values(const std::vector<T>& values, const std::vector<unsigned>& source_indices) {
  std::vector<T> gathered_values;
  gathered_values.reserve(source_indices.size());
  for (const unsigned source_index : source_indices) gathered_values.push_back(values[source_index]);
  return gathered_values;
}

// Calls run_sort(device_keys, device_values, order) on `keys`, random values and a random order, and expects the same
// result as std::stable_sort on each segment of `offsets`.
template <class Value, class Key, class RunSort>
void expect_stable_sort(Trial& trial, const std::vector<Key>& keys, const std::vector<unsigned>& offsets,
                        RunSort run_sort) {
  const Order order = trial.random_engine() % 2 == 0 ? Order::kAscending : Order::kDescending;
  const auto values = trial.generate_arbitrary_values<Value>();
  const DeviceArray<Key> device_keys(keys, trial.generate_offset());
  const DeviceArray<Value> device_values(values, trial.generate_offset());
  run_sort(device_keys.data(), device_values.data(), order);

  const auto comparator = detail::kHasValues<Value> ? is_less<Key> : is_less_in_total_order<Key>;
  std::vector<unsigned> source_indices(keys.size());
  std::iota(source_indices.begin(), source_indices.end(), 0U);
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    std::stable_sort(source_indices.data() + offsets[segment], source_indices.data() + offsets[segment + 1],
                     [&](unsigned i, unsigned j) {
                       return order == Order::kAscending ? comparator(keys[i], keys[j]) : comparator(keys[j], keys[i]);
                     });
  }
  EXPECT_TRUE(is_bitwise_equal(device_keys.read_elements(), gather_values(keys, source_indices)));
  if constexpr (detail::kHasValues<Value>) {
    EXPECT_TRUE(is_bitwise_equal(device_values.read_elements(), gather_values(values, source_indices)));
  }
}

// As above, with all `keys` in one segment.
template <class Value, class Key, class RunSort>
void expect_stable_sort(Trial& trial, const std::vector<Key>& keys, RunSort run_sort) {
  expect_stable_sort<Value>(trial, keys, {0, static_cast<unsigned>(keys.size())}, run_sort);
}

enum class KeyDistribution : std::uint8_t {
  kUniform,
  kAscending,
  kAllEqual,
  kHalfEqual,
  kZipf,
  kLowBits,
  kClustered,
  kSpecialValues
};

// These distributions cover linear bins, splitters, warp-aggregated atomics, split buckets and both paths of BlockSort.
inline constexpr std::array kKeyDistributions{KeyDistribution::kUniform,   KeyDistribution::kAscending,
                                              KeyDistribution::kAllEqual,  KeyDistribution::kHalfEqual,
                                              KeyDistribution::kZipf,      KeyDistribution::kLowBits,
                                              KeyDistribution::kClustered, KeyDistribution::kSpecialValues};

template <class Key>
std::vector<Key> generate_keys(Trial& trial, KeyDistribution distribution) {
  using Limits = std::numeric_limits<Key>;
  const auto random_keys = trial.generate_arbitrary_values<Key>();
  const auto make_key = [](std::uint64_t bits) { return std::bit_cast<Key>(static_cast<detail::KeyBits<Key>>(bits)); };
  const std::array<Key, 8> special_values{Limits::lowest(), Limits::max(), Limits::infinity(),     Limits::quiet_NaN(),
                                          make_key(~0ULL),  make_key(0),   static_cast<Key>(-0.0), make_key(1)};
  const std::uint64_t low_bits_mask = (2U << trial.random_engine() % 16) - 1;
  std::size_t next_index = 0;
  auto keys = trial.generate_values<Key>([&] {
    const std::size_t i = next_index++;
    switch (distribution) {
      case KeyDistribution::kAllEqual:
        return random_keys[0];
      case KeyDistribution::kHalfEqual:
        return random_keys[trial.random_engine() % 2 * i];
      case KeyDistribution::kZipf:
        return random_keys[trial.random_engine() % trial.n >> trial.random_engine() % std::bit_width(trial.n)];
      case KeyDistribution::kLowBits:
        return make_key(trial.random_engine() & low_bits_mask);
      case KeyDistribution::kClustered:
        return make_key(std::bit_cast<detail::KeyBits<Key>>(random_keys[i / 7]) ^ trial.random_engine() % 4);
      case KeyDistribution::kSpecialValues:
        return i % 3 == 0 ? random_keys[i] : special_values[trial.random_engine() % special_values.size()];
      default:
        return random_keys[i];
    }
  });
  if (distribution == KeyDistribution::kAscending) std::sort(keys.begin(), keys.end(), is_less<Key>);
  return keys;
}

}  // namespace prim::testing
