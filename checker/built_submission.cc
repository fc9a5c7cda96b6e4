#include "checker/built_submission.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <regex>
#include <utility>

#include "support/errors.h"

namespace checker {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxDisplayedOutputBytes = 2000;
constexpr std::size_t kMaxHeaderLineCount = 1000;
constexpr process::Limits kBuildLimits{
    .cpu_seconds = 120, .memory_bytes = std::size_t{3} << 30, .output_bytes = 1 << 20};
constexpr std::size_t kMaxOutputBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxHostThreads = 64;
constexpr std::size_t kMaxGpuHostMemoryBytes = std::size_t{8} << 30;
constexpr std::size_t kMaxEmulatorMemoryBytes = std::size_t{512} << 20;

// The limit on the judge's dataset and the emulator together. A container of Gradescope has 768 MB.
constexpr std::size_t kMaxTotalMemoryBytes = std::size_t{660} << 20;

// The runner limits the time of host code and the number of emulated instructions itself. This allowance for emulation
// applies only to a file that evades both limits.
constexpr unsigned kMaxEmulationSeconds = 240;

// Returns a header that defines `macros`, each of which is NAME or NAME=VALUE. Throws UsageError if one is malformed.
std::string format_macro_header(const std::vector<std::string>& macros) {
  static const std::regex kNamePattern(R"([A-Za-z_]\w{0,255}(\([\w ,.]{0,255}\))?)");
  std::string text;
  for (const std::string& macro : macros) {
    const std::string name = macro.substr(0, macro.find('='));
    if (!std::regex_match(name, kNamePattern) || macro.contains('\n')) {
      throw support::UsageError(fmt::format("-D {:?} must have the form NAME or NAME=VALUE, on one line", macro));
    }
    text += fmt::format("#define {} {}\n\n", name, name == macro ? "1" : macro.substr(name.size() + 1));
  }
  return text;
}

constexpr std::string_view kProblemHeaderDirectory = "problem-headers";

void copy_problem_headers(const bench::Problem& problem, const fs::path& destination) {
  for (const std::string_view name : problem.headers) {
    fs::create_directories((destination / name).parent_path());
    fs::copy_file(fs::path(problem.directory) / name, destination / name);
  }
}

}  // namespace

BuiltSubmission::BuiltSubmission(const bench::Problem& problem, const Submission& submission,
                                 const JudgeOptions& options, const Isolation& isolation,
                                 const std::optional<bench::GpuInfo>& gpu, Outcome& outcome)
    : problem_(problem),
      options_(options),
      isolation_(isolation),
      outcome_(outcome),
      config_{.guarded = gpu && options.guarded,
              .core_count = options.core_count,
              .time_limit_seconds = options.time_limit_seconds} {
  if (gpu) {
    config_.compute_capability = gpu->compute_capability;
    config_.l2_bytes = gpu->l2_bytes;
  }
  if (!options.rules.thrust) config_.forbidden_libraries.emplace_back("thrust");
  if (!options.rules.lib) config_.forbidden_libraries.emplace_back("lib");
  std::ofstream(work_directory_.path() / kMacroHeaderName) << format_macro_header(options.macros);
  copy_problem_headers(problem, work_directory_.path() / kProblemHeaderDirectory);
  isolation.populate_work_directory(work_directory_.path(), submission);
  add_include_directories(submission);
  build_module(submission);
}

void BuiltSubmission::add_include_directories(const Submission& submission) {
  const auto add_directory = [&](std::string_view name, const fs::path& display_path) {
    config_.include_directories.emplace_back(name);
    config_.display_paths[fmt::format("{}/", name)] = display_path / "";
  };
  config_.display_paths[std::string(kSourceName)] = submission.name();
  // The problem's headers take precedence over the submission's copies of them.
  add_directory(kProblemHeaderDirectory, "");
  for (const std::string_view name : problem_.headers) {
    // `#pragma once` treats two copies as one file only if their modification times are equal.
    std::error_code error;
    const auto time = fs::last_write_time(work_directory_.path() / kIncludeDirectory / name, error);
    if (!error) fs::last_write_time(work_directory_.path() / kProblemHeaderDirectory / name, time);
  }
  for (const std::string_view name : {kDecodedHeaderDirectory, kIncludeDirectory}) {
    add_directory(name, fs::path(submission.name()).parent_path());
  }
  for (const fs::path& directory : options_.include_directories) {
    if (std::error_code error; !fs::is_directory(directory, error)) {
      throw support::UsageError(fmt::format("-I {:?} is not a directory", directory.string()));
    }
    const std::string name = fmt::format("include-{}", config_.include_directories.size());
    fs::create_directory_symlink(fs::absolute(directory), work_directory_.path() / name);
    add_directory(name, directory);
  }
}

