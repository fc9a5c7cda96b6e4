// `run` writes its HTML report through a module, so that its first table does not wait for that code to compile.
#pragma once

#include <filesystem>

#include "reports/report.h"

// Writes the report at `report_path` to `html_path`, with the `descriptions` of collect_descriptions.
extern "C" void primlab_write_html_report(const std::filesystem::path& report_path,
                                          const std::filesystem::path& html_path, const reports::Json& descriptions);
