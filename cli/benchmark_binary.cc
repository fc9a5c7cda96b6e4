#include "cli/benchmark_binary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <ranges>
#include <set>

#include "bench/harness/variant_modules.h"
#include "cli/exit_status.h"
#include "reports/report.h"
#include "support/errors.h"
#include "support/modules.h"
#include "support/process.h"
#include "support/resources.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

using process::kNoLimits;

// The default sample count for GPU variants. For a short kernel, the within-process variance exceeds the
// between-process variance, and an additional sample is much cheaper than an additional process.
constexpr int kGpuSampleCount = 45;

// Returns the output of `command` without trailing newlines. Throws unless it exits with at most `max_exit_status`.
std::string execute_command(const std::vector<std::string>& command, int max_exit_status = kExitSuccess) {
  const process::Result result = process::run(command, kNoLimits);
  std::string output = result.output.substr(0, result.output.find_last_not_of('\n') + 1);
  if (WIFEXITED(result.wait_status) && WEXITSTATUS(result.wait_status) <= max_exit_status) return output;
  constexpr std::string_view kErrorPrefix = "primlab: ";
  if (output.starts_with(kErrorPrefix)) throw support::UsageError(output.substr(kErrorPrefix.size()));
  throw support::EnvironmentError(
      fmt::format("{} {}:\n{}", command.front(), process::describe_termination(result, kNoLimits), output));
}

// Matches `name` against `patterns` with the rules of `run`, which later rejects any pattern that matches nothing.
bool matches_any_pattern(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](std::string pattern) {
    if (pattern.ends_with('/')) pattern.pop_back();
    return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD | FNM_LEADING_DIR) == 0;
  });
}

// Returns $PRIMLAB_CHECKOUT, which the launcher sets, or nullptr in a bundle, which has no checkout.
const char* get_checkout_directory() { return std::getenv("PRIMLAB_CHECKOUT"); }

std::string get_revision_script(const std::string& name) {
  if (get_checkout_directory() == nullptr) {
    throw support::UsageError(
        fmt::format("{:?} is not a bundle, and a git revision needs ./primlab in a checkout", name));
  }
  return fs::path(get_checkout_directory()) / "tools/launcher/revision";
}

}  // namespace

std::optional<fs::path> find_executable(const std::string& name) {
  std::error_code ignored_error;
  if (get_checkout_directory() != nullptr && fs::equivalent(name, get_checkout_directory(), ignored_error)) {
    return support::get_program_path();
  }
  const fs::path program = fs::is_directory(name) ? fs::path(name) / "primlab" : fs::path(name);
  if (!fs::is_regular_file(program)) return std::nullopt;
  if (access(program.c_str(), X_OK) != 0) {
    throw support::UsageError(
        fmt::format("{:?} is not executable; 'primlab compare' is the command for reports", program.string()));
  }
  return fs::absolute(program);
}

reports::Json BenchmarkBinary::query_problems(const std::string& directory) const {
  std::vector<std::string> command{program_, "list", "--json"};
  if (!directory.empty()) command.push_back(directory);
  const std::string output = execute_command(command);
  // Warnings may precede the listing, whose only unindented opening brace is its first character.
  const auto listing = reports::Json::parse(output.substr(output.rfind("\n{") + 1), nullptr, false);
  if (!listing.contains("problems")) {
    throw support::UsageError(fmt::format("{:?} is not a primlab executable", program_.string()));
  }
  reports::Json problems = reports::Json::object();
  for (const reports::Json& problem : listing["problems"]) {
    problems[problem.at("lab").get<std::string>() + '/' + problem.at("problem").get<std::string>()] = problem;
  }
  return problems;
}

reports::Json BenchmarkBinary::list_problems(const std::vector<std::string>& targets) const {
  reports::Json problems = reports::Json::object();
  for (const auto& [name, directory] : directory_by_problem_) problems.update(query_problems(directory));
  if (!problems.empty()) return problems;
  const reports::Json lab_problems = query_problems("");
  for (const auto& [name, problem] : lab_problems.items()) {
    if (targets.empty() || matches_any_pattern(targets, name)) problems[name] = problem;
  }
  return problems;
}

