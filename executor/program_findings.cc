#include "executor/program_findings.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "emulator/core/sites.h"

namespace executor {

std::optional<int> get_exit_status(std::span<const checker::Finding> findings) {
  if (findings.empty()) return std::nullopt;
  return checker::get_verdict(findings) == checker::Verdict::kUnsupported ? kExitNotEmulated : kExitFinding;
}

bool is_program_file(std::string_view file) { return !file.empty() && !emulator::is_library_file(file); }

std::string shorten_path(const std::string& file, const std::filesystem::path& directory) {
  const std::filesystem::path relative_path =
      std::filesystem::path(file).lexically_normal().lexically_relative(directory);
  return relative_path.empty() || *relative_path.begin() == ".." ? file : relative_path.string();
}

checker::Finding make_timeout_finding(unsigned time_limit_seconds) {
  return {checker::FindingKind::kTimeout,
          fmt::format("the program exceeded its time limit of {} s", time_limit_seconds),
          "A loop does not end, or the program needs a higher limit: the emulator is much slower than a GPU."};
}

checker::Finding make_crash_finding(int signal_number) {
  return {checker::FindingKind::kCrash, fmt::format("the host code crashed: {}", strsignal(signal_number)),
          signal_number == SIGABRT  ? "An assertion failed, an exception was not caught, or the heap is corrupt."
          : signal_number == SIGFPE ? "An integer was divided by zero."
                                    : "A host pointer is null or invalid, or a local array overflows the stack."};
}

std::string format_program_finding(const checker::Finding& finding, std::string_view program_name,
                                   const std::filesystem::path& directory) {
  const auto read_line = [&](const checker::Location& location) {
    return checker::read_source_line({directory / location.file, location.line});
  };
  return checker::sanitize_text(checker::format_finding(finding, program_name, read_line));
}

std::string format_conclusion(std::string_view program_name, std::span<const checker::Finding> findings) {
  std::string conclusion = "no findings";
  if (!findings.empty()) {
    conclusion = fmt::format("{}, with {} finding{}", checker::kVerdicts.get_name(checker::get_verdict(findings)),
                             findings.size(), findings.size() == 1 ? "" : "s");
  }
  return checker::sanitize_text(fmt::format("primlab: {}: {}\n", program_name, conclusion));
}

}  // namespace executor