RunnerProcess::Handlers BuiltSubmission::make_handlers() {
  RunnerProcess::Handlers handlers{
      .on_finding = [this](Finding finding) { on_finding_(std::move(finding)); },
      .on_source_line =
          [this](const Location& location, const std::string& text) {
            if (outcome_.header_lines.size() >= kMaxHeaderLineCount || location.file.size() > PATH_MAX) return;
            outcome_.header_lines[location] = text.substr(0, kMaxSourceLineLength);
          }};
  if (options_.traces_case)
    handlers.on_launch_trace = [this](std::string launch) { outcome_.trace.launches.push_back(std::move(launch)); };
  return handlers;
}

void BuiltSubmission::build_module(const Submission& submission) {
  on_finding_ = [&](Finding finding) {
    if (finding.cause.empty()) {
      finding.cause = submission.is_whole_program() ? submission.format_exec_advice() : describe_required_signature();
    }
    outcome_.add_finding(std::move(finding));
  };
  process::Limits limits = kBuildLimits;
  limits.deadline = options_.deadline;
  RunnerProcess runner(isolation_, work_directory_.path(), config_, limits, make_handlers());
  try {
    can_run_ = runner.receive_reply().at("can_run");
  } catch (const ChannelClosed&) {
    on_finding_(runner.describe_termination().finding);
  }
  config_.step = RunnerConfig::kRun;
}

std::size_t BuiltSubmission::get_max_dataset_bytes() const {
  // The runner has a copy of each array, and needs some memory for temporary arrays.
  return (is_emulated() ? kMaxTotalMemoryBytes : kMaxGpuHostMemoryBytes) / 5 * 2;
}

void BuiltSubmission::start_runner(std::size_t memory_bytes) {
  stop_runner();
  runner_memory_bytes_ = memory_bytes;
  const process::Limits limits{options_.time_limit_seconds,
                               memory_bytes,
                               kMaxOutputBytes,
                               kMaxHostThreads,
                               options_.deadline,
                               is_emulated() ? kMaxEmulationSeconds : 0};
  device_.emplace(runner_.emplace(isolation_, work_directory_.path(), config_, limits, make_handlers()));
  match_ = match_signature(problem_, runner_->receive_reply().at("signatures"), options_.rules.allow_any_type);
}

std::optional<Termination> BuiltSubmission::run_step(std::size_t dataset_bytes, const Step& step,
                                                     const std::function<void(Finding)>& on_finding) {
  const std::size_t memory_bytes =
      is_emulated() ? std::min(kMaxEmulatorMemoryBytes, kMaxTotalMemoryBytes - dataset_bytes) : kMaxGpuHostMemoryBytes;
  on_finding_ = on_finding;
  Termination termination;
  try {
    if (!runner_ || memory_bytes < runner_memory_bytes_) start_runner(memory_bytes);
    if (match_) {
      step(*device_, *match_);
      return std::nullopt;
    }
    termination.finding = {FindingKind::kCompileError, kWrongParametersMessage, describe_required_signature()};
  } catch (const ChannelClosed&) {
    termination = runner_->describe_termination();
  } catch (const reports::Json::exception&) {
    termination.finding = {FindingKind::kCrash, "the file wrote to the checker's own socket",
                           "Host code wrote to a descriptor that it did not open."};
  }
  stop_runner();
  return termination;
}

void BuiltSubmission::stop_runner() {
  if (!runner_) return;
  const std::string& output = runner_->wait_for_exit().output;
  if (outcome_.output.empty()) {
    outcome_.output = output.substr(0, options_.size ? kMaxOutputBytes : kMaxDisplayedOutputBytes);
    outcome_.is_output_truncated = outcome_.output.size() < output.size();
  }
  device_.reset();
  runner_.reset();
}

std::string BuiltSubmission::describe_required_signature() const {
  return fmt::format("{} needs: {}", problem_.full_name(), format_exercise_signature(problem_));
}

}  // namespace checker
