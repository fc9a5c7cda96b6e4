#include "cli/report_command.h"

#include <fmt/format.h>

#include <iostream>

#include "cli/compare_command.h"
#include "cli/output_kinds.h"
#include "reports/page/html_report.h"
#include "reports/store/csv_export.h"
#include "reports/store/json_export.h"
#include "reports/store/read.h"
#include "support/errors.h"
#include "support/output_file.h"
#include "support/resources.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

std::string render_html(const std::vector<fs::path>& paths, const reports::Json& descriptions,
                        const reports::Policy& policy) {
  reports::HtmlReportInput contents{.store = read_reports(paths), .policy = policy, .descriptions = descriptions};
  contents.comparison = reports::select_comparison(contents.store.runs, paths, policy);
  return reports::render_html_report(contents, support::get_resource_root());
}

std::string export_json(const std::vector<fs::path>& paths) {
  const reports::JsonExport json_export = reports::make_json_export(read_reports(paths).runs);
  for (const std::string& name : json_export.failed_cases) {
    std::cerr << fmt::format("primlab: the case {:?} failed and is not exported\n", name);
  }
  return json_export.text;
}

}  // namespace

void export_reports(const std::vector<fs::path>& paths, const fs::path& output_path, const reports::Json& descriptions,
                    const reports::Policy& policy) {
  const auto write_output = [&](std::string_view label, const support::OutputKind& kind, const auto& make_text) {
    const support::OutputFile file(output_path, kind);  // Rejects an invalid path before the reports are read.
    file.write(make_text());
    std::cout << label << ": " << output_path.string() << '\n';
  };
  const std::string extension = reports::get_lowercase_extension(output_path);
  if (extension == ".html" || extension == ".htm") {
    write_output("HTML report", kHtmlReport, [&] { return render_html(paths, descriptions, policy); });
  } else if (extension == ".csv") {
    write_output("CSV export", kCsvExport, [&] { return reports::to_csv(read_reports(paths).runs); });
  } else if (extension == ".json") {
    write_output("JSON export", kJsonExport, [&] { return export_json(paths); });
  } else {
    throw support::UsageError(fmt::format("--out {:?} must end in .html, .csv or .json", output_path.string()));
  }
}

}  // namespace cli
