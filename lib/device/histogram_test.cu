#include <climits>
#include <cmath>
#include <limits>
#include <span>

#include "lib/device/histogram.cuh"
#include "lib/testing/testing.cuh"
#include "reference/reduce.h"

namespace prim::testing {
namespace {

using detail::HistogramPath;
using detail::HistogramPlan;

// Its windows have 243 bins on the privatized path and 128 bins on the partitioned path.
constexpr detail::DeviceProperties kSmallHistogramDevice{.sm_count = 4, .l2_bytes = 0, .block_shared_bytes = 2048};

enum class SampleDistribution : std::uint8_t { kUniform, kZipf, kEqual, kSorted, kPartlyOutOfRange };
constexpr std::array kSampleDistributions{SampleDistribution::kUniform, SampleDistribution::kZipf,
                                          SampleDistribution::kEqual, SampleDistribution::kSorted,
                                          SampleDistribution::kPartlyOutOfRange};

template <class Sample>
std::vector<Sample> generate_samples(Trial& trial, std::size_t bin_count, SampleDistribution distribution) {
  const std::size_t hot_bin = trial.random_engine() % bin_count;
  std::size_t index = 0;
  return trial.generate_values<Sample>([&] {
    const std::size_t bits = trial.random_engine();
    const auto max_rank = static_cast<double>(bin_count);
    const auto rank = static_cast<std::size_t>(std::pow(max_rank, static_cast<double>(bits % 1000) / 1000));
    // The out-of-range samples are negative, just past the last bin, or in range if truncated to 32 bits.
    const std::array<std::size_t, 4> mixed_bins{bits % bin_count, ~(bits % bin_count), bin_count + bits % 300,
                                                hot_bin + (1ULL << 32)};
    switch (distribution) {
      case SampleDistribution::kUniform:
        return static_cast<Sample>(bits % bin_count);
      case SampleDistribution::kZipf:
        return static_cast<Sample>((hot_bin + rank * 7919) % bin_count);
      case SampleDistribution::kEqual:
        return static_cast<Sample>(hot_bin);
      case SampleDistribution::kSorted:
        return static_cast<Sample>(index++ * bin_count / trial.n);
      default:
        return static_cast<Sample>(mixed_bins.at(bits >> 62));
    }
  });
}

// Compares run_histogram(in, counts) with the reference. The counts are initially non-zero.
template <class Sample, class Count, class RunHistogram>
void expect_reference_counts(Trial& trial, std::size_t bin_count, SampleDistribution distribution,
                             RunHistogram run_histogram) {
  SCOPED_TRACE(::testing::Message() << "n = " << trial.n << ", bin_count = " << bin_count << ", distribution "
                                    << static_cast<int>(distribution));
  const auto samples = generate_samples<Sample>(trial, bin_count, distribution);
  std::vector<Count> expected(bin_count, 99);
  const DeviceArray<Count> counts(expected, trial.generate_offset());
  const DeviceArray<Sample> in(samples, trial.generate_offset());
  run_histogram(in.data(), counts.data());
  reference::histogram(samples.data(), expected.data(), trial.n, bin_count);
  EXPECT_TRUE(is_bitwise_equal(counts.read_elements(), expected));
}

template <class Sample, class Count>
void expect_correct_at_test_sizes() {
  for_each_test_size([](Trial& trial) {
    const std::size_t bin_count = 1 + trial.random_engine() % (std::size_t{2} << trial.random_engine() % 14);
    const SampleDistribution distribution =
        kSampleDistributions.at(trial.random_engine() % kSampleDistributions.size());
    expect_reference_counts<Sample, Count>(
        trial, bin_count, distribution, [&](Sample* in, Count* counts) { histogram(in, counts, trial.n, bin_count); });
  });
}

TEST(Histogram, CountsIntsInInts) { expect_correct_at_test_sizes<int, int>(); }
TEST(Histogram, CountsSignedBytesInShorts) { expect_correct_at_test_sizes<signed char, unsigned short>(); }
TEST(Histogram, Counts64BitSamplesIn64BitCounts) { expect_correct_at_test_sizes<long long, std::size_t>(); }

// Runs `plan`, which must select `expected_path`, on `n` samples of each distribution.
template <class Sample, class Count>
void expect_correct_on_path(std::size_t n, std::size_t bin_count, const HistogramPlan& plan,
                            HistogramPath expected_path) {
  ASSERT_EQ(plan.path, expected_path);
  Trial trial{n, std::mt19937_64(n + static_cast<std::size_t>(GTEST_FLAG_GET(random_seed)))};
  for (const SampleDistribution distribution : kSampleDistributions) {
    expect_reference_counts<Sample, Count>(trial, bin_count, distribution, [&](Sample* in, Count* counts) {
      detail::dispatch_histogram(detail::make_view(in), detail::make_view(counts), n, bin_count, plan, {});
    });
  }
}

constexpr std::size_t kPlannedSampleCount = 1 << 27;

TEST(Histogram, PrivatizedPathCountsSeveralWindows) {
  for (const std::size_t bin_count : {243U, 244U, 728U}) {
    expect_correct_on_path<int, int>(40'001, bin_count, {kPlannedSampleCount, bin_count, kSmallHistogramDevice},
                                     HistogramPath::kPrivatized);
  }
}

// Maps the bytes below 200 to sparse bins, in groups of four, and counts its calls on any other byte.
struct SpreadBytes {
  unsigned* invalid_call_count;

