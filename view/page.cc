#include "view/page.h"

#include <fmt/format.h>

#include "emulator/analysis/launch_trace.h"
#include "support/html_page.h"
#include "support/read_file.h"
#include "support/resources.h"

namespace view {
namespace {

// The first line of every page. Changing it would make existing pages unrecognizable.
constexpr std::string_view kPageSignature = "<!doctype html><!-- Made by primlab --view. -->";

std::string format_data_element(std::string_view class_name, std::string_view json) {
  return fmt::format("<script type=\"application/json\" class=\"{}\">{}</script>\n", class_name,
                     support::escape_json_for_script(json));
}

}  // namespace

std::string render_page(const Page& page) {
  using Json = nlohmann::ordered_json;
  Json header{{"title", page.title},
              {"description", page.run.description},
              {"launchCount", page.run.launch_count ? Json(*page.run.launch_count) : Json()},
              {"findings", page.findings},
              {"sources", Json::object()},
              {"maxLaunchesPerKernel", emulator::kMaxTracedLaunchesPerKernel},
              {"maxLaunches", emulator::kMaxTracedLaunches},
              {"maxExecutions", emulator::kMaxTracedExecutions}};
  for (const auto& [file, text] : page.sources) header["sources"][file] = text.substr(0, kMaxDisplayedSourceBytes);
  std::string data = format_data_element("page-data", header.dump(-1, ' ', false, Json::error_handler_t::replace));
  for (const std::string& launch : page.run.launches) data += format_data_element("launch-data", launch);

  const auto read_asset = [](const char* name) {
    return support::read_file(support::get_resource_root() / "view" / name);
  };
  return fmt::format(fmt::runtime(read_asset("template.html")), fmt::arg("signature", kPageSignature),
                     fmt::arg("page_style", read_asset("page.css")), fmt::arg("figure_style", read_asset("figure.css")),
                     fmt::arg("data", data), fmt::arg("script", read_asset("script.js")));
}

bool is_page(const std::filesystem::path& path) { return support::has_signature(path, kPageSignature); }

}  // namespace view
