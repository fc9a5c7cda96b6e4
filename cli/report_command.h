#pragma once

#include <filesystem>
#include <vector>

#include "reports/gate/policy.h"
#include "reports/report.h"

namespace cli {

// Writes the reports at `paths` to `output_path` as HTML, CSV or JSON, according to its extension, and prints that
// path. `descriptions` is the result of collect_descriptions.
void export_reports(const std::vector<std::filesystem::path>& paths, const std::filesystem::path& output_path,
                    const reports::Json& descriptions, const reports::Policy& policy = {});

}  // namespace cli
