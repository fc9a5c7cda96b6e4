// Isolates the runner process, and therefore the submission, from the rest of the machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "checker/compilers.h"
#include "checker/protocol.h"
#include "checker/submission.h"
#include "support/temporary_directory.h"

namespace checker {

inline constexpr const char* kEmulatorLibraryName = "libprimlab_emulator.so";

class Isolation {
 public:
  enum Kind : std::uint8_t {
    kNone,        // No sandbox. Used for trusted files.
    kBubblewrap,  // Only the compilers, the headers and the working directory are mounted.
    kOtherUser,   // Runs as the user `nobody`. Requires root in a dedicated container.
  };

  // Throws EnvironmentError if the compilers are missing, or if `kind` is kBubblewrap and bubblewrap is missing.
  explicit Isolation(Kind kind);

  // Writes `submission` and its include directories into the empty `work_directory`. `submission.root()` is copied if
  // the runner is sandboxed, and is symbolically linked otherwise.
  void populate_work_directory(const std::filesystem::path& work_directory, const Submission& submission) const;

  // Replaces the calling process, a forked child, with a runner in `work_directory`. Fills in the toolchain fields of
  // `config`. The runner inherits only the standard streams and kRunnerSocket.
  [[noreturn]] void exec_runner(const std::filesystem::path& work_directory, RunnerConfig config) const;

 private:
  void copy_runtime_files();
  [[nodiscard]] std::vector<std::string> make_bubblewrap_command(const std::filesystem::path& work_directory,
                                                                 const RunnerConfig& config) const;

  Kind kind_;
  Compilers compilers_;
  std::filesystem::path bubblewrap_path_;
  std::optional<support::TemporaryDirectory> runtime_directory_;  // Holds copies of the runner and the headers.
  std::filesystem::path runner_path_;
  std::filesystem::path header_root_;
};

// Permanently changes the calling process, a forked child of root, to the user `nobody`. Exits with status 2 on
// failure.
void drop_privileges();

}  // namespace checker
