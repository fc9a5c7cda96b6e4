#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "reports/summary.h"
#include "tools/docgen/split.h"

namespace docgen {

inline constexpr const char* kDefaultReport = "h100-default";

struct Baseline {
  reports::Json context;
  std::vector<reports::Summary> rows;  // Only the rows that passed verification.
};

// Loads the recorded reports of a directory on demand, and looks up their rows.
//
// A query has the form "[REPORT:] WORD...". Each word is a row's problem, variant, element type, input or size, and
// exactly one row must match all the words. The input is "uniform" unless a word names another. The word "best-cpu"
// selects the fastest CPU variant. A query that contains "?" is optional: select_recorded_variants and find_series
// allow it to match no row.
class Baselines {
 public:
  explicit Baselines(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // Returns the name of each report in the directory and its subdirectories.
  [[nodiscard]] StringList list_reports() const;

  // Returns the contents of the file `name`.json.
  const Baseline& load_report(const std::string& name);

  // Returns the timed row that matches `query`, or throws support::UsageError. REPORT defaults to h100-default.
  const reports::Summary& find_timed_row(const std::string& query);

  // Returns the emulated row that matches `query`, or throws support::UsageError. REPORT defaults to emulator.
  const reports::Summary& find_emulated_row(const std::string& query);

  // Returns those of `variants` for which "`query` VARIANT" is required or matches a row, without any "?". REPORT
  // defaults to `default_report_name`.
  StringList select_recorded_variants(const std::string& query, const StringList& variants,
                                      const std::string& default_report_name = kDefaultReport);

  // Returns the timed rows that match `query` in h100-sweep and h100-default. Throws support::UsageError unless they
  // form one series, or `query` is optional and no row matches.
  std::vector<reports::Summary> find_series(const std::string& query);

 private:
  std::vector<const reports::Summary*> find_rows(const std::string& query, const std::string& default_report_name);
  const reports::Summary& find_row(const std::string& query, const std::string& default_report_name);

  std::filesystem::path directory_;
  std::map<std::string, Baseline> loaded_reports_;
};

}  // namespace docgen
