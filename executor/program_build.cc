#include "executor/program_build.h"

#include <boost/algorithm/string/trim.hpp>
#include <boost/scope/scope_exit.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "checker/diagnostics.h"
#include "checker/submission.h"
#include "executor/program_findings.h"
#include "executor/toolkit.h"
#include "support/build_steps.h"
#include "support/cache.h"
#include "support/errors.h"
#include "support/output_file.h"
#include "support/read_file.h"

namespace executor {
namespace {

namespace fs = std::filesystem;

using support::BuildStep;

constexpr std::size_t kMaxCachedPrograms = 100;

// Returns the step that compiles `source_path`. A file that nvcc cannot read, such as UTF-16, is decoded into a copy.
BuildStep plan_compilation(const ProgramSources& sources, const std::string& source_path, const fs::path& object_path) {
  BuildStep step{object_path, sources.options, {source_path}};
  std::string compiled_path = source_path;
  if (const auto size = fs::file_size(source_path); size > 0 && size <= checker::kMaxSourceBytes) {
    if (const checker::Submission source(source_path); source.needs_decoding()) {
      compiled_path = step.get_path(".decoded");
      support::OutputFile(compiled_path).write(fmt::format("#line 1 \"{}\"\n{}", source_path, source.text()));
      step.command.insert(step.command.begin(), {"-I", fs::absolute(source_path).parent_path()});
    }
  }
  step.command.append_range(
      std::vector<std::string>{"-x", sources.language.empty() ? get_source_language(source_path) : sources.language,
                               "-c", compiled_path, "-MD", "-MF", step.get_path(".d"), "-o", object_path});
  return step;
}

BuildStep plan_link(const ProgramSources& sources, const std::vector<BuildStep>& compilations, const fs::path& path) {
  BuildStep step{path};
  for (const BuildStep& compilation : compilations) step.input_paths.push_back(compilation.output_path);
  step.input_paths.append_range(sources.binary_paths);
  step.command = step.input_paths;
  step.command.append_range(sources.options);
  step.command.append_range(
      std::vector<std::string>{"-Xlinker", "--dependency-file=" + step.get_path(".d").string(), "-o", path});
  return step;
}

// Throws UsageError if `output` shows that nvcc rejected its arguments.
void throw_if_argument_error(const std::string& output) {
  if (const std::size_t offset = output.find("nvcc fatal"); offset != std::string::npos) {
    const std::size_t start = output.find(':', offset) + 1;
    throw support::UsageError("nvcc: " + boost::trim_copy(output.substr(start, output.find('\n', start) - start)));
  }
}

// Runs those of `steps` that are out of date, and appends their output to `compiler_output`. The command of each step
// is nvcc's arguments. Returns the first failure, or else the logs of all `steps`.
checker::NvccResult run_steps(const Toolkit& toolkit, std::vector<BuildStep> steps, std::string& compiler_output) {
  for (BuildStep& step : steps) step.command = toolkit.make_nvcc_command(step.command);
  const std::vector<BuildStep> stale_steps = support::select_stale_steps(steps);
  if (const auto failure = support::run_build_steps(stale_steps, compiler_output)) {
    throw_if_argument_error(failure->output);
    return {false, failure->output};
  }
  checker::NvccResult result{true};
  for (const BuildStep& step : steps) result.output += support::read_file(step.get_path(".log"));
  return result;
}

// Returns everything that determines the build, other than the contents of files.
std::string make_cache_key(const Toolkit& toolkit, const ProgramSources& sources) {
  std::vector<std::string> context{fs::current_path(), sources.language};
  context.append_range(support::read_compiler_variables());
  return fmt::format("{}{}{}{}", toolkit.make_nvcc_command(sources.options), sources.source_paths, sources.binary_paths,
                     context);
}

}  // namespace

BuiltProgram build_program(const ProgramSources& sources, const fs::path& output_path) {
  const Toolkit toolkit;
  const support::CacheEntry cache_entry("programs", make_cache_key(toolkit, sources), kMaxCachedPrograms);
  const fs::path& directory = cache_entry.path();
  const fs::path executable_path = directory / "program";
  const boost::scope::scope_exit remove_if_never_built([&] {
    if (std::error_code error; !fs::exists(executable_path, error)) fs::remove_all(directory, error);
  });

  std::vector<BuildStep> compilations;
  compilations.reserve(sources.source_paths.size());
  for (const std::string& path : sources.source_paths) {
    compilations.push_back(plan_compilation(sources, path, directory / fmt::format("{}.o", compilations.size())));
  }
  BuiltProgram program;
  checker::NvccResult result = run_steps(toolkit, compilations, program.compiler_output);
  if (result.succeeded) {
    checker::NvccResult link_result =
        run_steps(toolkit, {plan_link(sources, compilations, executable_path)}, program.compiler_output);
    if (!link_result.succeeded) result = std::move(link_result);
  }
  checker::BuildDiagnosis diagnosis = checker::diagnose_build(result, is_program_file);
  program.can_run = diagnosis.can_run;
  program.findings = std::move(diagnosis.findings);
  for (checker::Finding& finding : program.findings) {
    for (checker::Location& location : finding.locations)
      location.file = shorten_path(location.file, fs::current_path());
  }
  // A copy runs, so that another `exec` may rebuild the program meanwhile.
  if (program.can_run) fs::copy_file(executable_path, output_path);
  return program;
}

}  // namespace executor
