#include "course/class_export.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <utility>

#include "course/archive.h"
#include "course/export_names.h"
#include "course/file_names.h"
#include "course/gradescope_metadata.h"
#include "course/sections.h"
#include "support/errors.h"

namespace course {
namespace {

namespace fs = std::filesystem;

class ClassExportBuilder {
 public:
  explicit ClassExportBuilder(const Course& course) : course_(course) {}

  // Adds the entries of `directory`, whose path relative to the export is `section`.
  void add_directory(const fs::path& directory, const fs::path& section) {
    const std::set<fs::path> subsections = find_sections(directory, course_);
    const auto gradescope_submissions = read_gradescope_export_metadata(directory);
    std::map<std::string, std::string> spellings;  // Keyed by lowercase name, to merge Ada_sum.cu and ada_max.cu.
    for (const auto& [path, parsed_name] : list_export_entries(directory, course_)) {
      if (path.filename() == kGradescopeExportMetadataName) continue;
      if (subsections.contains(path)) {
        add_directory(path, section / path.filename());
        continue;
      }
      if (!parsed_name) {
        skipped_paths_.push_back(section / path.filename());
        continue;
      }
      Upload upload{path, is_hidden(parsed_name->file_name) ? "" : parsed_name->file_name, parsed_name->order};
      Identity identity{.name = parsed_name->student_name};
      if (const auto match = gradescope_submissions.find(path.filename()); match != gradescope_submissions.end()) {
        upload.order.time = match->second.time;
        upload.extensions = match->second.extensions;
        for (const Identity& submitter : match->second.submitters) uploads_[submitter][""].push_back(upload);
      } else if (parsed_name->is_from_lms) {
        identity.*parsed_name->id_field = parsed_name->student_id;
        uploads_[identity][""].push_back(upload);
      } else {
        std::string& name = identity.name;
        if (is_source_name(upload.name)) name = spellings.emplace(boost::to_lower_copy(name), name).first->second;
        uploads_[identity][section].push_back(upload);
      }
    }
  }

  [[nodiscard]] ClassExport build_export() const {
    ClassExport class_export{.skipped_paths = skipped_paths_};
    for (const auto& [submitter, uploads_by_section] : uploads_) {
      for (const auto& [section, uploads] : uploads_by_section) {
        const std::string name = uploads_by_section.size() > 1 ? (section / submitter.name).string() : submitter.name;
        class_export.students.push_back({name, submitter, uploads});
      }
    }
    return class_export;
  }

 private:
  const Course& course_;
  // Keyed by student, then by section. The section is empty if the export identifies the student uniquely.
  std::map<Identity, std::map<fs::path, std::vector<Upload>>> uploads_;
  std::vector<std::string> skipped_paths_;
};

// Extracts the export in `archive_path` into `output_directory`. Files whose contents the grader never reads are
// created empty. Throws UsageError if the archive is unreadable.
void unpack_export(const fs::path& archive_path, const fs::path& output_directory) try {
  ExtractionQuota quota{.remaining_entries = 1'000'000, .remaining_bytes = std::size_t{16} << 30};
  read_archive_file(archive_path, quota, [&](const fs::path& path, const PrefixReader& read_prefix) {
    const std::string name = path.filename();
    const bool needs_contents =
        get_file_type(name) != FileType::kOther || get_archive_stem(name) || name == kGradescopeExportMetadataName;
    fs::create_directories((output_directory / path).parent_path());
    std::ofstream file(output_directory / path, std::ios::binary);
    if (!(file << read_prefix(needs_contents ? kMaxStudentArchiveBytes + 1 : 0) << std::flush)) {
      throw ReadError("cannot extract " + path.string());
    }
  });
} catch (const std::runtime_error& error) {
  throw support::UsageError(
      fmt::format("cannot read the submissions in {:?}: {}", archive_path.string(), error.what()));
}

}  // namespace

ClassExport read_class_export(const fs::path& export_directory, const Course& course) {
  ClassExportBuilder builder(course);
  builder.add_directory(export_directory, "");
  return builder.build_export();
}

OpenedExport::OpenedExport(const fs::path& path, const Course& course) {
  if (!fs::is_directory(path)) unpack_export(path, extraction_directory_.path());
  ClassExport class_export = read_class_export(fs::is_directory(path) ? path : extraction_directory_.path(), course);
  for (const std::string& skipped_path : class_export.skipped_paths) {
    std::cerr << fmt::format("primlab: skipped {:?}: it is a symbolic link, or its name identifies no student\n",
                             skipped_path);
  }
  if (class_export.students.empty()) {
    throw support::UsageError(fmt::format(
        "{:?} contains no submissions; expected a directory or an archive for each student", path.string()));
  }
  students_ = std::move(class_export.students);
}

}  // namespace course
