// Tests that the harness rejects deliberately incorrect variants.
#include "bench/harness/measure.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <limits>
#include <set>
#include <span>
#include <stdexcept>
#include <vector>

#include "bench/harness/test_problem.h"

namespace bench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ScanFunction = void (*)(const float*, float*, std::size_t);

// Runs GPU variants on the host, and returns `timing` for every call.
class FakeDevice : public HostDevice {
 public:
  Timing timing{.seconds = 1e-3};

  Timing time(const std::function<void()>& call) override {
    call();
    return timing;
  }
  std::optional<TransferTimes> measure_transfers(const Dataset& /*data*/) override { return TransferTimes{5e-3, 2e-3}; }
};

class Measure : public ::testing::Test {
 protected:
  reports::Json measure_solver(Solver solve) {
    const Variant& variant = problem.variants.front();
    register_solvers("test/scan/variant.cc", variant.processor, {solve});
    return BenchmarkRunner(options, gpu, &device).measure({&problem, &variant, spec, variant.processor});
  }

  std::string verify_solver(Solver solve) {
    const reports::Json rows = measure_solver(solve);
    EXPECT_EQ(rows[0]["verified"], !rows[0].contains("error_message"));
    return rows[0].value("error_message", "verified");
  }
  std::string verify_scan(ScanFunction solve) { return verify_solver(solve); }

  Problem problem = make_scan_problem({{.name = "variant"}});
  CaseSpec spec{.dtype = "f32", .input = "uniform", .size = 100'000, .seed = 1};
  MeasureOptions options{.samples = 3};
  GpuInfo gpu{.l2_bytes = 1'000'000, .rated_bandwidth = 4e9, .ceilings = {.read = 4e9, .write = 1e9}};
  FakeDevice device;
};

TEST_F(Measure, ReturnsOneRowPerSampleOfCorrectVariant) {
  const reports::Json rows = measure_solver(compute_correct_scan);
  ASSERT_EQ(rows.size(), 3U);
  const reports::Json& row = rows[2];
  EXPECT_EQ(row["name"], "test/scan/variant/f32/uniform/100000");
  EXPECT_EQ(row["run_type"], "iteration");
  EXPECT_EQ(row["verified"], true);
  EXPECT_EQ(row["time_unit"], "us");
  EXPECT_DOUBLE_EQ(row["real_time"].get<double>(), 1000);
  EXPECT_DOUBLE_EQ(row["time_with_transfers"].get<double>(), 6000);
  EXPECT_DOUBLE_EQ(row["bytes_per_second"].get<double>(), 8e8);
  EXPECT_DOUBLE_EQ(row["ceiling_fraction"].get<double>(), 0.5);  // 100 us of reads plus 400 us of writes.
  EXPECT_DOUBLE_EQ(row["time_with_pinned_transfers"].get<double>(), 3000);
  EXPECT_FALSE(row.contains("flop_count"));
}

TEST_F(Measure, AddsNoTransfersToAVariantThatMakesItsOwn) {
  problem.variants.front().placement = Placement::kPinned;
  EXPECT_EQ(measure_solver(compute_correct_scan)[0]["time_with_pinned_transfers"], 1000);
  problem.variants.front().placement = Placement::kPageable;
  const reports::Json row = measure_solver(compute_correct_scan)[0];
  EXPECT_EQ(row["time_with_transfers"], 1000);
  EXPECT_FALSE(row.contains("time_with_pinned_transfers"));
}

Case make_compute_bound_case(const CaseSpec& spec) {
  Case call = make_scan_case(spec);
  call.flop_count = 100'000'000'000;
  return call;
}

TEST_F(Measure, ComparesWithTheLargerOfTheMemoryTimeAndTheArithmeticTime) {
  problem.make_case = {make_compute_bound_case};
  for (const auto& [fp32_ceiling, expected_fraction] : {std::pair(0.0, 0.5), {1e15, 0.5}, {1.25e14, 0.8}}) {
    gpu.ceilings.fp32 = fp32_ceiling;
    const reports::Json row = measure_solver(compute_correct_scan)[0];
    EXPECT_DOUBLE_EQ(row["ceiling_fraction"].get<double>(), expected_fraction);
    EXPECT_EQ(row.contains("compute_bound"), expected_fraction > 0.5);
    EXPECT_EQ(row["flop_count"], 100'000'000'000);
  }
}

TEST_F(Measure, ComparesACpuVariantWithTheCeilingOfItsCores) {
  options.cpu_ceilings = true;
  for (const auto& [name, field] :
       {std::pair("variant", "one_core_bandwidth"), {"variant-parallel", "all_core_bandwidth"}}) {
    problem = make_scan_problem({{.name = name, .processor = Processor::kCpu, .source = "variant"}});
    const reports::Json row = measure_solver(compute_correct_scan)[0];
    EXPECT_NEAR(
        row["ceiling_fraction"].get<double>() * row[field].get<double>() / row["bytes_per_second"].get<double>(), 1,
        1e-9);
    EXPECT_GE(row["all_core_bandwidth"], row["one_core_bandwidth"]);
    EXPECT_LT(row["one_core_bandwidth"], 1e12) << "the measured loop was optimized away";
  }
  problem.make_case = {make_compute_bound_case};
  const reports::Json row = measure_solver(compute_correct_scan)[0];
  EXPECT_EQ(row["compute_bound"], true);
  const double min_seconds = row["ceiling_fraction"].get<double>() * row["real_time"].get<double>() / 1e6;
  const double throughput = row["flop_count"].get<double>() / min_seconds;
  EXPECT_LT(throughput, 5e11 * omp_get_max_threads()) << "the FMAs were optimized away";
  EXPECT_GT(throughput, 1e9) << "the FMAs have subnormal operands";
}

// Returns the CPU affinity of each OpenMP thread.
std::multiset<std::vector<std::size_t>> query_thread_affinities() {
  std::multiset<std::vector<std::size_t>> affinities;
#pragma omp parallel
#pragma omp critical
  {
    cpu_set_t affinity{};
    sched_getaffinity(0, sizeof affinity, &affinity);
    std::vector<std::size_t> cpus;
    for (std::size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &affinity)) cpus.push_back(cpu);
    }
    affinities.insert(cpus);
  }
  return affinities;
}

