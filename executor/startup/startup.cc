// The start-up library's entry points. It configures the emulator before a program's static constructors run, and
// reports after its static destructors.
#include <cpptrace/basic.hpp>
#include <fmt/format.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <ranges>
#include <set>

#include "checker/emulator_finding.h"
#include "emulator/emulator.h"
#include "executor/program_findings.h"
#include "executor/run_protocol.h"
#include "executor/startup/reporter.h"
#include "executor/startup/signals.h"
#include "view/trace_encoder.h"

namespace executor {
namespace {

using Json = nlohmann::ordered_json;

// About one second of fully checked execution.
constexpr std::uint64_t kDefaultCheckedInstructionsPerKernel = 20'000'000;

// Set in a child that was forked after a launch. It cannot use CUDA, and the parent reports that launch.
bool is_inherited_state = false;

bool has_printed_trace = false;

// Returns the result of `parse` for the environment variable `name`, or nullopt if the variable is empty. Exits the
// process with a message that contains `expected` if `parse` returns nullopt.
template <class Parser>
auto parse_variable(const char* name, std::string_view expected, const Parser& parse) -> decltype(parse("")) {
  const std::string text = read_variable(name);
  if (text.empty()) return std::nullopt;
  if (const auto value = parse(text)) return value;
  Reporter::get().print(fmt::format("primlab: {} is {:?}, but must be {}\n", name, text, expected));
  _exit(kExitNotEmulated);
}

unsigned count_available_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

// Prints the start of a traced thread if there is no `line`, the text of `line` if there is no `event`, or an access.
void print_trace(const emulator::SourceLine& line, std::string_view event) {
  has_printed_trace = true;
  Reporter& reporter = Reporter::get();
  std::string text = fmt::format("    {}\n", event);
  if (line.line == 0) {
    text = fmt::format("primlab: trace: {}\n", event);
  } else if (event.empty()) {
    const checker::Location location = reporter.make_location(line);
    text = fmt::format("{}:{}: {}\n", location.file, location.line, reporter.read_line(location));
  }
  reporter.print(checker::sanitize_text(text));
}

void start_launch_tracing() {
  const auto find_display_path = [](std::string_view file) {
    return is_program_file(file) ? std::optional(Reporter::get().make_location({std::string(file)}).file)
                                 : std::nullopt;
  };
  view::start_tracing(
      {find_display_path, [](std::string_view file) { return checker::read_source_text(std::string(file)); }},
      [](const std::string& launch) { Reporter::get().write_record({{"launch_trace", launch}}); });
}

void configure_emulator() {
  const CheckLevel level = parse_variable(kCheckVariable, "none, limited or all", [](std::string_view text) {
                             return kCheckLevels.parse_name(text);
                           }).value_or(CheckLevel::kLimited);
  emulator::Settings& settings = emulator::get_settings();
  settings.checks_all = level != CheckLevel::kNone;
  settings.is_deterministic = level != CheckLevel::kNone;
  settings.worker_count = count_available_cores();
  if (level == CheckLevel::kLimited)
    settings.max_checked_instructions_per_kernel = kDefaultCheckedInstructionsPerKernel;
  settings.traced_thread = parse_variable(kTraceThreadVariable, kThreadIndexSyntax, parse_thread_index);
  settings.traced_kernel = read_variable(kTraceKernelVariable);
  settings.write_trace = print_trace;
  settings.report_progress = [](std::string_view kernel, std::uint64_t finished_blocks, std::uint64_t block_count) {
    abort_launch_if_timed_out();
    Reporter::get().show_progress(kernel, finished_blocks, block_count);
  };
  if (!read_variable(kCountVariable).empty()) emulator::set_active_counts(new emulator::Counts);
  if (!read_variable(kTraceLaunchesVariable).empty()) start_launch_tracing();
  emulator::set_finding_handler([](const emulator::Finding& emulator_finding) {
    exit_if_launch_timed_out();
    checker::Finding finding = checker::convert_finding(emulator_finding, is_program_file);
    // The unsupported feature could cause spurious later findings.
    if (finding.kind == checker::FindingKind::kUnsupported) Reporter::get().exit_with_finding(std::move(finding));
    Reporter::get().add_finding(std::move(finding));
  });
}

Json make_counts_record(const emulator::Counts& counts) {
  Json lines = Json::array();
  for (const auto& [key, site_counts] : counts.sites) {
    const auto [file, line] = Reporter::get().resolve_location(key.site);
    lines.push_back({{"kernel", key.kernel},
                     {"file", file},
                     {"line", line},
                     {"operation", key.operation},
                     {"requests", site_counts.requests},
                     {"bytes", site_counts.bytes},
                     {"sectors", site_counts.sectors},
                     {"bank_conflicts", site_counts.bank_conflicts}});
  }
  const auto [work, depth, atomic_contention] = counts.depth_counts.value_or(emulator::DepthCounts{});
  return {{"has_depth_counts", counts.depth_counts.has_value()},
          {"work", work},
          {"depth", depth},
          {"atomic_contention", atomic_contention},
          {"launches_by_kernel", counts.launches_by_kernel},
          {"transfers", counts.transfers},
          {"transfer_bytes", counts.transfer_bytes},
          {"device_copy_bytes", counts.device_copy_bytes},
          {"lines", lines}};
}

void add_unfreed_memory_note() {
  constexpr std::size_t kMaxListedLocations = 5;
  const std::vector<emulator::LiveAllocation> allocations = emulator::list_live_allocations();
  if (allocations.empty()) return;
  std::size_t total_bytes = 0;
  std::set<checker::Location> locations;
  for (const auto& [bytes, site] : allocations) {
    total_bytes += bytes;
    if (checker::Location location = Reporter::get().resolve_location(site); location.line != 0)
      locations.insert(std::move(location));
  }
  std::string note = fmt::format("{} bytes of device memory in {} allocation{} were not freed", total_bytes,
                                 allocations.size(), allocations.size() == 1 ? "" : "s");
  std::string_view separator = "; allocated at ";
  for (const auto& [file, line] : locations | std::views::take(kMaxListedLocations)) {
    note += fmt::format("{}{}:{}", std::exchange(separator, ", "), file, line);
  }
  Reporter::get().add_note(note + (locations.size() > kMaxListedLocations ? " and elsewhere" : ""));
}

[[gnu::constructor]] void start_program() {
  Reporter::get().write_record({{"started", true}});
  // Creates the static caches of the DWARF reader now. Created later, they would be destroyed before finish_program.
  // The stack has only system frames, which the emulator does not resolve, so the program's entry point is resolved.
  cpptrace::raw_trace{{getauxval(AT_ENTRY)}}.resolve_object_trace().resolve();
  configure_emulator();
  install_crash_handlers();
  const auto parse_time_limit = [](std::string_view text) {
    const std::optional<unsigned> seconds = parse_decimal<unsigned>(text);
    return seconds >= 1U && seconds <= kMaxTimeLimitSeconds ? seconds : std::nullopt;
  };
  const std::string expected_limit = fmt::format("a number of seconds from 1 to {}", kMaxTimeLimitSeconds);
  if (const auto seconds = parse_variable(kTimeLimitVariable, expected_limit, parse_time_limit))
    start_time_limit(*seconds);
  pthread_atfork(nullptr, nullptr, [] { is_inherited_state = emulator::get_statistics().launch_count > 0; });
}

[[gnu::destructor]] void finish_program() {
  if (is_inherited_state) return;
  emulator::synchronize_device();
  exit_if_launch_timed_out();
  Reporter& reporter = Reporter::get();
  if (const emulator::Counts* const counts = emulator::get_active_counts()) {
    emulator::set_active_counts(nullptr);
    reporter.write_record({{"counts", make_counts_record(*counts)}});
  }
  if (emulator::get_settings().traced_thread && !has_printed_trace) {
    reporter.add_note("nothing was traced, because no launch of the selected kernels has the selected thread");
  }
  if (emulator::has_measured_event_time()) {
    reporter.add_note("the times from cudaEventElapsedTime are those of the emulator, and are not GPU times");
  }
  if (emulator::get_settings().checks_all) add_unfreed_memory_note();
  reporter.conclude(/*is_complete=*/true);
}

}  // namespace

// This name is kReportUnsupportedSymbol.
extern "C" [[gnu::visibility("default")]] void primlab_report_unsupported(const char* function_name) {
  emulator::synchronize_device();  // Earlier launches may have findings and output.
  emulator::report_unsupported(emulator::capture_host_site(), function_name);
}

}  // namespace executor
