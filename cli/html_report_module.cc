#include "cli/html_report_module.h"

#include "cli/report_command.h"

void primlab_write_html_report(const std::filesystem::path& report_path, const std::filesystem::path& html_path,
                               const reports::Json& descriptions) {
  cli::export_reports({report_path}, html_path, descriptions);
}
