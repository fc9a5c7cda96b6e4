// The command-line options of `list`, `compare`, `ab`, `history` and `report`.
#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <iostream>
#include <memory>

#include "cli/ab_command.h"
#include "cli/compare_command.h"
#include "cli/descriptions.h"
#include "cli/exit_status.h"
#include "cli/history_command.h"
#include "cli/list_command.h"
#include "cli/options.h"
#include "cli/problem_arguments.h"
#include "cli/report_command.h"
#include "cli/run_options.h"
#include "support/errors.h"

namespace cli {
namespace {

// Adds the option `name`, which accepts a percentage within `range`, such as 5 or 5%, and stores it in `fraction`.
void add_percent_option(CLI::App& command, const std::string& name, double& fraction, std::array<double, 2> range,
                        const std::string& help) {
  const auto parse_percent = [&fraction, name, range](const std::string& argument) {
    double percent = 0;
    const bool is_number = CLI::detail::lexical_cast(argument.substr(0, argument.find_last_not_of("% ") + 1), percent);
    if (!is_number || !(percent >= range[0] && percent <= range[1])) {
      throw support::UsageError(
          fmt::format("{} takes a percentage from {} to {}, not {:?}", name, range[0], range[1], argument));
    }
    fraction = percent / 100;
  };
  command
      .add_option_function<std::string>(name, parse_percent, fmt::format("{} (default: {:g})", help, fraction * 100))
      ->type_name("PERCENT");
}

void add_policy_options(CLI::App& command, reports::Policy& policy) {
  add_percent_option(command, "--threshold", policy.threshold, {0, 1000}, "Minimum change of a time that is reported");
  add_percent_option(command, "--count-threshold", policy.count_threshold, {0, 1000},
                     "Maximum accepted increase of an emulator counter");
  add_percent_option(command, "--noise", policy.noise, {0, 100},
                     "Noise between processes that is assumed when there are too few to measure it");
  add_percent_option(command, "--confidence", policy.confidence, {50, 99.999},
                     "Simultaneous confidence level of all intervals");
}

CLI::Option* add_format_flag(CLI::App& command, const std::string& name, OutputFormat& output_format,
                             OutputFormat selected_format, const std::string& help) {
  return command.add_flag_callback(name, [&output_format, selected_format] { output_format = selected_format; }, help);
}

void add_gate_options(CLI::App& command, GateOptions& options) {
  add_policy_options(command, options.policy);
  command.add_flag("--allow-different-gpus", options.policy.allow_different_gpus,
                   "Compare reports from different GPUs, with a warning");
  CLI::Option* const json_flag =
      add_format_flag(command, "--json", options.output_format, OutputFormat::kJson, "Print JSON");
  add_format_flag(command, "--markdown", options.output_format, OutputFormat::kMarkdown,
                  "Print Markdown, for a pull request")
      ->excludes(json_flag);
}

int run_gate(const std::function<int()>& gate) {
  try {
    return gate();
  } catch (const reports::IncomparableReportsError& error) {
    std::cerr << "primlab: " << error.what() << '\n';
    return kExitIncomparable;
  }
}

void add_list_command(CLI::App& app) {
  CLI::App& list = *app.add_subcommand("list", "Show the labs, problems, variants, types and inputs");
  list.add_flag("--json", "Print JSON");
  const auto directories = std::make_shared<std::vector<std::string>>();
  list.add_option("directories", *directories, "Problem directories to show in place of the labs")
      ->type_name("DIRECTORY");
  list.callback([&list, directories] { print_problem_list(*directories, list.count("--json") > 0); });
}

void add_compare_command(CLI::App& app, int& exit_status) {
  const auto options = std::make_shared<GateOptions>();
  CLI::App& compare = *app.add_subcommand("compare", "Compare each case of two reports; a regression exits 1");
  const char* const help = "A report, any Google Benchmark JSON, or a directory with one report per process";
  const CLI::Option* const old_path_option =
      compare.add_option("old")->description(help)->type_name("PATH")->required();
  const CLI::Option* const new_path_option =
      compare.add_option("new")->description("The report or directory after the change")->type_name("PATH")->required();
  add_gate_options(compare, *options);
  compare.callback([=, &exit_status] {
    exit_status = run_gate([&] {
      return compare_reports(old_path_option->as<std::string>(), new_path_option->as<std::string>(), *options);
    });
  });
}

void add_ab_command(CLI::App& app, int& exit_status) {
  const auto options = std::make_shared<AbOptions>();
  CLI::App& ab = *app.add_subcommand("ab", "Run two builds alternately and compare them; a regression exits 1");
  ab.add_option("old", options->old_build, "A bundle, a git revision, or . for the working tree")
      ->type_name("BUILD")
      ->required();
  ab.add_option("new", options->new_build, "The build after the change")->type_name("BUILD")->required();
  add_case_options(ab, options->run, "the GPU variants", "45, or as for run if a CPU variant is among them");
  ab.add_option("--processes", options->process_count,
                "Processes per side; noisy cases get up to four times as many (default: 4)")
      ->check(CLI::Range(1, 100));
  add_output_path_option(ab, options->run, "DIR",
                         "Output directory for the reports (default: a new directory in primlab-reports/)");
  add_gate_options(ab, options->gate);
  ab.callback([options, &exit_status] { exit_status = run_gate([&] { return run_ab_test(*options); }); });
}

struct StoreOptions {
  std::vector<std::string> path_arguments;
  GateOptions gate;

  [[nodiscard]] std::vector<std::filesystem::path> get_paths() const {
    return {path_arguments.begin(), path_arguments.end()};
  }
};

std::shared_ptr<StoreOptions> add_store_options(CLI::App& command) {
  auto options = std::make_shared<StoreOptions>();
  command.add_option("reports", options->path_arguments, "Report files, or directories of reports")
      ->type_name("FILE_OR_DIR")
      ->required();
  add_policy_options(command, options->gate.policy);
  return options;
}

void add_history_command(CLI::App& app) {
  CLI::App& history = *app.add_subcommand("history", "Show each case over time, and the commits at which it changed");
  const auto options = add_store_options(history);
  history.get_option("reports")->description("Report files, directories of reports, or problem directories");
  add_format_flag(history, "--json", options->gate.output_format, OutputFormat::kJson, "Print JSON");
  history.callback([options] {
    const ReportSelection selection = select_reports(options->get_paths());
    print_history(selection.paths, selection.problem_names, options->gate);
  });
}

void add_report_command(CLI::App& app) {
  CLI::App& report =
      *app.add_subcommand("report", "Render reports as one offline HTML file, or export them as CSV or JSON");
  const auto options = add_store_options(report);
  const CLI::Option* const out = report.add_option("--out")
                                     ->description("FILE.html, FILE.csv, or FILE.json for one row per case")
                                     ->type_name("FILE")
                                     ->required();
  report.callback([=] {
    export_reports(options->get_paths(), out->as<std::string>(), collect_descriptions(), options->gate.policy);
  });
}

}  // namespace

void add_bench_commands(CLI::App& app, int& exit_status) {
  add_new_command(app, exit_status);
  add_run_command(app, exit_status);
  add_list_command(app);
  add_compare_command(app, exit_status);
  add_ab_command(app, exit_status);
  add_history_command(app);
  add_report_command(app);
}

}  // namespace cli
