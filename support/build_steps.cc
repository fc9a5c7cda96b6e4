#include "support/build_steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <thread>

#include "support/dependency_stamp.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/output_file.h"
#include "support/process.h"
#include "support/read_file.h"
#include "support/temporary_directory.h"

namespace support {
namespace {

namespace fs = std::filesystem;

constexpr process::Limits kCompilerLimits{
    .cpu_seconds = 3600, .memory_bytes = std::numeric_limits<std::size_t>::max(), .output_bytes = 64 << 20};

std::string serialize_command(const BuildStep& step) {
  return fmt::format("{}{}", step.command, read_compiler_variables());
}

void throw_if_machine_failure(const BuildStep& step, const process::Result& failure) {
  const std::string compiler_name = fs::path(step.command.front()).filename();
  if (failure.was_killed() || failure.exceeded_limit != process::ExceededLimit::kNone) {
    throw EnvironmentError(compiler_name + ' ' + process::describe_termination(failure, kCompilerLimits));
  }
  if (failure.output.contains("No space left on device")) {
    throw EnvironmentError(compiler_name + " failed: the disk is full");
  }
}

void record_success(const BuildStep& step, const std::string& output, fs::file_time_type start_time) {
  OutputFile(step.get_path(".log")).write(output);
  OutputFile(step.get_path(".command")).write(serialize_command(step));
  std::vector<std::string> input_paths = step.input_paths;
  input_paths.push_back(step.command.front());
  if (fs::exists(step.get_path(".d"))) input_paths.append_range(parse_dependency_file(read_file(step.get_path(".d"))));
  write_stamp(step.get_path(".stamp"), input_paths, start_time);
}

}  // namespace

std::vector<std::string> read_compiler_variables() {
  return {read_variable("NVCC_PREPEND_FLAGS"), read_variable("NVCC_APPEND_FLAGS"),
          read_variable("NVCC_CCBIN"),         read_variable("CPATH"),
          read_variable("CPLUS_INCLUDE_PATH"), read_variable("LIBRARY_PATH")};
}

std::vector<BuildStep> select_stale_steps(std::vector<BuildStep> steps) {
  std::erase_if(steps, [](const BuildStep& step) {
    return fs::exists(step.output_path) && fs::exists(step.get_path(".command")) &&
           read_file(step.get_path(".command")) == serialize_command(step) && is_stamp_current(step.get_path(".stamp"));
  });
  return steps;
}

std::optional<BuildFailure> run_build_steps(std::span<const BuildStep> steps, std::string& compiler_output) {
  const TemporaryDirectory temporary_directory;
  const auto start_time = fs::file_time_type::clock::now();
  std::deque<process::Child> children;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    while (children.size() < std::min(steps.size(), index + std::max(std::thread::hardware_concurrency(), 1U))) {
      const BuildStep& step = steps[children.size()];
      fs::remove(step.get_path(".stamp"));
      children.emplace_back(
          [&] {
            setenv("TMPDIR", temporary_directory.path().c_str(), 1);
            process::exec_command(step.command);
          },
          kCompilerLimits);
    }
    const process::Result& result = children[index].finish();
    if (!result.succeeded()) throw_if_machine_failure(steps[index], result);
    compiler_output += result.output;
    if (!result.succeeded()) return BuildFailure{&steps[index], result.output};
    record_success(steps[index], result.output, start_time);
  }
  return std::nullopt;
}

}  // namespace support
