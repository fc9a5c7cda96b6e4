#include "reports/store/row_groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>

#include "support/errors.h"

namespace reports {
namespace {

// Identifies a benchmark instance by its name, `family_index` and `per_family_instance_index`. A missing index is 0.
using InstanceKey = std::tuple<std::string_view, std::uint64_t, std::uint64_t>;

InstanceKey get_instance_key(const JsonFields& row) {
  return {row.get_string(is_aggregate(row) ? "run_name" : "name", row.get_string("name")),
          row.get_unsigned("family_index").value_or(0), row.get_unsigned("per_family_instance_index").value_or(0)};
}

bool is_complexity_fit(const JsonFields& row) {
  const std::string_view aggregate_name = row.get_string("aggregate_name");
  return aggregate_name == "BigO" || aggregate_name == "RMS";
}

// Returns whether `row` belongs to another instance than `previous_rows` although its InstanceKey is the same. That
// occurs in files without `family_index`, and in files that concatenate the rows of several programs.
bool starts_new_instance(const JsonFields& row, const std::vector<JsonFields>& previous_rows) {
  if (is_aggregate(row)) {
    return std::ranges::any_of(previous_rows, [&](const JsonFields& previous_row) {
      return is_aggregate(previous_row) && previous_row.get_string("name") == row.get_string("name");
    });
  }
  if (is_aggregate(previous_rows.back())) return true;
  const std::optional<std::uint64_t> repetition_index = row.get_unsigned("repetition_index");
  return repetition_index && repetition_index == previous_rows.front().get_unsigned("repetition_index") &&
         previous_rows.size() >= row.get_unsigned("repetitions").value_or(0);
}

}  // namespace

bool is_aggregate(const JsonFields& row) { return row.get_string("run_type") == "aggregate"; }

std::vector<RowGroup> group_rows(std::span<const JsonValue> rows) {
  std::vector<RowGroup> groups;
  std::map<InstanceKey, std::vector<std::size_t>> group_indices_by_key;
  for (std::size_t row_index = 0; row_index < rows.size(); ++row_index) {
    const JsonFields row(&rows[row_index]);
    const InstanceKey key = get_instance_key(row);
    const std::string_view name = std::get<0>(key);
    if (name.empty()) throw support::UsageError(fmt::format("row {} has no name", row_index + 1));
    if (is_complexity_fit(row)) continue;
    std::vector<std::size_t>& group_indices = group_indices_by_key[key];
    if (group_indices.empty() || starts_new_instance(row, groups[group_indices.back()].rows)) {
      group_indices.push_back(groups.size());
      groups.push_back({.name = name});
    }
    groups[group_indices.back()].rows.push_back(row);
  }

  // Assigns `occurrence` in key order, because --benchmark_enable_random_interleaving shuffles the row order. Skipped
  // instances are numbered too, so that skipping one does not renumber the others.
  std::map<std::string_view, std::size_t> occurrence_counts;
  for (const auto& [key, group_indices] : group_indices_by_key) {
    for (const std::size_t index : group_indices) groups[index].occurrence = ++occurrence_counts[groups[index].name];
  }
  for (RowGroup& group : groups) {
    std::erase_if(group.rows, [](const JsonFields& row) { return row.has_boolean("skipped", true); });
  }
  std::erase_if(groups, [](const RowGroup& group) { return group.rows.empty(); });
  return groups;
}

}  // namespace reports
