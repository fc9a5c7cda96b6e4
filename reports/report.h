// The report format: Google Benchmark's JSON with additional fields, as defined by report.schema.json.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "reports/row_key.h"

namespace reports {

using Json = nlohmann::ordered_json;

inline constexpr int kFormatVersion = 1;

// The context field that names the engine of a report's counts, and its value for this program. Counts of different
// engines are not comparable. A report without the field has counts of source code, not of compiled code.
inline constexpr const char* kEmulatorEngineField = "emulator_engine";
inline constexpr const char* kEmulatorEngine = "ptx";

// Sets the fields of `key` in `row`.
void add_row_key(Json& row, const RowKey& key);

// Returns the key fields of `row`. Throws Json::exception if one is missing or has the wrong type.
RowKey parse_row_key(const Json& row);

// Serializes `value` on one line. Invalid UTF-8, which an error message may contain, is replaced with U+FFFD.
std::string to_json_line(const Json& value);

struct Report {
  Json context;
  Json benchmarks = Json::array();
  Json emulated = Json::array();
  Json skipped = Json::array();

  // Serializes the report with one row per line, for line-oriented tools such as diff and grep.
  [[nodiscard]] std::string to_text() const;
};

}  // namespace reports
