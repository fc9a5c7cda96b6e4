// Wraps a primlab executable in an A/B test. For backward compatibility, it passes only options that every release
// accepts.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/run_command.h"

namespace cli {

// If the executable rejects a command, a member function throws support::UsageError with its message. If it terminates
// abnormally, the function throws support::EnvironmentError.
class BenchmarkBinary {
 public:
  // `revision` is the git revision from which `program` was built, or empty for a bundle or the working tree.
  explicit BenchmarkBinary(std::filesystem::path program, std::string revision = "")
      : program_(std::move(program)), revision_(std::move(revision)) {}

  // Makes the problem directories `directories` the targets of this executable, in place of those of the options.
  void use_directories(const std::vector<std::string>& directories);

  // Returns `options` with the defaults of `ab`: the GPU variants and a larger sample count, unless `options` requests
  // a CPU variant. CPU variants are excluded because they are only baselines, are slow, and vary with the machine's
  // load.
  [[nodiscard]] RunOptions apply_defaults(RunOptions options) const;

  // Builds the modules of the variants that `options` select. A bundle already contains them, and `run` builds those
  // of a problem directory.
  void build_variants(const RunOptions& options) const;

  // Runs `primlab run` with `options`. A variant that fails verification is recorded in the report and does not throw.
  void run_cases(const RunOptions& options) const;

 private:
  // Returns the entries of `primlab list --json` that `targets` select, in an object whose keys are LAB/PROBLEM.
  [[nodiscard]] reports::Json list_problems(const std::vector<std::string>& targets) const;

  // Returns the entries of `primlab list --json DIRECTORY`, or of the labs if `directory` is empty, in the same form.
  [[nodiscard]] reports::Json query_problems(const std::string& directory) const;

  std::filesystem::path program_;
  std::string revision_;
  std::map<std::string, std::string> directory_by_problem_;
};

// Returns the executable of `name` if that is a bundle, an executable or the directory of the checkout.
std::optional<std::filesystem::path> find_executable(const std::string& name);

// Returns the executable of each of `names`. A name is a bundle, the directory of the checkout, or a git revision,
// which is built if necessary.
std::vector<BenchmarkBinary> resolve_binaries(const std::vector<std::string>& names);

}  // namespace cli