TEST_F(Measure, PinsCpuParallelWorkersButNotCallingThread) {
  static decltype(query_thread_affinities()) affinities_in_call;
  static int visible_cpu_count = 0;
  omp_set_num_threads(omp_get_num_procs());
  const auto original_affinities = query_thread_affinities();
  problem = make_scan_problem({kCpuParallel});
  const Variant& variant = problem.variants.front();
  const ScanFunction solve = [](const float* in, float* out, std::size_t n) {
    affinities_in_call = query_thread_affinities();
    visible_cpu_count = omp_get_num_procs();
    compute_correct_scan(in, out, n);
  };
  register_solvers("test/scan/thrust.cu", variant.processor, {solve});
  EXPECT_EQ(
      BenchmarkRunner(options, gpu, &device).measure({&problem, &variant, spec, variant.processor})[0]["verified"],
      true);

  const std::vector<std::size_t>& all_cpus = *original_affinities.begin();
  decltype(affinities_in_call) expected{all_cpus};
  for (const std::size_t cpu : std::span(all_cpus).subspan(1)) expected.insert(std::vector{cpu});
  EXPECT_EQ(affinities_in_call, expected);
  EXPECT_EQ(visible_cpu_count, std::ssize(all_cpus));
  EXPECT_EQ(query_thread_affinities(), original_affinities);
}

TEST_F(Measure, RecordsTheRoleOnEveryProcessor) {
  EXPECT_EQ(measure_solver(compute_correct_scan)[0]["role"], "kernel");
  for (const Processor processor : {Processor::kCpu, Processor::kGpu, Processor::kEmulator}) {
    EXPECT_EQ(make_failure_rows({&problem, &kThrust, spec, processor}, "failed")[0]["role"], "thrust");
  }
}

TEST_F(Measure, RejectsAResultThatIsOffByOne) {
  // At index n - 1 the tolerance exceeds 1, so only the exact input detects this error.
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                compute_correct_scan(in, out, n);
                out[n - 1] += 1;
              }),
              MatchesRegex(R"(out\[99999\] should be -?[0-9]+ but is -?[0-9]+ \(first call, on the exact input\))"));
}

TEST_F(Measure, RejectsAnIndexThatIsOffByOne) {
  EXPECT_THAT(
      verify_scan([](const float* in, float* out, std::size_t n) { reference::exclusive_scan(in, out, n, 0.0F); }),
      HasSubstr("out[0] should be"));
}

TEST_F(Measure, RejectsNaN) {
  problem.other_inputs.clear();  // Removes the exact input, so that the tolerance applies.
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                compute_correct_scan(in, out, n);
                out[n / 2] = std::numeric_limits<float>::quiet_NaN();
              }),
              HasSubstr("but is nan"));
}

TEST_F(Measure, RejectsAnUnwrittenOutput) {
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) { compute_correct_scan(in, out, n - 1); }),
              MatchesRegex(R"(out\[99999\] .* was never written.*)"));
}

TEST_F(Measure, RejectsAChangedInput) {
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                compute_correct_scan(in, out, n);
                const_cast<float*>(in)[77'777] = 99;
              }),
              HasSubstr("changed its input in[77777]"));
}

TEST_F(Measure, RejectsWritesOutsideAnArray) {
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) { compute_correct_scan(in, out, n + 1); }),
              HasSubstr("wrote past the end of out"));
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                compute_correct_scan(in, out, n);
                out[-1] = 0;
              }),
              HasSubstr("wrote before the start of out"));
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                compute_correct_scan(in, out, n);
                scratch<char>(3)[3] = 0;
              }),
              HasSubstr("wrote past the end of scratch buffer 1"));
}

