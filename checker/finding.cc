#include "checker/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "support/case_name.h"
#include "support/text_decoding.h"

namespace checker {

void Finding::add_location(const Location& location) {
  if (location.line == 0 || (!locations.empty() && locations.back() == location)) return;
  locations.push_back(location);
  lines.push_back(location.line);
}

Verdict get_verdict(std::span<const Finding> findings) {
  if (findings.empty()) return Verdict::kPassed;
  return std::ranges::all_of(findings, [](const Finding& finding) { return finding.kind == FindingKind::kUnsupported; })
             ? Verdict::kUnsupported
             : Verdict::kFailed;
}

Finding make_unsupported_finding(std::string message) {
  return {FindingKind::kUnsupported, std::move(message),
          "This is a limitation of the emulator, not a fault of the file; check it on a machine with a GPU."};
}

std::string read_source_text(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return "";
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return support::decode_text(std::move(bytes).str());
}

std::string read_source_line(const Location& location) {
  std::istringstream file(read_source_text(location.file));
  std::string text;
  for (unsigned line = 0; line < location.line; ++line) {
    if (!std::getline(file, text)) return "";
  }
  return text.erase(0, text.find_first_not_of(" \t")).substr(0, kMaxSourceLineLength);
}

std::string format_finding(const Finding& finding, std::string_view default_file, const LineReader& read_line) {
  std::string text(default_file);
  std::string_view current_file;
  if (!finding.locations.empty()) {
    current_file = finding.locations.front().file;
    text = fmt::format("{}:{}", current_file, finding.locations.front().line);
  }
  text += fmt::format(": {}: {}", support::kFindingKinds.get_name(finding.kind), finding.message);
  if (finding.size != 0)
    text += fmt::format(" ({})", support::format_case_name(finding.size, finding.shape, finding.input));
  text += '\n';
  for (const Location& location : finding.locations) {
    if (std::exchange(current_file, location.file) != location.file) text += fmt::format("  {}:\n", location.file);
    text += fmt::format("{:>6} | {}\n", location.line, read_line(location));
  }
  for (const std::string& values : finding.input_values) text += fmt::format("    {}\n", values);
  return fmt::format("{}  {}\n\n", text, finding.cause);
}

std::string sanitize_text(std::string text) {
  using Json = nlohmann::ordered_json;
  std::ranges::replace_if(
      text, [](char c) { return (c >= 0 && c < ' ' && c != '\n' && c != '\t') || c == '\x7f'; }, '?');
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace checker
