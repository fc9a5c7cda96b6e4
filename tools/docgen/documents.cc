#include "tools/docgen/documents.h"

#include <set>
#include <utility>

#include "support/read_file.h"
#include "tools/docgen/expressions.h"
#include "tools/docgen/recorded_gpu_source.h"

namespace docgen {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> list_documents(const fs::path& repository_root) {
  std::set<fs::path> paths{repository_root / "README.md"};
  for (const fs::path& file : fs::directory_iterator(repository_root / "docs")) {
    if (file.extension() == ".md") paths.insert(file);
  }
  for (const fs::path& lab_directory : fs::directory_iterator(repository_root / "labs")) {
    if (fs::exists(lab_directory / "README.md")) paths.insert(lab_directory / "README.md");
  }
  return paths;
}

}  // namespace

std::vector<StaleDocument> find_stale_documents(const fs::path& repository_root) {
  Baselines baselines(repository_root / "reports/baselines");
  std::vector<StaleDocument> stale_documents;
  for (const fs::path& path : list_documents(repository_root)) {
    const fs::path relative_path = path.lexically_relative(repository_root);
    const std::string text = support::read_file(path);
    std::string updated_text =
        expand_directives(relative_path.string(), text, make_evaluator(path.parent_path(), baselines));
    if (updated_text != text) stale_documents.push_back({relative_path, std::move(updated_text)});
  }
  if (const fs::path path = "reports/recorded_gpu.cc"; fs::exists(repository_root / path)) {
    std::string source = format_recorded_gpu_source(derive_recorded_gpu(baselines));
    if (source != support::read_file(repository_root / path)) stale_documents.push_back({path, std::move(source)});
  }
  return stale_documents;
}

}  // namespace docgen
