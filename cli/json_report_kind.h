#pragma once

#include <filesystem>
#include <fstream>

#include "reports/report.h"
#include "support/output_file.h"

namespace cli {

// Whether `path` holds one JSON document whose context has the field `primlab_format`.
inline bool is_json_report(const std::filesystem::path& path) {
  const auto document = reports::Json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
  return document.contains(reports::Json::json_pointer("/context/primlab_format"));
}

inline constexpr support::OutputKind kJsonReport{"a JSON report of primlab", is_json_report};

}  // namespace cli
