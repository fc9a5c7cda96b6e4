// The command-line options that `run` and `ab` share.
#pragma once

#include <string>

#include "cli/program.h"
#include "cli/run_command.h"

namespace cli {

// Adds the options that select cases to `command`. `default_variants` and `default_samples` appear in the help text.
void add_case_options(CLI::App& command, RunOptions& options, const std::string& default_variants,
                      const std::string& default_samples);

// Adds --out to `command`. `type_name` is its placeholder in the help text.
void add_output_path_option(CLI::App& command, RunOptions& options, const std::string& type_name,
                            const std::string& help);

}  // namespace cli
