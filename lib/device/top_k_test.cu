#include <numeric>
#include <span>

#include "lib/device/top_k.cuh"
#include "lib/testing/sorting.cuh"

namespace prim::testing {
namespace {

// Calls run_top_k(keys, out_keys, out_indices, order) with a random order, and expects the first `k` keys of a stable
// sort. If HasIndices, it also expects their indices.
template <class Key, bool HasIndices, class RunTopK>
void expect_sorted_prefix(Trial& trial, KeyDistribution distribution, std::size_t k, RunTopK run_top_k) {
  SCOPED_TRACE(::testing::Message() << "n = " << trial.n << ", k = " << k << ", distribution "
                                    << static_cast<int>(distribution));
  const Order order = trial.random_engine() % 2 == 0 ? Order::kAscending : Order::kDescending;
  const auto keys = generate_keys<Key>(trial, distribution);
  const DeviceArray<Key> out_keys(k, trial.generate_offset());
  const DeviceArray<unsigned> out_indices(k, trial.generate_offset());
  run_top_k(DeviceArray(keys, trial.generate_offset()).data(), out_keys.data(), out_indices.data(), order);

  const auto less = HasIndices ? is_less<Key> : is_less_in_total_order<Key>;
  std::vector<unsigned> indices(trial.n);
  std::iota(indices.begin(), indices.end(), 0U);
  std::stable_sort(indices.begin(), indices.end(), [&](unsigned i, unsigned j) {
    return order == Order::kAscending ? less(keys[i], keys[j]) : less(keys[j], keys[i]);
  });
  indices.resize(k);
  EXPECT_TRUE(is_bitwise_equal(out_keys.read_elements(), gather_values(keys, indices)));
  if constexpr (HasIndices) {
    EXPECT_TRUE(is_bitwise_equal(out_indices.read_elements(), indices));
  }
}

// Calls property(trial, distribution) for each key distribution, with a random size in (`max_size` / 2, `max_size`].
template <class Property>
void for_each_top_k_input(std::size_t max_size, Property property) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)) + max_size);
  for (const KeyDistribution distribution : kKeyDistributions) {
    Trial trial{max_size - random_engine() % (max_size / 2), std::mt19937_64(random_engine())};
    property(trial, distribution);
  }
}

TEST(TopK, MatchesAStableSortWithTheReportedScratchSize) {
  const auto expect_pairs = [](Trial& trial, KeyDistribution distribution, std::size_t k) {
    expect_sorted_prefix<double, true>(
        trial, distribution, k, [&](double* keys, double* out, unsigned* indices, Order order) {
          const std::size_t bytes = top_k_scratch_bytes<double, unsigned>(trial.n, k);
          const DeviceArray<std::byte> scratch(bytes);
          top_k_pairs(keys, counting(0U), out, indices, trial.n, k, order, {nullptr, {scratch.data(), bytes}});
        });
  };
  for (const std::size_t n : {0U, 1U, 9U, 8'193U, 24'577U}) {
    Trial trial{n, std::mt19937_64(n)};
    for (const std::size_t k : {std::size_t{0}, std::min<std::size_t>(n, 1), n})
      expect_pairs(trial, KeyDistribution::kSpecialValues, k);
  }
  for_each_top_k_input(50'000, [&](Trial& trial, KeyDistribution distribution) {
    expect_pairs(trial, distribution, 1 + trial.random_engine() % trial.n / 2);
  });
}

// Forces each chunk size, on a device with three SMs whose shared memory is too small to cache most inputs.
template <class Key, bool HasIndices>
void expect_sorted_prefix_with_chunks() {
  using namespace detail;
  int chunk_bits = kMinChunkBits;
  for_each_top_k_input(60'000, [&](Trial& trial, KeyDistribution distribution) {
    const std::size_t chunk_count = ceil_div(trial.n, std::size_t{1} << chunk_bits);
    const std::size_t k = chunk_bits % 3 == 0 ? chunk_count : 1 + trial.random_engine() % chunk_count;
    expect_sorted_prefix<Key, HasIndices>(
        trial, distribution, k, [&](Key* keys, Key* out, unsigned* indices, Order order) {
          DeviceProperties device = query_current_device();
          device.sm_count = 3;
          device.block_shared_bytes = std::min<std::size_t>(device.block_shared_bytes, 99 << 10);
          if constexpr (HasIndices) {
            launch_top_k(make_view(keys), counting(0U), make_view(out), make_view(indices), trial.n, k, order,
                         chunk_bits, {}, device);
          } else {
            launch_top_k(make_view(keys), constant(NoValue{}), make_view(out), discard(), trial.n, k, order, chunk_bits,
                         {}, device);
          }
        });
    chunk_bits = chunk_bits < kMaxChunkBits ? chunk_bits + 1 : kMinChunkBits;
  });
}

TEST(TopK, ChunkFilterIsStableForDoublePairs) { expect_sorted_prefix_with_chunks<double, true>(); }

TEST(TopK, ChunkFilterSupportsNarrowKeys) { expect_sorted_prefix_with_chunks<short, false>(); }

TEST(TopK, SupportsViewsAsInputsAndOutputs) {
  const DeviceArray<double> keys(std::vector{3.0, -1.0, 7.0, 3.0, 0.0});
  const DeviceArray<int> map(std::vector{4, 3, 2, 1, 0});
  const DeviceArray<long long> indices(3);
  top_k_pairs(permuted(keys.data(), map.data()), counting(0U), discard(), indices.data(), 5, 3);
  EXPECT_EQ(indices.read_elements(), (std::vector{2LL, 1LL, 4LL}));
}

TEST(TopK, ThrowsIfKExceedsTheInputOrTheOutput) {
  const DeviceArray<short> keys(std::vector<short>{1, 3, 2});
  const DeviceArray<short> out(2);
  EXPECT_THROW(top_k(keys.data(), out.data(), 1, 2), Error);
  EXPECT_THROW(top_k(keys.data(), std::span(out.data(), 2), 3, 3), Error);
  top_k(keys.data(), std::span(out.data(), 2), 3, 2);
  EXPECT_EQ(out.read_elements(), (std::vector<short>{3, 2}));
}

}  // namespace
}  // namespace prim::testing
