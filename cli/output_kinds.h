// The output file types of `run` and `report`. An existing file is overwritten only by a file of the same type.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "cli/json_report_kind.h"
#include "reports/page/html_report.h"
#include "reports/store/read.h"
#include "support/output_file.h"

namespace cli {

inline bool is_json_export(const std::filesystem::path& path) try {
  return reports::read_run(path).is_export;
} catch (const reports::InvalidReportError&) {
  return false;
}

// Whether `path` starts with the header of the CSV export, with or without its byte-order mark.
inline bool is_csv_export(const std::filesystem::path& path) {
  std::string header;
  std::getline(std::ifstream(path), header);
  return header.contains("name,lab,problem,variant,dtype,input,size,runs_on,verified,");
}

inline constexpr support::OutputKind kJsonExport{"a JSON export of primlab", is_json_export};
inline constexpr support::OutputKind kCsvExport{"a CSV export of primlab", is_csv_export};
inline constexpr support::OutputKind kHtmlReport{"an HTML report of primlab", reports::is_html_report};

}  // namespace cli
