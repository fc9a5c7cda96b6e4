#include "tools/docgen/documents.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <fstream>
#include <stdexcept>

#include "reports/speedup.h"
#include "tools/docgen/recorded_gpu_source.h"

namespace docgen {
namespace {

namespace fs = std::filesystem;

TEST(Repository, HasNoStaleDocument) {
  std::string stale_paths;
  for (const StaleDocument& document : find_stale_documents(fs::current_path())) {
    stale_paths += document.path.string() + ' ';
  }
  EXPECT_EQ(stale_paths, "") << "These documents are stale. Run: ./primlab bazel run //tools/docgen";
}

TEST(Repository, NoRecordedTimeIsMoreThanTwoPercentBelowTheLowerBound) {
  Baselines baselines("reports/baselines");
  std::size_t checked_count = 0;
  for (const char* name : {"h100-sweep", "h100-default", "h100-large", "wide/h100-billion-others"}) {
    for (const reports::Summary& row : baselines.load_report(name).rows) {
      if (row.runs_on != "gpu") continue;
      const reports::Summary cpu_row{.runs_on = "cpu", .workload = row.workload};
      const reports::Summary bound = reports::compute_lower_bounds({&cpu_row, 1}, reports::kRecordedGpu).at(0);
      EXPECT_GT(row.time, 0.98 * bound.time) << row.key.name();
      const auto mode = row.makes_own_transfers() ? reports::TransferMode::kPinned : reports::TransferMode::kPageable;
      EXPECT_GT(row.time_with_transfers, 0.98 * reports::get_time(bound, mode).value()) << row.key.name();
      ++checked_count;
    }
  }
  EXPECT_GT(checked_count, 500);
}

std::string make_row_json(std::string_view variant, std::string_view input, std::string_view fields) {
  return fmt::format(R"({{"lab":"l","problem":"p","variant":"{}","dtype":"f32","input":"{}","size":1024,{}}})", variant,
                     input, fields);
}

std::string make_sample_json(std::string_view variant, double time, std::string_view input = "uniform") {
  return make_row_json(
      variant, input,
      fmt::format(R"("real_time":{},"bytes_per_second":2e12,"ceiling_fraction":0.5,"time_with_transfers":3000)", time));
}

class FixtureRepository : public testing::Test {
 protected:
  FixtureRepository() {
    fs::remove_all(repository_root_);
    write_file("README.md", "No directives.\n");
    write_file("docs/plain.md", "");
    write_file("labs/l/p/kernel.cu", "void solve() {\n  work();\n}\n");
    write_file(
        "reports/baselines/h100-default.json",
        fmt::format(R"({{"context":{{"ceilings":{{"read":3e12}}}},"emulated":[],"benchmarks":[{},{},{},{},{},{}]}})",
                    make_sample_json("cub", 10), make_sample_json("cub", 90), make_sample_json("cub", 20),
                    make_sample_json("cub", 5, "sorted"), make_sample_json("prim", 40'000),
                    make_row_json("broken", "uniform", R"("error_message":"wrong")")));
    write_file(
        "reports/baselines/emulator.json",
        fmt::format(R"({{"context":{{}},"benchmarks":[],"emulated":[{}]}})",
                    make_row_json("kernel", "uniform",
                                  R"("launches":2,"global_bytes":12288,"sectors":4500,"global_requests":1000)")));
  }

  void write_file(const fs::path& path, std::string_view text) const {
    fs::create_directories((repository_root_ / path).parent_path());
    std::ofstream(repository_root_ / path) << text;
  }

  [[nodiscard]] std::vector<StaleDocument> find_stale_files() const { return find_stale_documents(repository_root_); }

  [[nodiscard]] std::string evaluate_expression(const std::string& expression) const {
    const std::string directive = "<!--= " + expression + " -->\n";
    write_file("labs/l/README.md", directive + "<!--/-->");
    const std::string updated_text = find_stale_files().at(0).updated_text;
    return updated_text.substr(directive.size(), updated_text.rfind('\n') - directive.size());
  }

  [[nodiscard]] std::string get_error_message(const std::string& expression) const try {
    return "no error, but " + evaluate_expression(expression);
  } catch (const std::runtime_error& error) {
    return error.what();
  }

 private:
  fs::path repository_root_ = fs::path(testing::TempDir()) / "checkout";
};

TEST_F(FixtureRepository, DocumentBecomesStaleWhenItsSourceChanges) {
  write_file("labs/l/README.md", "<!--= code(\"p/kernel.cu\", \"solve\") -->\n<!--/-->");
  write_file("labs/l/README.md", find_stale_files().at(0).updated_text);
  EXPECT_TRUE(find_stale_files().empty());
  write_file("labs/l/p/kernel.cu", "void solve() {}\n");
  EXPECT_THAT(find_stale_files(), testing::ElementsAre(testing::Field(&StaleDocument::path, "labs/l/README.md")));
}

TEST_F(FixtureRepository, CodeExcerptLinksToItsSourceFile) {
  EXPECT_EQ(evaluate_expression(R"(code("p/kernel.cu", "work", "work"))"),
            "```cuda\nwork();\n```\n<sup>[p/kernel.cu](p/kernel.cu)</sup>\n");
}

TEST_F(FixtureRepository, TimesAreMediansOfTheUniformInputUnlessAnotherIsNamed) {
  EXPECT_EQ(evaluate_expression(R"(time("p cub"))"), "20.0 µs");
  EXPECT_EQ(evaluate_expression(R"(time("h100-default: l/p cub sorted f32 2^10"))"), "5.00 µs");
}

TEST_F(FixtureRepository, FormatsDerivedValues) {
  EXPECT_EQ(evaluate_expression(R"(asserted_speedup("cub", "prim"))"), "2,000");
  EXPECT_EQ(evaluate_expression(R"(speedup("cub", "cub sorted"))"), "0.25x");
  EXPECT_EQ(evaluate_expression(R"x(with_transfers("cub") + " " + ceiling("cub"))x"), "3.00 ms 50%");
  EXPECT_EQ(evaluate_expression(R"(duration(us("cub") / 100))"), "200 ns");
  EXPECT_EQ(evaluate_expression(R"(format_number(context("h100-default", "ceilings/read") / 1e9))"), "3,000");
  EXPECT_EQ(evaluate_expression(R"(count("kernel", "per request"))"), "4.5");
}

TEST_F(FixtureRepository, PeersTableQuotesOnlyAFasterComposition) {
  const auto make_cub_json = [](std::string_view variant, int time, std::string_view input) {
    return make_row_json(variant, input, fmt::format(R"("real_time":{},"bytes_per_second":2e12,"role":"cub")", time));
  };
  write_file("reports/baselines/peers.json",
             fmt::format(R"({{"context":{{}},"emulated":[],"benchmarks":[{},{},{},{},{},{}]}})",
                         make_cub_json("cub-sort", 20, "uniform"), make_cub_json("cub", 40, "uniform"),
                         make_sample_json("prim", 10), make_cub_json("cub", 30, "sorted"),
                         make_cub_json("cub-sort", 50, "sorted"), make_sample_json("prim", 10, "sorted")));
  EXPECT_THAT(
      evaluate_expression(R"(peers("peers"))"),
      testing::EndsWith("| l/p, f32 uniform, 2^10 | 40.0 µs | 10.0 µs | 4.00x | 50% | `cub-sort` 20.0 µs, 2.00x |\n"
                        "| l/p, f32 sorted, 2^10 | 30.0 µs | 10.0 µs | 3.00x | 50% |  |"));
}

TEST_F(FixtureRepository, FormatsTables) {
  EXPECT_EQ(evaluate_expression(R"(times("p", "cub"))"),
            "| Timed | time | GB/s | ceiling |\n|---|--:|--:|--:|\n| `cub` | 20.0 µs | 2,000 | 50% |");
  EXPECT_EQ(evaluate_expression(R"(counts("p", "kernel", "sectors,bytes/element"))"),
            "| Emulated | sectors | bytes/element |\n|---|--:|--:|\n| `kernel` | 4,500 | 12.0 |");
  EXPECT_THAT(evaluate_expression(R"(grid("p", "cub", "uniform,sorted"))"),
              testing::EndsWith("| `cub` | 20.0 µs | 5.00 µs |"));
  EXPECT_THAT(evaluate_expression(R"(library("h100-default"))"),
              testing::EndsWith("| l/p | 20.0 µs | 40.0 ms | 0.00x | 50% |"));
}

TEST_F(FixtureRepository, ComparesPrimWithCub) {
  write_file(
      "reports/baselines/wide.json",
      fmt::format(R"({{"context":{{}},"emulated":[],"benchmarks":[{},{},{},{},{}]}})", make_sample_json("prim", 10),
                  make_sample_json("cub", 80), make_sample_json("cub", 5, "sorted"),
                  make_sample_json("prim", 10, "sorted"), make_sample_json("prim", 1, "few")));
  EXPECT_THAT(evaluate_expression(R"(sweep("wide"))"),
              testing::EndsWith("| l/p | 2 | 2.00x | 1 | 0.50x | f32 sorted, 2^10 |"));
  EXPECT_EQ(evaluate_expression(R"(mean_speedup("wide: p uniform,wide: p sorted"))"), "2.00x");
  EXPECT_THAT(evaluate_expression(R"(cases("wide: p"))"),
              testing::EndsWith("| l/p, f32 uniform, 2^10 | 80.0 µs | 10.0 µs | 8.00x |"));
  EXPECT_THAT(evaluate_expression(R"(optimization_steps("wide: p sorted", "prim,cub"))"),
              testing::EndsWith("| `prim` | 10.0 µs | 50% |\n| `cub` | 5.00 µs | 100% |"));
}

class SweepRepository : public FixtureRepository {
 protected:
  static std::string make_timed_row(std::string_view variant, int size, std::string_view fields) {
    return fmt::format(
        R"({{"lab":"l","problem":"p","variant":"{}","dtype":"f32","input":"uniform","size":{},"runs_on":"{}",)"
        R"("bytes_per_second":1e9,"bytes_read":4000000,{}}})",
        variant, size, variant.starts_with("cpu") ? "cpu" : "gpu", fields);
  }

