#include "reports/table.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "reports/break_even.h"
#include "reports/format.h"

namespace reports {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr RecordedGpu kTestGpu{.name = "Test GPU",
                               .ceilings = {.read = 2e12, .write = 1e12, .fp32 = 1e13},
                               .launch_microseconds = 4,
                               .transfer_microseconds = 20,
                               .pageable_bandwidth = 1e10,
                               .pinned_bandwidth = 5e10};

Json make_row(const std::string& variant, Json fields) {
  add_row_key(fields, {"reduce", "sum", variant, "f32", "uniform", 1024});
  fields["runs_on"] = variant.starts_with("cpu") ? "cpu" : "gpu";
  return fields;
}

Json make_gpu_sample(double time) {
  return make_row("prim", {{"real_time", time},
                           {"bytes_per_second", 2e12},
                           {"ceiling_fraction", 0.975},
                           {"time_with_transfers", 4000},
                           {"time_with_pinned_transfers", 250}});
}

// A CPU row reads 4 bytes for each element. A GPU row takes 10 times as long with transfers.
Summary make_summary(const std::string& variant, std::size_t size, double time,
                     VariantRole role = VariantRole::kKernel) {
  const bool is_cpu = variant.starts_with("cpu");
  return {.key = {"reduce", "sum", variant, "f32", "uniform", size},
          .runs_on = is_cpu ? "cpu" : "gpu",
          .role = role,
          .time = time,
          .time_with_transfers = is_cpu ? std::nullopt : std::optional(time * 10),
          .workload = {.bytes_read = 4 * size}};
}

TEST(Table, ShowsMediansSpeedupsFailuresAndSkips) {
  auto variants = summarize_rows(Json::array({make_row("cpu", {{"real_time", 2000}, {"bytes_per_second", 4.5e9}}),
                                              make_row("cpu-simd", {{"real_time", 500},
                                                                    {"bytes_per_second", 18e9},
                                                                    {"ceiling_fraction", 0.9},
                                                                    {"compute_bound", true},
                                                                    {"one_core_bandwidth", 30e9},
                                                                    {"all_core_bandwidth", 80e9}}),
                                              make_gpu_sample(11), make_gpu_sample(10), make_gpu_sample(1),
                                              make_row("kernel", {{"error_message", "out[3] is wrong"}})}));
  variants.push_back({.key = {.variant = "trap"}, .skipped = "too slow"});
  EXPECT_EQ(format_table(variants), R"(reduce/sum: 2^10 f32 elements, uniform input
  variant                time spread    GB/s  vs cpu vs best ceiling with transfers  vs cpu vs best   pinned vs best
  cpu                 2.00 ms      -    4.50   1.00x  0.250x
  cpu-simd             500 us      -    18.0   4.00x   1.00x  *90.0%
  prim                10.0 us  10.0%    2000    200x   50.0x   97.5%        4.00 ms  0.500x  0.125x   250 us   2.00x
  best: cpu-simd, the fastest CPU variant in this table
  CPU memory ceiling at this size: 30.0 GB/s on one core, 80.0 GB/s on all cores
  * of the FP32 arithmetic ceiling, which limits this case more than memory does
  kernel             FAILED: out[3] is wrong
  skipped (too slow): trap
)");
}

TEST(Table, MarksEveryValueOfTheLowerBound) {
  const std::vector rows{make_summary("cpu", 5'000'000, 2000)};
  EXPECT_THAT(format_table(rows, &kTestGpu), ::testing::EndsWith(R"(
  GPU lower bound    >10.0 us                  <200x       >2.01 ms <0.995x  >410 us  <4.88x
  GPU lower bound: computed from the recorded ceilings of the Test GPU, not measured
)"));
  EXPECT_THAT(format_table(rows), ::testing::Not(HasSubstr("bound")));
}

TEST(LowerBound, IsTheMaximumOfLatencyMemoryTimeAndArithmeticTime) {
  EXPECT_DOUBLE_EQ(kTestGpu.compute_min_device_time({.bytes_read = 4}), 4);
  EXPECT_DOUBLE_EQ(kTestGpu.compute_min_device_time({20'000'000, 20'000'000, 100'000'000}), 30);
  EXPECT_DOUBLE_EQ(kTestGpu.compute_min_device_time({20'000'000, 20'000'000, 900'000'000}), 90);
  RecordedGpu gpu_without_fp32_ceiling = kTestGpu;
  gpu_without_fp32_ceiling.ceilings.fp32 = 0;
  EXPECT_DOUBLE_EQ(gpu_without_fp32_ceiling.compute_min_device_time({20'000'000, 20'000'000, 900'000'000}), 30);
}

TEST(BreakEven, NamesTheCpuVariantAndLabelsABound) {
  std::vector<Summary> rows;
  for (const std::size_t size : {1U << 10, 1U << 20}) {
    rows.push_back(make_summary("cpu", size, static_cast<double>(size) / 1024));
    rows.push_back(make_summary("cpu-simd", size, static_cast<double>(size) / 16384));
  }
  EXPECT_EQ(format_break_even_table(rows, nullptr), "");
  EXPECT_THAT(format_break_even_table(rows, &kTestGpu),
              ::testing::AllOf(HasSubstr("Test GPU could beat this CPU (a bound, not measured)"),
                               HasSubstr("from 2^20              at most 16.0x cpu-simd at 2^20")));
  rows.insert(rows.end(), {make_summary("prim", 1U << 10, 0.5), make_summary("prim", 1U << 20, 8)});
  EXPECT_EQ(format_break_even_table(rows, nullptr),
            R"(Break-even: the sizes at which the fastest GPU variant beats the CPU
  reduce/sum: 2^10 to 2^20 f32 elements, uniform input
    vs cpu   data on the GPU     at every size          128x cpu at 2^20
    vs cpu   pageable transfers  from 2^20              12.8x cpu at 2^20
    vs best  data on the GPU     from 2^20              8.00x cpu-simd at 2^20
    vs best  pageable transfers  at no size             0.800x cpu-simd at 2^20
)");
}

TEST(GpuSpeedups, ReportEveryRangeOfSizesInWhichTheGpuIsFaster) {
  std::vector<Summary> rows;
  for (const auto& [size, cpu_time] : {std::pair(1U, 6.0), {2, 4}, {3, 8}, {4, 40}, {5, 80}}) {
    rows.insert(rows.end(), {make_summary("cpu", size, cpu_time), make_summary("cpu-parallel", size, cpu_time / 2),
                             make_summary("prim", size, 5), make_summary("kernel", size, 9)});
  }
  rows.insert(rows.end(), {make_summary("prim", 6, 5), make_summary("prim", 0, 5), make_summary("cpu", 0, 9)});
  const auto find_ranges = [&](CpuBaseline baseline, TransferMode mode) {
    return find_winning_ranges(compute_gpu_speedups(rows, baseline, mode));
  };
  EXPECT_THAT(find_ranges(CpuBaseline::kNaive, TransferMode::kNone), ElementsAre(FieldsAre(0, 1), FieldsAre(3, 5)));
  EXPECT_THAT(find_ranges(CpuBaseline::kBest, TransferMode::kNone), ElementsAre(FieldsAre(4, 5)));
  EXPECT_THAT(find_ranges(CpuBaseline::kNaive, TransferMode::kPageable), ElementsAre(FieldsAre(5, 5)));
  EXPECT_THAT(find_ranges(CpuBaseline::kBest, TransferMode::kPageable), IsEmpty());
  const std::vector<SpeedupPoint> points = compute_gpu_speedups(rows, CpuBaseline::kBest, TransferMode::kNone);
  EXPECT_EQ(points.front().size, 1) << "cpu-parallel did not run at size 0";
  EXPECT_THAT(points.back(), FieldsAre(5, 8, "prim", "cpu-parallel"));
}

TEST(GpuSpeedups, DoNotCountAVariantsOwnPinnedTransfersAsPageable) {
  std::vector rows{make_summary("cpu", 1, 100), make_summary("kernel-pinned", 1, 20), make_summary("kernel", 1, 5)};
  rows[1].time_with_transfers = rows[1].time_with_pinned_transfers = rows[1].time;
  EXPECT_THAT(compute_gpu_speedups(rows, CpuBaseline::kBest, TransferMode::kPageable),
              ElementsAre(FieldsAre(1, 2, "kernel", "cpu")));
  EXPECT_THAT(compute_gpu_speedups(rows, CpuBaseline::kBest, TransferMode::kPinned),
              ElementsAre(FieldsAre(1, 5, "kernel-pinned", "cpu")));
}

TEST(GpuSpeedups, WinningRangesContainExactlyTheSizesWithSpeedupAboveOne) {
  std::mt19937 generator(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<SpeedupPoint> points(generator() % 10);
    for (std::size_t size = 0; SpeedupPoint& point : points) {
      point = {.size = size++, .speedup = 0.5 * static_cast<double>(1 + generator() % 4)};
    }
    const std::vector<SizeRange> ranges = find_winning_ranges(points);
    const std::optional<std::size_t> break_even_size = find_break_even_size(points);
    for (const SpeedupPoint& point : points) {
      const bool wins_from_here = std::ranges::all_of(std::span(points).subspan(point.size),
                                                      [](const SpeedupPoint& later) { return later.speedup > 1; });
      EXPECT_EQ(break_even_size && *break_even_size <= point.size, wins_from_here);
      const auto contains_size = [&](SizeRange range) {
        return range.min_size <= point.size && point.size <= range.max_size;
      };
      EXPECT_EQ(std::ranges::count_if(ranges, contains_size), point.speedup > 1 ? 1 : 0);
    }
    for (std::size_t index = 1; index < ranges.size(); ++index) {
      EXPECT_GT(ranges[index].min_size, ranges[index - 1].max_size + 1) << "adjacent ranges must be merged";
    }
  }
}

TEST(PrimSpeedups, PairVariantsByRoleAndIgnoreUnreliableTimes) {
  std::vector<Summary> rows{
      make_summary("library", 8, 2, VariantRole::kPrim),     make_summary("library", 4, 2, VariantRole::kPrim),
      make_summary("cub", 4, 1, VariantRole::kCub),          make_summary("cub", 8, 5, VariantRole::kCub),
      make_summary("columns", 8, 3, VariantRole::kCub),      make_summary("unpaired", 16, 3, VariantRole::kCub),
      make_summary("cub-style", 8, 3, VariantRole::kKernel), make_summary("columns", 4, 3, VariantRole::kCub)};
  rows.back().warning = "exceeds the rated bandwidth";
  EXPECT_THAT(compute_prim_speedups(rows),
              ElementsAre(ElementsAre(FieldsAre(8, 1.5, "library", "columns")),
                          ElementsAre(FieldsAre(4, 0.5, "library", "cub"), FieldsAre(8, 2.5, "library", "cub"))));
}

TEST(Format, KeepsThreeDigitsAcrossUnits) {
  EXPECT_EQ(format_time(0.0312), "31.2 ns");
  EXPECT_EQ(format_time(9.997), "10.0 us");
  EXPECT_EQ(format_time(999.7), "1.00 ms");
  EXPECT_EQ(format_time(3.6e9), "3600 s");
  EXPECT_EQ(format_number(0.000312), "0.000312");
}

TEST(Report, RoundTripsAndReplacesInvalidUtf8) {
  Report report{.context = {{"seed", 1}}};
  report.benchmarks = Json::array({make_gpu_sample(0.1), make_row("kernel", {{"error_message", "\"a\"\n\xff"}})});
  const Json parsed = Json::parse(report.to_text());
  EXPECT_EQ(parsed["benchmarks"][0], make_gpu_sample(0.1));
  EXPECT_EQ(parsed["benchmarks"][1]["error_message"], "\"a\"\n\uFFFD");
  EXPECT_EQ(parsed["skipped"], Json::array());
}

}  // namespace
}  // namespace reports
