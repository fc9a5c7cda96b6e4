#include "executor/startup/reporter.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <iostream>

#include "emulator/core/settings.h"
#include "executor/program_findings.h"
#include "executor/run_protocol.h"

namespace executor {
namespace {

constexpr std::size_t kMaxFindings = 50;

void write_text(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written_bytes = write(descriptor, text.data(), text.size());
    if (written_bytes < 0 && errno != EINTR) return;
    text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written_bytes, 0)));
  }
}

std::string describe_checks(const emulator::Statistics& statistics) {
  const auto format_count = [](std::uint64_t count, std::string_view singular, std::string_view plural) {
    return fmt::format("{} {}", count, count == 1 ? singular : plural);
  };
  const std::string totals = fmt::format("{} ({})", format_count(statistics.launch_count, "launch", "launches"),
                                         format_count(statistics.block_count, "block", "blocks"));
  if (!emulator::get_settings().checks_all) return fmt::format("primlab: checked only bounds, in {}\n", totals);
  const bool has_exhausted_limit =
      statistics.instruction_count >= emulator::get_settings().max_checked_instructions_per_kernel;
  if (statistics.fully_checked_block_count == statistics.block_count) {
    return fmt::format("primlab: checked bounds, races, uninitialized values and barriers in {}\n", totals);
  }
  if (!has_exhausted_limit) {
    return fmt::format("primlab: a launch was aborted, so the checks are complete for only {} of the blocks of {}\n",
                       statistics.fully_checked_block_count, totals);
  }
  return fmt::format(
      "primlab: checked bounds in {}, but races, uninitialized values and barriers only in the first {} warp "
      "instructions of each kernel, which cover {} and {} completely; exec --check-all or {}=all checks the rest\n",
      totals, emulator::get_settings().max_checked_instructions_per_kernel,
      format_count(statistics.fully_checked_launch_count, "launch", "launches"),
      format_count(statistics.fully_checked_block_count, "block", "blocks"), kCheckVariable);
}

}  // namespace

Reporter::Reporter() : record_path_(read_variable(kRecordFileVariable)) {
  std::error_code ignored;
  initial_directory_ = std::filesystem::current_path(ignored);
}

Reporter& Reporter::get() {
  static Reporter& reporter = *new Reporter;
  return reporter;
}

checker::Location Reporter::make_location(const emulator::SourceLine& line) const {
  return {shorten_path(line.file, initial_directory_), line.line};
}

checker::Location Reporter::resolve_location(emulator::Site site) const {
  return make_location(emulator::find_source_line(site, is_program_file));
}

std::string Reporter::read_line(const checker::Location& location) const {
  return checker::read_source_line({initial_directory_ / location.file, location.line});
}

void Reporter::add_finding(checker::Finding finding) {
  const std::scoped_lock lock(mutex_);
  for (checker::Location& location : finding.locations) location.file = shorten_path(location.file, initial_directory_);
  const bool is_duplicate = std::ranges::any_of(findings_, [&](const checker::Finding& other) {
    return other.kind == finding.kind && std::ranges::is_permutation(other.locations, finding.locations);
  });
  const bool has_same_kind = std::ranges::contains(findings_, finding.kind, &checker::Finding::kind);
  if (is_duplicate || (findings_.size() >= kMaxFindings && has_same_kind)) return;
  write_record({{"finding", finding}});
  print(format_program_finding(finding, program_invocation_short_name, initial_directory_));
  findings_.push_back(std::move(finding));
  if (findings_.size() == kMaxFindings) add_note("further findings of the same kinds are omitted");
}

void Reporter::add_note(const std::string& note) {
  write_record({{"note", note}});
  print(checker::sanitize_text(fmt::format("primlab: note: {}\n", note)));
}

void Reporter::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(has_progress_line_, false)) write_text(STDERR_FILENO, "\x1b[K");
  // Another thread may hold the lock of stdout while it waits for the emulator.
  if (ftrylockfile(stdout) == 0) {
    std::fflush(stdout);
    funlockfile(stdout);
  }
  write_text(STDERR_FILENO, text);
}

void Reporter::show_progress(std::string_view kernel, std::uint64_t finished_blocks, std::uint64_t block_count) {
  using Clock = std::chrono::steady_clock;
  static const bool kIsTerminal = isatty(STDERR_FILENO) != 0;
  static Clock::time_point next_time = Clock::now() + std::chrono::seconds(1);
  if (!kIsTerminal) return;
  const std::scoped_lock lock(mutex_);
  if (has_progress_line_ && finished_blocks == block_count) print("");
  if (Clock::now() < next_time || finished_blocks == block_count) return;
  next_time = Clock::now() + std::chrono::milliseconds(200);
  // The cursor is saved and restored, and wrapping is off, so the program's own partial line stays intact.
  print(
      fmt::format("\x1b"
                  "7\x1b[?7l [primlab: launch {}, block {} of {}, {:.40}]\x1b[?7h\x1b"
                  "8",
                  emulator::get_statistics().launch_count, finished_blocks, block_count, kernel));
  has_progress_line_ = true;
}

void Reporter::write_record(const nlohmann::ordered_json& record) const {
  if (record_path_.empty()) return;
  // The file is opened for each record, because the program may close descriptors that it does not own.
  const int descriptor = open(record_path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  write_text(descriptor, record.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
  close(descriptor);
}

void Reporter::conclude(bool is_complete) {
  const std::scoped_lock lock(mutex_);
  const emulator::Statistics& statistics = emulator::get_statistics();
  write_record({{"checked",
                 {{"launches", statistics.launch_count},
                  {"fully_checked_launches", statistics.fully_checked_launch_count},
                  {"blocks", statistics.block_count},
                  {"fully_checked_blocks", statistics.fully_checked_block_count}}}});
  // A program that launches nothing stays silent, because build systems parse the output of their probes.
  if (statistics.launch_count == 0 && findings_.empty()) return;
  if (is_complete && statistics.launch_count > 0) print(describe_checks(statistics));
  // `exec` prints the conclusion itself, because it also has the findings of the build and of other processes.
  if (record_path_.empty()) print(format_conclusion(program_invocation_short_name, findings_));
  if (const std::optional<int> exit_status = get_exit_status(findings_)) {
    std::cout.flush();
    std::fflush(nullptr);
    _exit(*exit_status);
  }
}

void Reporter::exit_with_finding(checker::Finding finding) {
  add_finding(std::move(finding));
  conclude(/*is_complete=*/false);
  _exit(kExitFinding);
}

}  // namespace executor
