// Registers the student commands, which both primlab and primlab-handout provide.
#include <memory>

#include "cli/autograde_command.h"
#include "cli/check_command.h"
#include "cli/learn_command.h"
#include "cli/options.h"
#include "cli/parse_size.h"
#include "cli/view_output.h"

namespace cli {
namespace {

void add_check_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& check = *app.add_subcommand("check", "Judge a .cu file that defines solve, and explain its bugs by line");
  check
      .add_option("exercise", options->exercise,
                  "An exercise such as reduce/sum, a problem directory, or a file such as sum.cu (default: every "
                  "exercise in the course directory)")
      ->type_name("LAB/PROBLEM");
  check.add_option("file", options->file, "The file to check (default: the exercise's file in the course directory)")
      ->type_name("FILE.cu");
  check.add_flag("--watch", options->watch, "Check again whenever a file is saved");
  check.add_flag("--json", options->as_json, "Print one line of JSON for each file");
  add_device_option(check, options->device, {"auto", "gpu", "emulator"},
                    "auto (the emulator, then any GPU), or gpu or emulator alone");
  check.add_option("--course", options->course_file, "Apply this course file's rules, seed and points")
      ->type_name("FILE");
  check.add_option("--seed", options->seed, "Seed of the inputs (default: 1)");
  check
      .add_option("--time-limit", options->time_limit_seconds,
                  "CPU time limit in seconds for the host code of all cases together (default: 20)")
      ->check(CLI::Range(1, 3600));
  check
      .add_option_function<std::string>(
          "--size", [options](const std::string& text) { options->size = parse_size(text); },
          "Run only the case of this size, and show its whole output")
      ->type_name("N");
  check.add_option("--shape", options->shape, "Run only the case of these extents, such as rows=3,columns=17")
      ->type_name("NAME=N,...");
  check.add_option("--input", options->input, "Run only this input distribution (default with --size: uniform)")
      ->type_name("NAME");
  check.add_option("--view", options->view_path, kViewDescription)->type_name("FILE.html");
  check.add_option("-I", options->include_directories, "Also search this directory for headers")
      ->type_name("DIRECTORY")
      ->allow_extra_args(false);
  check.add_option("-D", options->macros, "Define this macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
  add_unguarded_flag(check, options->guarded);
  check.callback([options, &status] { status = run_check_command(*options); });
}

void add_hint_command(CLI::App& app) {
  const auto exercise = std::make_shared<std::string>();
  CLI::App& hint = *app.add_subcommand("hint", "Print the next hint for an exercise");
  hint.add_option("exercise", *exercise,
                  "An exercise such as reduce/sum, or a problem directory (default: the first that does not pass)")
      ->type_name("LAB/PROBLEM");
  hint.callback([exercise] { run_hint_command(*exercise); });
}

// Only the run_autograder script calls `autograde`, so the command is hidden from --help.
void add_autograde_command(CLI::App& app) {
  const auto options = std::make_shared<AutogradeOptions>();
  CLI::App& autograde = *app.add_subcommand("autograde")->group("");
  autograde.add_option("course", options->course_file)->required();
  autograde.add_option("submission", options->submission_directory)->required();
  autograde.add_option("--out", options->results_path)->required();
  autograde.add_option("--seconds", options->time_budget_seconds)->envname("PRIMLAB_AUTOGRADER_SECONDS");
  autograde.callback([options] { run_autograde_command(*options); });
}

}  // namespace

void add_student_commands(CLI::App& app, int& status) {
  add_check_command(app, status);
  add_hint_command(app);
  add_autograde_command(app);
}

}  // namespace cli
