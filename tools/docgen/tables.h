// Formats rows of the baselines as Markdown tables. A `query` has the syntax that baselines.h describes, and each item
// of a list parameter is appended to it to select one row. A problem is named LAB/PROBLEM.
#pragma once

#include <string>

#include "tools/docgen/baselines.h"
#include "tools/docgen/split.h"

namespace docgen {

// Tabulates the time, bandwidth and fraction of the memory ceiling of each of `variants`.
std::string format_times_table(Baselines& baselines, const std::string& query, const StringList& variants);

// Tabulates the time of each of `variants`, and its speed relative to the fastest of them.
std::string format_steps_table(Baselines& baselines, const std::string& query, const StringList& variants);

// Tabulates the emulator's `columns` for each of `variants`.
std::string format_counts_table(Baselines& baselines, const std::string& query, const StringList& variants,
                                const StringList& columns);

// Tabulates the time for each combination of one of `row_words` and one of `column_words`.
std::string format_time_grid(Baselines& baselines, const std::string& query, const StringList& row_words,
                             const StringList& column_words);

// Returns the problems of `report`, in order of first occurrence.
StringList list_problems(const Baseline& report);

// Tabulates, for each of `problems` in the report `report_name`, the times of the standard variants.
std::string format_overview_table(Baselines& baselines, const std::string& report_name, const StringList& problems);

// Tabulates the times of the variants in `report` that format_overview_table omits.
std::string format_other_variants_table(const Baseline& report);

}  // namespace docgen
