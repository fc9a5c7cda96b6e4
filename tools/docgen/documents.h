#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace docgen {

struct StaleDocument {
  std::filesystem::path path;  // Relative to the repository root.
  std::string updated_text;
};

// Returns those of README.md, docs/*.md, labs/*/README.md and reports/recorded_gpu.cc under `repository_root` whose
// generated text is out of date. Throws support::UsageError, with the file name and line number, if a directive cannot
// be evaluated.
std::vector<StaleDocument> find_stale_documents(const std::filesystem::path& repository_root);

}  // namespace docgen
