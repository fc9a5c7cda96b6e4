#include "executor/program_run.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <iostream>
#include <ranges>
#include <system_error>
#include <thread>

#include "executor/program_findings.h"
#include "support/errors.h"
#include "support/process.h"
#include "support/process_tree.h"
#include "support/stop_signals.h"
#include "support/temporary_directory.h"

namespace executor {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void exec_program(const fs::path& executable, const std::string& name, const RunOptions& options,
                               const fs::path& record_path) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // Makes the out-of-memory killer select the program first.
  const rlimit core_dump_limit{0, 0};
  setrlimit(RLIMIT_CORE, &core_dump_limit);
  std::signal(SIGPIPE, SIG_DFL);
  const auto set_variable = [](const char* variable, const std::string& value) { setenv(variable, value.c_str(), 1); };
  set_variable(kRecordFileVariable, record_path);
  set_variable(kCheckVariable, std::string(kCheckLevels.get_name(options.check_level)));
  set_variable(kTimeLimitVariable, options.time_limit_seconds ? std::to_string(*options.time_limit_seconds) : "");
  set_variable(kTraceThreadVariable, options.traced_thread);
  set_variable(kTraceKernelVariable, options.traced_kernel);
  set_variable(kCountVariable, options.counts_traffic ? "1" : "");
  set_variable(kTraceLaunchesVariable, options.traces_launches ? "1" : "");
  std::vector<char*> argv{const_cast<char*>(name.c_str())};
  for (const std::string& argument : options.arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  execv(executable.c_str(), argv.data());
  std::perror(executable.c_str());
  _exit(kExitNotEmulated);
}

// Adopts orphaned descendants of this process. The destructor kills every descendant.
class DescendantGuard {
 public:
  DescendantGuard() { prctl(PR_SET_CHILD_SUBREAPER, 1); }
  DescendantGuard(const DescendantGuard&) = delete;
  DescendantGuard& operator=(const DescendantGuard&) = delete;
  ~DescendantGuard() {
    do {
      for (const pid_t pid : process::query_process_tree(getpid()).pids | std::views::drop(1)) kill(pid, SIGKILL);
    } while (wait(nullptr) > 0);
  }
};

// Returns the wait status of the program, or nullopt if it outlasts its time limit without reporting that itself.
std::optional<int> spawn_and_wait(const fs::path& executable, const std::string& name, const RunOptions& options,
                                  const fs::path& record_path) {
  constexpr unsigned kGraceSeconds = 4;
  const DescendantGuard guard;
  std::fflush(nullptr);
  const pid_t pid = fork();
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid == 0) exec_program(executable, name, options, record_path);
  const auto deadline = options.time_limit_seconds
                            ? process::Clock::now() + std::chrono::seconds(*options.time_limit_seconds + kGraceSeconds)
                            : process::Clock::time_point::max();
  int wait_status = 0;
  while (waitpid(pid, &wait_status, WNOHANG) == 0) {
    process::throw_if_stopped();
    if (process::Clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  process::throw_if_stopped();
  return wait_status;
}

void add_counts_record(const reports::Json& record, emulator::Counts& counts) {
  for (const auto& [kernel, launch_count] : record.at("launches_by_kernel").items()) {
    counts.launches_by_kernel[kernel] += launch_count.get<std::uint64_t>();
  }
  counts.transfers += record.at("transfers").get<std::uint64_t>();
  counts.transfer_bytes += record.at("transfer_bytes").get<std::uint64_t>();
  counts.device_copy_bytes += record.at("device_copy_bytes").get<std::uint64_t>();
  if (record.at("has_depth_counts") == false) counts.depth_counts.reset();
  if (counts.depth_counts) {
    counts.depth_counts->work += record.at("work").get<std::uint64_t>();
    counts.depth_counts->depth += record.at("depth").get<std::uint64_t>();
    counts.depth_counts->atomic_contention += record.at("atomic_contention").get<std::uint64_t>();
  }
  for (const reports::Json& row : record.at("lines")) {
    const emulator::SiteKey key{row.at("kernel"), emulator::make_device_site({row.at("file"), row.at("line")}),
                                row.at("operation")};
    counts.sites[key] += {row.at("requests"), row.at("bytes"), row.at("sectors"), row.at("bank_conflicts")};
  }
}

// Merges the records of all the program's processes into `outcome`. Returns whether any process loaded the emulator.
bool read_records(const fs::path& record_path, ProgramOutcome& outcome) {
  bool has_started = false;
  std::ifstream file(record_path);
  for (std::string line; std::getline(file, line);) {
    const auto record = reports::Json::parse(line, nullptr, /*allow_exceptions=*/false);
    has_started = has_started || record.contains("started");
    if (record.contains("finding")) outcome.findings.push_back(record["finding"]);
    if (record.contains("note")) outcome.notes.push_back(record["note"]);
    if (record.contains("launch_trace")) outcome.launch_traces.push_back(record["launch_trace"]);
    if (record.contains("counts")) {
      if (!outcome.counts) outcome.counts = {.depth_counts = emulator::DepthCounts{}};
      add_counts_record(record["counts"], *outcome.counts);
    }
    if (!record.contains("checked")) continue;
    for (const auto& [field, total] : record["checked"].items()) {
      outcome.checked[field] = outcome.checked.value(field, std::uint64_t{0}) + total.get<std::uint64_t>();
    }
  }
  return has_started;
}

}  // namespace

ProgramOutcome run_program(const fs::path& executable, const std::string& name, const RunOptions& options) {
  const support::TemporaryDirectory directory;
  const fs::path record_path = directory.path() / "records.jsonl";
  const std::optional<int> wait_status = spawn_and_wait(executable, name, options, record_path);
  ProgramOutcome outcome;
  const bool has_started = read_records(record_path, outcome);
  const auto add_finding = [&](const checker::Finding& finding) {
    outcome.findings.push_back(finding);
    std::cerr << format_program_finding(finding, name);
  };
  if (!wait_status) {
    add_finding(make_timeout_finding(options.time_limit_seconds.value_or(0)));
  } else if (!has_started) {
    throw support::UsageError(fmt::format("{:?} did not load the emulator; link it with primlab nvcc", name));
  } else if (WIFEXITED(*wait_status)) {
    outcome.exit_status = WEXITSTATUS(*wait_status);
  } else if (WTERMSIG(*wait_status) == SIGPIPE) {
    outcome.exit_status = 128 + SIGPIPE;  // A reader such as `head` has closed the program's output.
  } else if (process::Result{*wait_status}.was_killed()) {
    throw support::EnvironmentError(fmt::format("{:?} {}", name, process::describe_termination(*wait_status)));
  } else if (outcome.findings.empty()) {
    add_finding(make_crash_finding(WTERMSIG(*wait_status)));
  }
  outcome.exit_status = get_exit_status(outcome.findings).value_or(outcome.exit_status);
  return outcome;
}

}  // namespace executor
