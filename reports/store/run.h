// The in-memory form of a report: the results of one process, with the samples of each case reduced to statistics.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/ceilings.h"
#include "reports/counter.h"
#include "reports/row_key.h"
#include "reports/store/timestamp.h"
#include "reports/variant_role.h"

namespace reports {

// The value of each Counter, indexed by the enumerator. Only a depth counter can be absent.
using CounterValues = std::array<std::optional<std::uint64_t>, kCounters.names.size()>;

struct Timing {
  double microseconds = 0;    // The median of the samples.
  double relative_error = 0;  // The standard error of the median divided by the median; 0 for one sample.
  std::size_t sample_count = 0;
};

// Returns the statistics of the samples in `microseconds`. Returns nullopt if there is no sample, or if the median's
// confidence interval includes 0, which has no logarithm.
std::optional<Timing> compute_timing(std::vector<double> microseconds);

struct Result {
  std::string name;
  std::optional<RowKey> key;  // `key` and `runs_on` are set only for rows that primlab wrote.
  std::string runs_on;
  VariantRole role = VariantRole::kKernel;  // Meaningful only if `key` is set.
  std::string error;                        // The error message, or empty if verification passed.
  std::string warning;
  std::optional<Timing> timing;
  std::optional<CounterValues> counts;
  std::optional<double> bytes_per_second;
  std::optional<double> ceiling_fraction;
  std::optional<double> time_with_transfers;
  std::optional<double> time_with_pinned_transfers;
  Workload workload;
  bool is_compute_bound = false;
  std::optional<CpuCeiling> cpu_bandwidth;

  [[nodiscard]] bool is_emulated() const { return runs_on == "emulator"; }
};

// One report. A string field is empty if the report does not provide it.
struct Run {
  std::filesystem::path path;
  std::string date;
  std::optional<Timestamp> timestamp;  // Empty if `date` is absent or has an unknown format.
  std::string executable;
  std::string commit;
  bool modified = false;
  std::string gpu;
  std::string cpu;
  std::optional<double> seed;
  std::string emulator_engine;
  bool complete = true;
  bool is_export = false;  // The file was written by make_json_export.
  std::vector<Result> results;

  // Returns whether `commit` identifies the measured source code exactly.
  [[nodiscard]] bool has_exact_commit() const { return !commit.empty() && !modified; }

  // Returns `emulator_engine`, or "source" for a report that precedes that field.
  [[nodiscard]] std::string_view get_engine_name() const {
    return emulator_engine.empty() ? "source" : std::string_view(emulator_engine);
  }

  // Returns the abbreviated commit hash, with "-dirty" if `modified`, or the file name if `commit` is empty.
  [[nodiscard]] std::string format_revision() const;
};

}  // namespace reports
