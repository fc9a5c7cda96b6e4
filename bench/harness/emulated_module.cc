#include <fmt/format.h>

#include <optional>

#include "bench/harness/emulation.h"
#include "bench/harness/errors.h"
#include "bench/harness/module_exports.h"

namespace bench {
namespace {

std::string format_emulator_finding(const emulator::Finding& finding) {
  std::string text = fmt::format("{}: {}", support::kFindingKinds.get_name(finding.kind), finding.message);
  for (const emulator::Site site : finding.sites) {
    if (const auto [file, line] = emulator::resolve_source_line(site); line != 0) {
      text += fmt::format(" [{}:{}]", file, line);
    }
  }
  return text;
}

// Calls `solve` on `data`, and returns the message of its exception or of its first fault.
std::optional<std::string> run_emulated_trial(const Solve& solve, Placement placement, const Dataset& data,
                                              emulator::Counts* counts) try {
  emulator::reset_state();
  EmulatedDevice device(counts);
  Trial(solve, device, placement, /*guarded=*/placement != Placement::kDevice).run(data);
  return std::nullopt;
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

}  // namespace bench

void primlab_emulate_variant(const bench::Solve& solve, bench::Placement placement, const bench::Dataset& probe,
                             const bench::Dataset& data, reports::Json& row) {
  std::optional<emulator::Finding> finding;
  emulator::set_finding_handler([&](const emulator::Finding& new_finding) { finding = finding.value_or(new_finding); });
  emulator::Counts counts;
  std::optional<std::string> error = bench::run_emulated_trial(solve, placement, probe, nullptr);
  if (!error && !finding) error = bench::run_emulated_trial(solve, placement, data, &counts);
  emulator::set_finding_handler(nullptr);
  // A finding takes precedence, because it names the source line that caused the error.
  if (finding) throw bench::VariantError(bench::format_emulator_finding(*finding));
  if (error) throw bench::VariantError(*error);
  row = bench::sum_counts(counts);
}
