// Tables that compare the library with CUB.
#pragma once

#include <string>

#include "tools/docgen/baselines.h"

namespace docgen {

// Tabulates the times of cub and prim for each problem in the report `report_name`.
std::string format_library_table(Baselines& baselines, const std::string& report_name);

// Tabulates the times of cub and prim for each of `case_queries`, which select a case but no variant.
std::string format_cases_table(Baselines& baselines, const StringList& case_queries);

// Formats the geometric mean of prim's speedup over cub in the cases that `case_queries` select.
std::string format_mean_speedup(Baselines& baselines, const StringList& case_queries);

// Tabulates, for each problem, the geometric mean and the minimum of prim's speedup over cub in all cases of the
// reports `report_names`.
std::string format_sweep_table(Baselines& baselines, const StringList& report_names);

// Tabulates every case of the reports `report_names`, with any composition of CUB calls that is faster than the single
// call.
std::string format_peers_table(Baselines& baselines, const StringList& report_names);

}  // namespace docgen
