#include "cli/exec_command.h"

#include <fmt/format.h>

#include <iostream>
#include <optional>

#include "cli/exit_status.h"
#include "cli/json_report_kind.h"
#include "cli/machine.h"
#include "cli/view_output.h"
#include "executor/program_build.h"
#include "executor/program_findings.h"
#include "executor/program_report.h"
#include "support/errors.h"
#include "support/output_file.h"
#include "support/stop_signals.h"
#include "support/temporary_directory.h"

namespace cli {
namespace {

executor::ProgramOutcome build_and_run(const executor::ProgramSources& sources, const executor::RunOptions& options) {
  if (!sources.executable_path.empty()) {
    return executor::run_program(sources.executable_path, sources.executable_path, options);
  }
  const support::TemporaryDirectory directory;
  const std::filesystem::path executable_path = directory.path() / "program";
  const executor::BuiltProgram program = executor::build_program(sources, executable_path);
  std::cerr << checker::sanitize_text(program.compiler_output);
  if (!program.can_run || options.check_level != executor::CheckLevel::kNone) {
    for (const checker::Finding& finding : program.findings)
      std::cerr << executor::format_program_finding(finding, sources.name);
  }
  if (!program.can_run) return {.findings = program.findings, .exit_status = kExitError};
  executor::ProgramOutcome outcome = executor::run_program(executable_path, "./" + sources.name, options);
  if (options.check_level != executor::CheckLevel::kNone)
    outcome.findings.insert_range(outcome.findings.begin(), program.findings);
  outcome.exit_status = executor::get_exit_status(outcome.findings).value_or(outcome.exit_status);
  return outcome;
}

view::Page make_program_page(const std::string& name, const executor::ProgramOutcome& outcome) {
  view::Page page{.title = name, .run = {.launches = outcome.launch_traces}, .findings = outcome.findings};
  if (outcome.checked.contains("launches")) page.run.launch_count = outcome.checked["launches"].get<std::uint64_t>();
  for (const checker::Finding& finding : outcome.findings) {
    for (const checker::Location& location : finding.locations)
      page.sources.try_emplace(location.file, checker::read_source_text(location.file));
  }
  return page;
}

}  // namespace

int run_exec_command(ExecOptions options) {
  process::defer_stop_signals();
  const executor::ProgramSources sources = executor::parse_program_sources(options.build_arguments);
  std::optional<support::OutputFile> report_file;
  if (!options.report_path.empty()) report_file.emplace(options.report_path, kJsonReport);
  options.run.counts_traffic = report_file.has_value();
  std::optional<support::OutputFile> view_file;
  if (!options.view_path.empty()) view_file.emplace(options.view_path, view::kPageKind);
  if (report_file && view_file &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(options.report_path)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(options.view_path))) {
    throw support::UsageError(
        fmt::format("--report and --view both name {:?}; give each its own file", options.view_path));
  }
  options.run.traces_launches = view_file.has_value();

  const executor::ProgramOutcome outcome = build_and_run(sources, options.run);
  if (outcome.findings.empty() && outcome.exit_status != 0) {
    std::cerr << fmt::format("primlab: the program exited with status {}\n", outcome.exit_status);
  }
  std::cerr << executor::format_conclusion(sources.name, outcome.findings);
  if (report_file) {
    reports::Json context = make_report_context(std::nullopt, /*emulated=*/true, /*seed=*/0);
    context["executable"] = sources.name;
    context["complete"] = true;
    context["commit"] = "unknown";  // primlab's own commit does not identify the measured program.
    report_file->write(executor::format_program_report(outcome, context));
  }
  if (view_file) write_view(*view_file, make_program_page(sources.name, outcome));
  return outcome.exit_status;
}

}  // namespace cli
