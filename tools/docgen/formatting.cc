#include "tools/docgen/formatting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "reports/counter.h"
#include "reports/format.h"
#include "support/errors.h"

namespace docgen {

std::string format_number(double value) {
  return value < 999.5 ? reports::format_number(value) : fmt::to_string(fmt::group_digits(std::llround(value)));
}

std::string format_duration(double microseconds) {
  std::string text = reports::format_time(microseconds);
  if (text.ends_with("us")) text.replace(text.size() - 2, 1, "µ");
  return text;
}

std::string format_percent(double fraction) { return fmt::format("{:.{}f}%", fraction * 100, fraction < 0.01 ? 2 : 0); }

std::string format_speedup(double speedup) { return fmt::format("{:.2f}x", speedup); }

std::string format_ceiling_fraction(const reports::Summary& row) {
  if (!row.ceiling_fraction) throw support::UsageError(row.key.name() + " has no recorded ceiling");
  return format_percent(*row.ceiling_fraction);
}

std::string format_speedup(const reports::Summary& row, const reports::Summary& baseline_row) {
  return format_speedup(baseline_row.time / row.time);
}

std::string format_asserted_speedup(const reports::Summary& faster_row, const reports::Summary& slower_row) {
  if (faster_row.time >= slower_row.time) {
    throw support::UsageError(fmt::format("{} ({}) is not faster than {} ({}); update the document's text",
                                          faster_row.key.name(), format_duration(faster_row.time),
                                          slower_row.key.name(), format_duration(slower_row.time)));
  }
  return format_number(slower_row.time / faster_row.time);
}

std::string format_count(const reports::Summary& row, const std::string& column) {
  using enum reports::Counter;
  const auto get_count = [&](reports::Counter counter) {
    return row.counts.at(reports::kCounters.get_name(counter)).get<std::size_t>();
  };
  const auto format_total = [&](reports::Counter counter) {
    return fmt::to_string(fmt::group_digits(get_count(counter)));
  };
  if (column == "launches") return format_total(kLaunches);
  if (column == "transfers") return format_total(kTransfers);
  if (column == "sectors") return format_total(kSectors);
  if (column == "bank conflicts") return format_total(kBankConflicts);
  if (column == "global requests") return format_total(kGlobalRequests);
  if (column == "shared requests") return format_total(kSharedRequests);
  if (column == "bytes/element") return reports::format_ratio(get_count(kGlobalBytes), row.key.size);
  if (column == "per request") return reports::format_ratio(get_count(kSectors), get_count(kGlobalRequests));
  throw support::UsageError(fmt::format("the emulator's table has no column \"{}\"", column));
}

std::string get_problem_name(const reports::Summary& row) { return row.key.lab + '/' + row.key.problem; }

std::string format_inline_code(const std::string& name) { return '`' + name + '`'; }

std::vector<StringList> remove_empty_columns(std::vector<StringList> rows) {
  for (std::ptrdiff_t column = std::ssize(rows.front()) - 1; column >= 0; --column) {
    const auto is_cell_empty = [&](const StringList& cells) { return cells.begin()[column].empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_cell_empty)) continue;
    for (StringList& cells : rows) cells.erase(cells.begin() + column);
  }
  return rows;
}

std::string format_markdown_table(const std::vector<StringList>& rows, std::string_view alignment) {
  if (rows.size() == 1) return "These measurements have not been recorded yet.";
  StringList lines;
  for (const StringList& cells : rows) lines.push_back(fmt::format("| {} |", fmt::join(cells, " | ")));
  const std::vector<std::string_view> delimiter_cells(rows.front().size() - 1, alignment);
  lines.insert(lines.begin() + 1, fmt::format("|---|{}|", fmt::join(delimiter_cells, "|")));
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace docgen
