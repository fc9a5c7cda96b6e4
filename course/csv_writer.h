#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "checker/finding.h"
#include "reports/csv.h"

namespace course {

// Formats untrusted `text` as a cell that is valid UTF-8, and that a spreadsheet does not evaluate.
inline std::string format_csv_text(const std::string& text) {
  return reports::quote_csv_field(checker::sanitize_text(text));
}

inline std::string format_csv_row(const std::vector<std::string>& cells) {
  return fmt::format("{}{}", fmt::join(cells, ","), reports::kCsvLineEnd);
}

}  // namespace course
