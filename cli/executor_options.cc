// Registers `exec` and `nvcc`. Both pass unknown arguments on to nvcc, whose syntax CLI11 cannot parse.
#include <algorithm>
#include <iostream>

#include "cli/exec_command.h"
#include "cli/nvcc_command.h"
#include "cli/options.h"
#include "cli/view_output.h"
#include "executor/nvcc_arguments.h"

namespace cli {
namespace {

constexpr const char* kExecDescription = "Build, run and check a whole CUDA program on the emulator";

void add_exec_options(CLI::App& parser, ExecOptions& options) {
  using enum executor::CheckLevel;
  executor::RunOptions& run = options.run;
  parser.usage("Usage: primlab exec [OPTIONS] [NVCC_OPTION]... FILE... [-- ARGUMENT...]");
  CLI::Option* const no_check = parser.add_flag_callback(
      "--no-check", [&run] { run.check_level = kNone; }, "Check only bounds, and run on all cores");
  parser
      .add_flag_callback(
          "--check-all", [&run] { run.check_level = kAll; },
          "Check every block for races, not only the first ones of each kernel")
      ->excludes(no_check);
  parser
      .add_option("--report", options.report_path, "Write the findings, and the counts by kernel and line, for compare")
      ->type_name("FILE.json");
  parser.add_option("--view", options.view_path, kViewDescription)->type_name("FILE.html");
  parser
      .add_option("--time-limit", run.time_limit_seconds,
                  "Stop the program after this many seconds (default: no limit)")
      ->check(CLI::Range(1U, executor::kMaxTimeLimitSeconds));
  const auto validate_thread = [](const std::string& text) {
    return executor::parse_thread_index(text) ? "" : std::string("expected ") + executor::kThreadIndexSyntax;
  };
  CLI::Option* const trace_thread =
      parser
          .add_option("--trace-thread", run.traced_thread,
                      "Print each line that one thread executes, with its loads and stores")
          ->type_name("BLOCK:THREAD")
          ->check(validate_thread);
  parser.add_option("--trace-kernel", run.traced_kernel, "Trace only the kernels whose name contains this text")
      ->type_name("NAME")
      ->needs(trace_thread);
}

int parse_and_run_exec(const std::vector<std::string>& words) {
  ExecOptions options;
  CLI::App parser(kExecDescription, "primlab exec");
  add_exec_options(parser, options);
  const auto separator = std::ranges::find(words, "--");
  if (separator != words.end()) options.run.arguments.assign(separator + 1, words.end());
  std::vector<std::string> own_words;
  bool needs_value = false;
  for (const executor::NvccArgument& argument : executor::parse_nvcc_arguments({words.begin(), separator})) {
    const std::string& word = argument.words.front();
    const CLI::Option* const option =
        argument.is_input() ? nullptr : parser.get_option_no_throw(word.substr(0, word.find('=')));
    (option != nullptr || needs_value ? own_words : options.build_arguments).append_range(argument.words);
    needs_value = option != nullptr && option->get_items_expected_min() > 0 && !word.contains('=');
  }
  std::ranges::reverse(own_words);  // CLI11 consumes a vector from its end.
  try {
    parser.parse(own_words);
  } catch (const CLI::Success& help) {
    return parser.exit(help);
  }
  return run_exec_command(options);
}

// Adds a subcommand that CLI11 does not parse, so that remaining() returns its arguments unchanged.
CLI::App& add_unparsed_command(CLI::App& app, const std::string& name, const std::string& description) {
  CLI::App& command = *app.add_subcommand(name, description)->prefix_command();
  command.set_help_flag();
  return command;
}

}  // namespace

void add_executor_commands(CLI::App& app, int& status) {
  CLI::App& exec = add_unparsed_command(app, "exec", kExecDescription);
  exec.callback([&exec, &status] { status = parse_and_run_exec(exec.remaining()); });
  CLI::App& nvcc =
      add_unparsed_command(app, "nvcc", "Stand in for nvcc in make and CMake; programs run on the emulator");
  nvcc.callback([&nvcc] { run_nvcc_command(nvcc.remaining()); });
}

}  // namespace cli
