#include <algorithm>

#include "bench/harness/emulation.h"
#include "checker/emulator_finding.h"
#include "checker/runner/serve.h"
#include "checker/runner/source_files.h"
#include "checker/runner/watchdog.h"
#include "emulator/core/address_space.h"
#include "view/trace_encoder.h"

namespace checker {
namespace {

constexpr unsigned kMaxWorkerCount = 8;
constexpr std::size_t kDeviceMemoryBytes = std::size_t{80} << 30;  // The same on every machine.
constexpr std::uint64_t kMaxLoadInstructions = 400'000'000;        // For the module's static initializers.

// Converts `emulator_finding`, with its locations in the user's files and its lines in the main file.
Finding locate_finding(const emulator::Finding& emulator_finding, SourceFiles& files) {
  Finding finding = convert_finding(emulator_finding, [&](std::string_view file) { return files.is_user_file(file); });
  finding.lines = convert_finding(emulator_finding, SourceFiles::is_main_file).lines;
  files.publish_locations(finding);
  return finding;
}

// Returns the innermost line of `site` in the user's files, with the file's name in findings.
emulator::SourceLine locate_site(emulator::Site site, SourceFiles& files) {
  const auto [file, line] =
      emulator::find_source_line(site, [&](std::string_view name) { return files.is_user_file(name); });
  const Location location = files.publish_location({file, line});
  return {location.file, location.line};
}

Finding make_missing_symbol_finding(const std::string& symbol) {
  if (symbol.starts_with("cu") || symbol.starts_with("nv") || symbol.starts_with("__")) {
    return make_unsupported_finding("the emulator does not implement " + symbol);
  }
  return {FindingKind::kCompileError, symbol + " is declared but never defined",
          "Its definition is missing, or has different parameters."};
}

void send_launch_trace(const std::string& launch) {
  get_judge_channel().send_message({{"launch_trace", launch.size()}});
  get_judge_channel().send_bytes(std::as_bytes(std::span(launch)));
}

CallReport emulate_call(const std::function<void()>& call, const CallOptions& options, SourceFiles& files) {
  emulator::get_settings().checks_all = options.checks_all;
  if (options.traces_launches) {
    view::start_tracing({[&](std::string_view file) { return files.find_display_path(file); }, SourceFiles::read_text},
                        send_launch_trace);
  }
  emulator::Counts counts;
  const auto call_and_synchronize = [&] {
    try {
      bench::EmulatedDevice(options.counts_accesses ? &counts : nullptr).time(call);
    } catch (const std::exception&) {
      enforce_instruction_limit();
      throw;
    }
  };
  const Usage usage = run_watched(call_and_synchronize, options.instruction_limit);
  return {.launch_aborted = emulator::was_launch_aborted(),
          .instruction_count = usage.instruction_count,
          .host_seconds = usage.host_seconds,
          .totals = bench::sum_counts(counts),
          .lines = bench::sum_counts_by_line(counts, [&](emulator::Site site) { return locate_site(site, files); }),
          .launch_count = emulator::get_statistics().launch_count};
}

}  // namespace

void run_on_emulator(const RunnerConfig& config) {
  SourceFiles files(config);
  emulator::get_settings().worker_count = std::min(config.core_count, kMaxWorkerCount);
  emulator::get_settings().always_counts_depth = true;
  emulator::set_memory_capacity(kDeviceMemoryBytes);
  start_watchdog(config.time_limit_seconds,
                 [&](emulator::Site site) { return locate_finding({.sites = {site}}, files); });
  emulator::set_finding_handler([&](const emulator::Finding& emulator_finding) {
    enforce_instruction_limit();
    const Finding finding = locate_finding(emulator_finding, files);
    // Exits at the first kUnsupported finding, because the unsupported feature could cause spurious later findings.
    if (finding.kind == FindingKind::kUnsupported) exit_with_finding(finding);
    get_judge_channel().send_message({{"finding", finding}});
  });
  get_judge_channel().send_message({{"ready", true}});
  try {
    run_watched([] { emulator::load_module(std::filesystem::absolute(kModuleName)); }, kMaxLoadInstructions);
  } catch (const emulator::MissingSymbol& error) {
    exit_with_finding(make_missing_symbol_finding(error.what()));
  }
  bench::EmulatedMemory memory;
  serve_commands({.memory = memory,
                  .guarded = false,
                  .reset_device = emulator::reset_state,
                  .run_call = [&](const std::function<void()>& call, const CallOptions& options) {
                    return emulate_call(call, options, files);
                  }});
}

}  // namespace checker
