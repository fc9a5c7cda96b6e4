// Groups the rows of a Google Benchmark array by the benchmark instance that produced them.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "reports/store/json_fields.h"

namespace reports {

// The sample rows and aggregate rows of one benchmark instance.
struct RowGroup {
  std::string_view name;
  std::size_t occurrence = 1;  // The 1-based rank, in registration order, among the instances that share `name`.
  std::vector<JsonFields> rows;
};

// Returns whether `row` is a statistic over repetitions, such as their mean, and not a sample.
bool is_aggregate(const JsonFields& row);

// Returns the groups in the order of their first rows, without skipped rows and complexity fits. The result refers to
// `rows`. Throws support::UsageError if a row has no name.
std::vector<RowGroup> group_rows(std::span<const JsonValue> rows);

}  // namespace reports
