#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "checker/exercise.h"
#include "checker/judge.h"
#include "checker/remote_device.h"
#include "support/temporary_directory.h"

namespace checker {

inline constexpr const char* kWrongParametersMessage = "solve has the wrong parameters";

// A submission that is compiled for one device, and the runner process that executes it.
class BuiltSubmission {
 public:
  using Step = std::function<void(RemoteDevice& device, const SolverMatch& match)>;

  // Compiles `submission` for `gpu` if it is set, and otherwise for the emulator. The compiler's findings and the
  // submission's output are added to `outcome`. The other arguments must outlive this object too.
  BuiltSubmission(const bench::Problem& problem, const Submission& submission, const JudgeOptions& options,
                  const Isolation& isolation, const std::optional<bench::GpuInfo>& gpu, Outcome& outcome);

  // Returns true if the build has produced a module, in which case run_step may be called.
  [[nodiscard]] bool can_run() const { return can_run_; }
  [[nodiscard]] bool is_emulated() const { return config_.compute_capability == 0; }
  [[nodiscard]] bool is_guarded() const { return config_.guarded; }

  // Returns the size of the largest dataset for which the judge and the runner stay within their memory limits.
  [[nodiscard]] std::size_t get_max_dataset_bytes() const;

  // Invokes `step`, while the judge holds a dataset of `dataset_bytes`. Starts a new runner if there is none or if the
  // dataset lowers its memory limit. `on_finding` receives the runner's findings. Returns the reason if the runner
  // terminates.
  std::optional<Termination> run_step(std::size_t dataset_bytes, const Step& step,
                                      const std::function<void(Finding)>& on_finding);

  // Terminates any runner. If the outcome has no output yet, sets it to that of the runner.
  void stop_runner();

 private:
  void add_include_directories(const Submission& submission);
  void build_module(const Submission& submission);
  void start_runner(std::size_t memory_bytes);
  [[nodiscard]] RunnerProcess::Handlers make_handlers();
  [[nodiscard]] std::string describe_required_signature() const;

  const bench::Problem& problem_;
  const JudgeOptions& options_;
  const Isolation& isolation_;
  Outcome& outcome_;
  support::TemporaryDirectory work_directory_;
  RunnerConfig config_;
  bool can_run_ = false;

  std::function<void(Finding)> on_finding_;
  std::size_t runner_memory_bytes_ = 0;
  std::optional<RunnerProcess> runner_;
  std::optional<RemoteDevice> device_;
  std::optional<SolverMatch> match_;
};

}  // namespace checker
