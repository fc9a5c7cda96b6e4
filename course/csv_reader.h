#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace course {

using CsvRecord = std::vector<std::string>;

// Returns the records of the CSV file at `path` that are not blank, with trimmed fields. The file may be saved as a
// spreadsheet application does: in UTF-8, UTF-16 or Windows-1252, and with commas, semicolons or tabs.
// Throws std::runtime_error, with the cause, if the file is unreadable, is not text or exceeds 16 MiB.
std::vector<CsvRecord> read_csv_file(const std::filesystem::path& path);

}  // namespace course
