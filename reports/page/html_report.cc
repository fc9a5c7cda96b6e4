#include "reports/page/html_report.h"

#include <fmt/format.h>

#include <array>

#include "support/html_page.h"
#include "support/read_file.h"

namespace reports {
namespace {

namespace fs = std::filesystem;

// The first line of every generated file. Changing it would make existing HTML reports unrecognizable.
constexpr std::string_view kHtmlSignature = "<!doctype html><!-- Made by primlab. -->";

// The scripts are concatenated in this order into one JavaScript module.
constexpr std::array kScriptNames{"dom",        "format",   "runs",    "charts",     "size_charts", "speedup_table",
                                  "break_even", "overview", "problem", "comparison", "history",     "main"};

}  // namespace

std::string render_html_report(const HtmlReportInput& input, const fs::path& resource_root) {
  const auto read_asset = [&](const fs::path& name) {
    return support::read_file(resource_root / "reports/page" / name);
  };
  const Store baseline = needs_baseline(input.store.runs) ? read_store({resource_root / "reports/baselines"}) : Store();
  std::string script;
  for (const char* name : kScriptNames) script += read_asset(fmt::format("scripts/{}.js", name));
  return fmt::format(
      fmt::runtime(read_asset("template.html")), fmt::arg("signature", kHtmlSignature),
      fmt::arg("style", read_asset("style.css")), fmt::arg("plotly", read_asset("plotly.min.js")),
      fmt::arg("plotly_licence", read_asset("plotly-LICENSE.txt")),
      fmt::arg("data", support::escape_json_for_script(to_json_line(build_report_data(input, baseline.runs)))),
      fmt::arg("script", script));
}

bool is_html_report(const fs::path& path) { return support::has_signature(path, kHtmlSignature); }

}  // namespace reports
