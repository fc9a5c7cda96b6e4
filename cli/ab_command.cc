#include "cli/ab_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "cli/benchmark_binary.h"
#include "cli/directory_revisions.h"
#include "cli/problem_arguments.h"
#include "reports/gate/interleave.h"
#include "reports/store/read.h"
#include "support/errors.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSideNames{"old", "new"};

// Returns whether `path` is a file or a directory tree that contains a file. Empty directories are ignored, because an
// A/B test that fails validation leaves them behind and must be retryable with the same --out.
bool contains_files(const fs::path& path) {
  if (!fs::is_directory(path)) return fs::exists(path);
  return !std::ranges::all_of(fs::recursive_directory_iterator(path),
                              [](const auto& entry) { return entry.is_directory(); });
}

RunOptions restrict_to_batch(RunOptions options, const reports::Batch& batch) {
  options.request = {.targets = batch.problems,
                     .variants = batch.variants,
                     .dtypes = {batch.dtype},
                     .inputs = {batch.input},
                     .sizes = {batch.size},
                     .seed = options.request.seed};
  return options;
}

}  // namespace

int run_ab_test(const AbOptions& options) {
  if (const auto& out = options.run.out; out && contains_files(*out)) {
    throw support::UsageError(
        fmt::format("--out {:?} is a file or a non-empty directory; choose a new or empty directory", out->string()));
  }
  const std::vector<std::string> side_names{options.old_build, options.new_build};
  const std::vector<std::string>& targets = options.run.request.targets;
  std::list<support::CacheEntry> revision_trees;
  const std::vector<BenchmarkBinary> binaries = std::ranges::any_of(targets, is_directory_argument)
                                                    ? resolve_directory_sides(side_names, targets, revision_trees)
                                                    : resolve_binaries(side_names);
  std::array requests{binaries[0].apply_defaults(options.run), binaries[1].apply_defaults(options.run)};
  for (std::size_t side_index = 0; side_index < binaries.size(); ++side_index) {
    binaries[side_index].build_variants(requests[side_index]);
  }
  const fs::path output_directory = options.run.out ? *options.run.out : make_report_path("-ab");

  std::array<int, 2> process_counts{};
  const reports::ProcessRunner run_process = [&](reports::Side side, const std::optional<reports::Batch>& batch) {
    const auto side_index = static_cast<std::size_t>(side);
    RunOptions request = batch ? restrict_to_batch(requests[side_index], *batch) : requests[side_index];
    request.out = output_directory / kSideNames[side_index] / fmt::format("{:03}.json", ++process_counts[side_index]);
    fs::create_directories(request.out->parent_path());
    std::cerr << fmt::format(
        "[{} {}] {}\n", kSideNames[side_index], process_counts[side_index],
        batch ? fmt::format("rerun: {} of {}", fmt::join(batch->variants, ","), fmt::join(batch->problems, " "))
              : "every case");
    binaries[side_index].run_cases(request);
    reports::Run run = reports::read_run(*request.out);
    if (!run.gpu.empty()) requests[side_index].gpu_info_report = *request.out;
    return run;
  };
  return print_comparison(reports::compare_interleaved(run_process, options.process_count, options.gate.policy),
                          options.gate.output_format);
}

}  // namespace cli