TEST_F(Measure, VerifiesEveryTimedCall) {
  static int remaining_correct_calls = 0;
  for (const int call_count : {1, 2, 3}) {
    remaining_correct_calls = call_count;
    EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                  if (remaining_correct_calls-- > 0) compute_correct_scan(in, out, n);
                }),
                HasSubstr("was never written"));
  }
}

TEST_F(Measure, RejectsResultCachedFromWarmup) {
  static std::vector<float> cached_result;
  cached_result.clear();
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                if (cached_result.empty()) {
                  cached_result.resize(n);
                  compute_correct_scan(in, cached_result.data(), n);
                }
                std::ranges::copy(cached_result, out);
              }),
              HasSubstr("out[0] should be"));
}

TEST_F(Measure, FreshInputsDifferInEveryCall) {
  static std::set<float> first_elements;
  first_elements.clear();
  options.fresh_inputs = true;
  EXPECT_EQ(verify_scan([](const float* in, float* out, std::size_t n) {
              first_elements.insert(in[0]);
              compute_correct_scan(in, out, n);
            }),
            "verified");
  EXPECT_EQ(first_elements.size(), 4U);
}

TEST_F(Measure, RejectsRelianceOnScratchBeingZero) {
  EXPECT_THAT(verify_scan([](const float* in, float* out, std::size_t n) {
                compute_correct_scan(in, out, n);
                out[0] += std::exchange(*scratch<float>(1), 0.0F);
              }),
              HasSubstr("out[0] should be"));
}

TEST_F(Measure, RejectsZerosForAFloatScanOfAnyLength) {
  problem.other_inputs.clear();
  for (const std::size_t size : {std::size_t{1}, std::size_t{1} << 24}) {
    spec.size = size;
    EXPECT_THAT(verify_scan([](const float* /*in*/, float* out, std::size_t n) { std::fill_n(out, n, 0.0F); }),
                HasSubstr("but is 0"));
  }
}

TEST_F(Measure, RestoresTheInputOfAnInPlaceCallBeforeEachSample) {
  static int in_place_call_count = 0;
  in_place_call_count = 0;
  spec.input = "in-place";
  EXPECT_EQ(verify_scan([](const float* in, float* out, std::size_t n) {
              in_place_call_count += in == out ? 1 : 0;
              compute_correct_scan(in, out, n);
            }),
            "verified");
  EXPECT_EQ(in_place_call_count, 3);
}

TEST_F(Measure, RejectsWorkAfterTimerStops) {
  device.timing.overrun_seconds = 2e-3;
  EXPECT_THAT(verify_scan(compute_correct_scan), HasSubstr("busy for 2000 us after the timer stopped"));
}

TEST_F(Measure, FlagsImpossibleBandwidthOnlyWhenDataExceedL2) {
  device.timing.seconds = 1e-5;
  EXPECT_FALSE(measure_solver(compute_correct_scan)[0].contains("warning"));
  gpu.l2_bytes = 100'000;
  EXPECT_TRUE(measure_solver(compute_correct_scan)[0].contains("warning"));
}

TEST_F(Measure, ReportsAnExceptionAndAWrongSignature) {
  EXPECT_EQ(verify_scan([](const float*, float*, std::size_t) { throw std::runtime_error("no \"luck\"\x01"); }),
            "no \"luck\"\x01");
  EXPECT_THAT(verify_solver(reference::inclusive_scan<int>), HasSubstr("no solve function"));
}

// The operator (x, y) + (x', y') = (x + x' * y', y) is not associative: it is correct in a left-to-right fold, and
// wrong when two partial aggregates are combined.
void scan_with_product_operator(const int* a, const int* b, int* out, std::size_t n) {
  using Pair = std::pair<unsigned, unsigned>;
  const auto op = [](Pair left, Pair right) { return Pair{left.first + right.first * right.second, left.second}; };
  constexpr std::size_t kItemsPerThread = 16;
  Pair thread_prefix{0, 0};
  for (std::size_t first = 0; first < n; first += kItemsPerThread) {
    Pair running_prefix = thread_prefix;
    Pair thread_aggregate{a[first], b[first]};
    for (std::size_t i = first; i < std::min(first + kItemsPerThread, n); ++i) {
      out[i] = static_cast<int>(running_prefix.first);
      running_prefix = op(running_prefix, {a[i], b[i]});
      if (i > first) thread_aggregate = op(thread_aggregate, {a[i], b[i]});
    }
    thread_prefix = op(thread_prefix, thread_aggregate);
  }
}

TEST_F(Measure, RejectsNonAssociativeOperatorOnLargeInput) {
  problem.make_case = {make_weighted_scan_case};
  spec.size = 10;
  EXPECT_EQ(verify_solver(scan_with_product_operator), "verified");
  spec.size = 1000;
  EXPECT_THAT(verify_solver(scan_with_product_operator), HasSubstr("should be"));
}

}  // namespace
}  // namespace bench::testing
