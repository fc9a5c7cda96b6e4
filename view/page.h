// Writes the HTML page that docs/view.md describes. The page's scripts draw the pictures.
#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/output_file.h"

namespace view {

inline constexpr std::size_t kMaxDisplayedSourceBytes = 1 << 20;

// The traces of one run of a program, or of one call of `solve`.
struct RunTrace {
  std::string description;                    // Such as "size 33, uniform input". It may be empty.
  std::vector<std::string> launches;          // The results of start_tracing.
  std::optional<std::uint64_t> launch_count;  // Includes the launches that were not traced.
};

struct Page {
  std::string title;
  RunTrace run;
  nlohmann::ordered_json findings = nlohmann::ordered_json::array();  // In the format of `check --json`.
  std::map<std::string, std::string> sources;                         // The texts of further files, by display path.
};

// Returns `page` as one HTML document that needs no network.
std::string render_page(const Page& page);

// Returns whether render_page produced the file at `path`.
bool is_page(const std::filesystem::path& path);

inline constexpr support::OutputKind kPageKind{"a page that --view wrote", is_page};

}  // namespace view
