// Formats single measurements and Markdown for the documents.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/summary.h"
#include "tools/docgen/split.h"

namespace docgen {

// Formats `value` with at least three significant digits and with thousands separators: 1.26, 12.3, 1,866.
std::string format_number(double value);

// Formats `microseconds` in a unit that suits its magnitude: 38.2 µs, 1.20 s.
std::string format_duration(double microseconds);

// Formats `fraction` as a percentage: 96%, 0.25%.
std::string format_percent(double fraction);

// Formats `speedup` to two decimal places: 0.99x.
std::string format_speedup(double speedup);

// Formats the speed of `row` as a percentage of its ceiling. Throws support::UsageError if it has no recorded ceiling.
std::string format_ceiling_fraction(const reports::Summary& row);

// Formats the time of `baseline_row` divided by the time of `row`.
std::string format_speedup(const reports::Summary& row, const reports::Summary& baseline_row);

// Formats the time of `slower_row` divided by the time of `faster_row`. Throws support::UsageError unless that exceeds
// 1, so that a document cannot keep claiming a speedup that the baselines no longer show.
std::string format_asserted_speedup(const reports::Summary& faster_row, const reports::Summary& slower_row);

// Formats the cell of the emulated `row` in `column`, a column of the table that `primlab run` prints. Throws
// support::UsageError if there is no such column.
std::string format_count(const reports::Summary& row, const std::string& column);

// Returns the problem of `row` as LAB/PROBLEM.
std::string get_problem_name(const reports::Summary& row);

std::string format_inline_code(const std::string& name);

// Returns `rows`, whose first is the header, without the columns that are empty below the header.
std::vector<StringList> remove_empty_columns(std::vector<StringList> rows);

// `rows[0]` is the header. The first column is left-aligned, and `alignment` is the delimiter cell of the others. If
// there is only a header, returns a sentence that says so.
std::string format_markdown_table(const std::vector<StringList>& rows, std::string_view alignment = "--:");

}  // namespace docgen
