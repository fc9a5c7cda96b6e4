#pragma once

#include <initializer_list>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace cli {

// Adds a group of subcommands to `app`. The subcommand that runs stores its exit status in `status`.
using AddCommands = void (*)(CLI::App& app, int& status);

void add_new_command(CLI::App& app, int& status);
void add_run_command(CLI::App& app, int& status);
void add_bench_commands(CLI::App& app, int& status);
void add_course_commands(CLI::App& app, int& status);
void add_executor_commands(CLI::App& app, int& status);
void add_student_commands(CLI::App& app, int& status);

// Runs the command that `argv` names, one of those that `command_groups` add, and returns the exit status. A command
// that succeeds but cannot write its standard output exits with status 2.
int run_program(int argc, char** argv, std::initializer_list<AddCommands> command_groups);

}  // namespace cli