  __device__ int operator()(unsigned char byte) const {
    if (byte >= 200) atomicAdd(invalid_call_count, 1U);
    return byte / 4 * 20 - 20;
  }
};

TEST(Histogram, BytePathAppliesTheFunctionOnlyToValuesThatOccur) {
  constexpr std::size_t kBinCount = 900;
  Trial trial{150'001, std::mt19937_64(2)};
  const auto bytes = generate_samples<unsigned char>(trial, 200, SampleDistribution::kUniform);
  std::vector<int> bins(trial.n);
  std::transform(bytes.begin(), bytes.end(), bins.begin(), [](int byte) { return byte / 4 * 20 - 20; });
  std::vector<int> expected(kBinCount);
  reference::histogram(bins.data(), expected.data(), trial.n, kBinCount);
  const DeviceArray<unsigned char> in(bytes, 3);
  const DeviceArray<int> counts(kBinCount);
  const DeviceArray<unsigned> invalid_call_count(std::vector{0U});
  detail::dispatch_histogram(transformed(in.data(), SpreadBytes{invalid_call_count.data()}),
                             detail::make_view(counts.data()), trial.n, kBinCount,
                             {trial.n, kBinCount, kSmallHistogramDevice}, {});
  EXPECT_EQ(counts.read_elements(), expected);
  EXPECT_EQ(invalid_call_count.read_element(0), 0U);
}

TEST(Histogram, PartitionedPathCountsLongAndShortRuns) {
  expect_correct_on_path<int, int>(5, 1000, {kPlannedSampleCount, 1000, kSmallHistogramDevice},
                                   HistogramPath::kPartitioned);
  expect_correct_on_path<long long, std::size_t>(33'000, 9000, {kPlannedSampleCount, 9000, kSmallHistogramDevice},
                                                 HistogramPath::kPartitioned);
}

TEST(Histogram, PartitionedPathCountsSeveralBatches) {
  HistogramPlan plan(kPlannedSampleCount, 1024, kSmallHistogramDevice);
  plan.max_batch_samples = 1;
  expect_correct_on_path<int, int>(70'001, 1024, plan, HistogramPath::kPartitioned);
}

TEST(Histogram, PartitionedPathCountsSeveralPasses) {
  constexpr std::size_t kBinCount = 140'000;
  const HistogramPlan plan(kPlannedSampleCount, kBinCount, kSmallHistogramDevice);
  EXPECT_GT(plan.window_count, detail::kMaxWindowsPerPass);
  expect_correct_on_path<int, int>(20'000, kBinCount, plan, HistogramPath::kPartitioned);
}

TEST(Histogram, DirectPathCountsCollidingBins) {
  expect_correct_on_path<long long, std::size_t>(9001, 50'000, {9001, 50'000, kSmallHistogramDevice},
                                                 HistogramPath::kDirect);
}

TEST(Histogram, UsesExactlyTheReportedScratchOrFallsBack) {
  constexpr std::size_t kBinCount = 2000;
  Trial trial{20'000, std::mt19937_64(1)};
  const HistogramPlan plan(kPlannedSampleCount, kBinCount, kSmallHistogramDevice);
  const detail::HistogramLayout<detail::PointerView<unsigned short>> layout(trial.n, kBinCount, plan);
  const auto run_with_scratch = [&](std::size_t bytes) {
    const DeviceArray<std::byte> scratch(std::vector(bytes, std::byte{0xab}));
    expect_reference_counts<int, unsigned short>(
        trial, kBinCount, SampleDistribution::kUniform, [&](int* in, unsigned short* counts) {
          detail::dispatch_histogram(detail::make_view(in), detail::make_view(counts), trial.n, kBinCount, plan,
                                     {nullptr, {scratch.data(), bytes}});
        });
  };
  const std::size_t required_bytes = histogram_scratch_bytes<unsigned short>(trial.n, kBinCount);
  EXPECT_GT(layout.total_bytes, required_bytes);
  run_with_scratch(layout.total_bytes);
  run_with_scratch(required_bytes);
  EXPECT_THROW(run_with_scratch(required_bytes - 1), Error);
  EXPECT_EQ(histogram_scratch_bytes(trial.n, kBinCount), 0U);
}

TEST(Histogram, AcceptsZeroBinsAndChecksSizes) {
  const DeviceArray<int> data(std::vector{0, 1, 1});
  histogram(data.data(), data.data(), 3, 0);
  EXPECT_EQ(data.read_elements(), (std::vector{0, 1, 1}));
  EXPECT_THROW(histogram(std::span(data.data(), 3), data.data(), 4, 1), Error);
  EXPECT_THROW(histogram(data.data(), std::span(data.data(), 3), 1, 4), Error);
}

struct ComputeEighths {
  __host__ __device__ double operator()(std::size_t count) const { return static_cast<double>(count) / 8; }
};

TEST(Histogram, SupportsEvenBinsAndAnOutputView) {
  const DeviceArray<float> samples(std::vector<float>{-1, -0.5F, -0.0F, 0.25F, 0.49F, 1, -1.5F, std::nanf("")});
  const DeviceArray<double> frequencies(4);
  const auto out = transformed_output(frequencies.data(), ComputeEighths{});
  const std::size_t bytes = histogram_scratch_bytes<decltype(out)>(8, 4);
  const DeviceArray<std::byte> scratch(bytes);
  histogram(transformed(samples.data(), even_bins(-1.0F, 1.0F, 4)), out, 8, 4, {nullptr, {scratch.data(), bytes}});
  EXPECT_EQ(frequencies.read_elements(), (std::vector{0.125, 0.125, 0.375, 0.0}));
}

// Checks the samples on both sides of bin edges against a 128-bit division, for random ranges of every magnitude.
template <class Integer>
void expect_exact_even_bins() {
  using Limits = std::numeric_limits<Integer>;
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  for (int iteration = 0; iteration < 40; ++iteration) {
    const auto generate_bound = [&] {
      return static_cast<Integer>(random_engine()) >> random_engine() % Limits::digits;
    };
    const auto [lower, upper] = std::minmax<Integer>(
        {iteration == 0 ? Limits::min() : generate_bound(), iteration == 0 ? Limits::max() : generate_bound()});
    if (lower == upper) continue;
    const __int128_t range = __int128_t{upper} - lower;
    const std::size_t bin_count = 1 + random_engine() % (INT_MAX >> random_engine() % 31);
    std::vector<Integer> samples{Limits::min(), Limits::max(), lower, upper, static_cast<Integer>(upper - 1)};
    while (samples.size() < 200) {
      const __int128_t edge = lower + range * (random_engine() % bin_count) / bin_count;
      samples.insert(samples.end(), {static_cast<Integer>(edge), static_cast<Integer>(edge + 1)});
    }
    std::vector<int> expected(samples.size());
    std::transform(samples.begin(), samples.end(), expected.begin(), [&](Integer sample) {
      return sample < lower || sample >= upper ? -1
                                               : static_cast<int>((__int128_t{sample} - lower) * bin_count / range);
    });
    const DeviceArray<int> bins(samples.size());
    transform(DeviceArray(samples).data(), bins.data(), samples.size(), even_bins(lower, upper, bin_count));
    EXPECT_EQ(bins.read_elements(), expected) << bin_count << " bins over [" << lower << ", " << upper << ")";
  }
}

TEST(EvenBins, IsExactForIntegers) {
  expect_exact_even_bins<int>();
  expect_exact_even_bins<long long>();
  expect_exact_even_bins<unsigned long long>();
}

TEST(EvenBins, AcceptsMixedTypes) {
  EXPECT_EQ(even_bins(0, 256, 4)(static_cast<unsigned char>(255)), 3);
  EXPECT_EQ(even_bins(-10, std::size_t{10}, 4)(-1), 1);
  EXPECT_EQ(even_bins(INT_MIN, 3LL << 31, 8)(INT_MAX), 3);
  EXPECT_EQ(even_bins(INT_MIN, 3LL << 31, 8)(UINT_MAX), 5);
  EXPECT_EQ(even_bins(-10, 10, 4)(UINT_MAX), -1);
  EXPECT_EQ(even_bins(0, 10, 10)((1LL << 32) + 5), -1);
  EXPECT_EQ(even_bins(0, 1, 10)(0.75F), 7);
  EXPECT_EQ(even_bins(0.5, 4.5, 2)(3), 1);
}

TEST(EvenBins, PutsFloatingPointEdgesInTheUpperBin) {
  for (int width = 1; width < 100; ++width) {
    const auto compute_bin = even_bins(0.0, 50.0 * width, 50);
    for (int bin = 0; bin < 50; ++bin) {
      const auto edge = static_cast<float>(bin * width);
      ASSERT_EQ(compute_bin(edge), bin) << "width " << width;
      ASSERT_EQ(compute_bin(std::nextafter(edge, -1.0F)), bin - 1) << "width " << width;
    }
    ASSERT_EQ(compute_bin(std::nextafter(50.0 * width, 0.0)), 49) << "width " << width;
  }
}

TEST(EvenBins, GivesNoBinOutsideTheRange) {
  constexpr float kMax = std::numeric_limits<float>::max();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  for (const float sample : {std::nanf(""), kInfinity, -kInfinity, kMax})
    EXPECT_EQ(even_bins(-kMax, kMax, 8)(sample), -1);
  EXPECT_EQ(even_bins(0, 1, 0)(0), -1);
  EXPECT_EQ(even_bins(0.0, 1.0, 0)(0.5), -1);
}

TEST(EvenBins, RejectsInvalidArguments) {
  EXPECT_THROW(even_bins(1, 1, 4), Error);
  EXPECT_THROW(even_bins(2U, 1U, 4), Error);
  EXPECT_THROW(even_bins(-1, ULLONG_MAX, 4), Error);
  EXPECT_THROW(even_bins(0.0, std::nan(""), 4), Error);
  EXPECT_THROW(even_bins(0.0, std::numeric_limits<double>::infinity(), 4), Error);
  EXPECT_THROW(even_bins(0, 1, std::size_t{1} << 31), Error);
}

}  // namespace
}  // namespace prim::testing
