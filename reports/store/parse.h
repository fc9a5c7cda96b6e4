// Reports are parsed with Boost.JSON because it accepts the NaN and Infinity that Google Benchmark writes, limits the
// nesting depth, and is fast enough for a gigabyte of reports.
#pragma once

#include <filesystem>

#include "reports/store/json_value.h"

namespace reports {

// Parses the JSON file at `path`. Throws support::UsageError for invalid content and std::system_error for a read
// error. The message names the cause but not `path`.
JsonDocument parse_json_file(const std::filesystem::path& path);

}  // namespace reports