  void write_report(const std::string& name, const std::vector<std::string>& rows) const {
    write_file("reports/baselines/" + name + ".json",
               fmt::format(R"({{"context":{{"gpu":"G","ceilings":{{"read":3e12,"write":2e12,"fp32":5e13}}}},)"
                           R"("emulated":[],"benchmarks":[{}]}})",
                           fmt::join(rows, ",")));
  }

  // Writes two sizes, at which `cpu` takes 20 and 80 us and `cpu-parallel` 15 and 60 us. The GPU takes 10 us, and 50 us
  // with pageable transfers. If `is_tuned`, `cpu-simd` takes 5 and 20 us, and the GPU 18 us with pinned transfers.
  void write_reports(bool is_tuned) const {
    for (const auto& [name, scale] : {std::pair("h100-sweep", 1), {"h100-default", 4}}) {
      const int size = 1024 * scale;
      const auto make_cpu_row = [&](std::string_view variant, int time) {
        return make_timed_row(variant, size, fmt::format(R"("real_time":{})", time * scale));
      };
      std::vector rows{make_cpu_row("cpu", 20), make_cpu_row("cpu-parallel", 15),
                       make_timed_row("prim", size,
                                      fmt::format(R"("real_time":10,"time_with_transfers":50{})",
                                                  is_tuned ? R"(,"time_with_pinned_transfers":18)" : ""))};
      if (is_tuned) rows.push_back(make_cpu_row("cpu-simd", 5));
      write_report(name, rows);
    }
  }
};

TEST_F(SweepRepository, NamesTheBestCpuVariantThatWasRecorded) {
  write_reports(/*is_tuned=*/false);
  EXPECT_EQ(
      evaluate_expression(R"(break_even("p"))"),
      "| The GPU is faster than | with data on the GPU | with pageable transfers |\n|---|---|---|\n"
      "| the naive loop, `cpu` | at every size (8.00x at 2^12) | from 2^12 (1.60x at 2^12) |\n"
      "| the best CPU variant recorded, `cpu-parallel` | at every size (6.00x at 2^12) | from 2^12 (1.20x at 2^12) |");
  EXPECT_THAT(evaluate_expression(R"(times("p", "cpu,cpu-simd?"))"),
              testing::EndsWith("| `cpu` | 80.0 µs | 1.00 |  |"));
  EXPECT_THAT(evaluate_expression(R"(overview("h100-default"))"),
              testing::StartsWith("| Problem | `cpu` | `cpu-parallel` | `prim` | `prim` with transfers |"));
  for (const char* expression :
       {R"(break_even("q?"))", R"(times("q?", "cpu"))", R"(optimization_steps("q?", "cpu"))"}) {
    EXPECT_EQ(evaluate_expression(expression), "These measurements have not been recorded yet.");
  }
  EXPECT_THAT(get_error_message(R"(break_even("q"))"), testing::HasSubstr("matches 0 series"));
  EXPECT_THAT(get_error_message(R"(break_even("p", "simd", "with_transfers"))"),
              testing::HasSubstr("expected one of cpu, best_cpu"));
}

TEST_F(SweepRepository, UsesTunedVariantsAndPinnedTransfersOnceTheyAreRecorded) {
  write_reports(/*is_tuned=*/true);
  EXPECT_EQ(evaluate_expression(R"x(best_cpu("p") + time("p best-cpu"))x"), "`cpu-simd`20.0 µs");
  EXPECT_EQ(evaluate_expression(R"(break_even("p", "best_cpu", "with_transfers"))"), "at no size");
  EXPECT_THAT(evaluate_expression(R"(times("p", "cpu,cpu-simd?"))"), testing::HasSubstr("| `cpu-simd` | 20.0 µs |"));
  EXPECT_THAT(evaluate_expression("gpu_speedups()"),
              testing::EndsWith("| l/p | `cpu-simd` | 8.00x | 1.60x | 4.44x | 2.00x | 0.400x | 1.11x |"));
  EXPECT_THAT(evaluate_expression(R"(break_even_sizes("p"))"),
              testing::EndsWith("| at every size | from 2^12 | at every size | from 2^12 | at no size | from 2^12 |"));
}

TEST_F(SweepRepository, GeneratesTheRecordedGpuFromTheBaselines) {
  write_reports(/*is_tuned=*/true);
  write_file("reports/recorded_gpu.cc", "");
  EXPECT_THAT(find_stale_files().at(0).updated_text, testing::HasSubstr(R"(
    .name = "G",
    .ceilings = {.read = 3e+12, .write = 2e+12, .fp32 = 5e+13},
    .launch_microseconds = 10,
    .transfer_microseconds = 8,
    .pageable_bandwidth = 1e+11,
    .pinned_bandwidth = 5e+11,
)"));
}

TEST_F(FixtureRepository, ReportsTheCauseOfAnInvalidExpression) {
  const std::pair<const char*, const char*> error_cases[] = {
      {R"(time("p"))", "matches 2 verified rows of h100-default.json"},
      {R"(time("p cub 2^24"))", "matches 0 verified rows"},
      {R"(time("p broken"))", "matches 0 verified rows"},
      {R"(time("a100: p cub"))", "cannot read"},
      {R"(time("emulator: p kernel"))", "was emulated, and has no time"},
      {R"(count("h100-default: cub", "sectors"))", "was timed, and has no counts"},
      {R"(count("kernel", "cycles"))", "no column \"cycles\""},
      {R"(asserted_speedup("prim", "cub"))", "is not faster than"},
      {R"(code("p/gone.cu", "solve"))", "cannot read"},
      {R"(code("p/kernel.cu", "gone"))", "no line defines gone"},
      {R"(tine("p cub"))", "unknown function tine"},
  };
  for (const auto& [expression, expected_message] : error_cases) {
    EXPECT_THAT(get_error_message(expression),
                testing::AllOf(testing::StartsWith("labs/l/README.md:1: "), testing::HasSubstr(expected_message)));
  }
}

}  // namespace
}  // namespace docgen