void BenchmarkBinary::use_directories(const std::vector<std::string>& directories) {
  for (const std::string& directory : directories) {
    const std::string name = query_problems(directory).begin().key();
    const auto [entry, is_new] = directory_by_problem_.emplace(name, directory);
    if (is_new || fs::equivalent(entry->second, directory)) continue;
    throw support::UsageError(fmt::format("{:?} and {:?} both have the name {}", entry->second, directory, name));
  }
}

RunOptions BenchmarkBinary::apply_defaults(RunOptions options) const {
  bench::Request& request = options.request;
  if (!directory_by_problem_.empty()) request.targets.assign_range(std::views::keys(directory_by_problem_));
  std::set<std::string> gpu_variant_names;
  bool requests_cpu_variant = options.device == DeviceChoice::kCpuOnly;
  for (const reports::Json& problem : list_problems(request.targets)) {
    for (const reports::Json& variant : problem.at("variants")) {
      if (variant.at("runs_on") == "gpu") {
        gpu_variant_names.insert(variant.at("name"));
      } else if (matches_any_pattern(request.variants, variant.at("name"))) {
        requests_cpu_variant = true;
      }
    }
  }
  if (requests_cpu_variant) return options;
  if (request.variants.empty()) request.variants.assign_range(gpu_variant_names);
  options.measure.samples = options.measure.samples.value_or(kGpuSampleCount);
  return options;
}

void BenchmarkBinary::build_variants(const RunOptions& options) const {
  const bool is_checkout = support::find_own_checkout() && program_ == support::get_program_path();
  if ((revision_.empty() && !is_checkout) || !directory_by_problem_.empty()) return;
  const bench::Request& request = options.request;
  const bench::Processor gpu_variant_processor =
      detect_gpu(options.device).gpu ? bench::Processor::kGpu : bench::Processor::kEmulator;
  std::set<std::string> module_names;
  const reports::Json problems = list_problems(request.targets);
  for (const auto& [name, problem] : problems.items()) {
    for (const reports::Json& variant : problem.at("variants")) {
      if (!request.variants.empty() && !matches_any_pattern(request.variants, variant.at("name"))) continue;
      if (variant.at("runs_on") == "cpu") {
        module_names.insert(bench::get_module_name(name, bench::Processor::kCpu));
      } else if (options.device != DeviceChoice::kCpuOnly) {
        module_names.insert(bench::get_module_name(name, gpu_variant_processor));
      }
    }
  }
  if (revision_.empty()) return support::build_modules(std::vector(std::from_range, module_names));
  std::vector<std::string> command{get_revision_script(revision_), "build", revision_};
  command.append_range(module_names);
  execute_command(command);
}

void BenchmarkBinary::run_cases(const RunOptions& options) const {
  const bench::Request& request = options.request;
  std::vector<std::string> command{program_, "run"};
  const auto add_option = [&](const char* option, const auto& value) {
    const std::string text = fmt::to_string(value);
    if (!text.empty()) command.push_back(fmt::format("--{}={}", option, text));
  };
  add_option("variant", fmt::join(request.variants, ","));
  add_option("size", fmt::join(request.sizes, ","));
  add_option("dtype", fmt::join(request.dtypes, ","));
  add_option("input", fmt::join(request.inputs, ","));
  add_option("seed", request.seed);
  add_option("device", get_device_name(options.device));
  add_option("out", options.out.value().string());
  if (options.measure.samples) add_option("samples", *options.measure.samples);
  for (const std::string& target : request.targets) {
    command.push_back(directory_by_problem_.empty() ? target : directory_by_problem_.at(target));
  }
  setenv(kNoPageVariable, "1", 1);
  setenv(kSameGpuVariable, options.gpu_info_report.c_str(), 1);
  execute_command(command, kExitCheckFailed);
}

std::vector<BenchmarkBinary> resolve_binaries(const std::vector<std::string>& names) {
  // Validates all names first, so that a misspelled name is reported before any build starts.
  for (const std::string& name : names) {
    if (!find_executable(name)) execute_command({get_revision_script(name), "find", name});
  }
  std::vector<BenchmarkBinary> binaries;
  for (const std::string& name : names) {
    if (const std::optional<fs::path> program = find_executable(name)) {
      binaries.emplace_back(*program);
    } else {
      std::cerr << "primlab: building " << name << " unless it is cached; the first revision takes a few minutes\n";
      binaries.emplace_back(execute_command({get_revision_script(name), "build", name}), name);
    }
  }
  return binaries;
}

}  // namespace cli
