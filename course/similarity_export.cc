#include "course/similarity_export.h"

#include <algorithm>
#include <set>

#include "checker/finding.h"
#include "course/answers.h"
#include "course/files.h"
#include "course/source_text.h"
#include "support/text_decoding.h"

namespace course {
namespace {

namespace fs = std::filesystem;

// Writes the answers in `sources` and the files that they include to `directory`, which is created with the first file.
// Skips a file that is blank, is binary, or equals a starter or an earlier file.
void write_submission(const Course& course, const Sources& sources, const fs::path& directory) {
  std::set<std::string> seen_texts;
  for (const Exercise& exercise : course.exercises) seen_texts.insert(normalize_text(exercise.load_starter()));
  std::set<std::string> used_stems;
  const auto write_source = [&](const std::string& stem, const SourceFile& file) {
    const std::string text = support::decode_text(file.text);
    if (is_blank(text) || text.contains('\0') || !seen_texts.insert(normalize_text(text)).second) return;
    write_file(directory / (make_unique_name(stem, "", used_stems) + ".cpp"), checker::sanitize_text(text));
  };
  for (const Exercise& exercise : course.exercises) {
    for (const fs::path& path : select_answer(sources, exercise, course).answers) {
      write_source(exercise.short_name(), sources.files.at(path));
    }
  }
  for (const auto& [path, file] : sources.files) {
    if (sources.included_names.contains(path.filename())) write_source(path.filename(), file);
  }
}

}  // namespace

std::size_t write_similarity_export(const Course& course, std::span<const Student> students,
                                    const fs::path& output_directory) {
  require_empty_directory(output_directory);
  if (fs::create_directories(output_directory)) fs::permissions(output_directory, fs::perms::owner_all);
  for (const Exercise& exercise : course.exercises) {
    write_file(output_directory / kExportedBaseCodeName / (exercise.short_name() + ".cpp"), exercise.load_starter());
  }
  std::set<fs::path> written_uploads;
  std::set<std::string> used_names;
  std::size_t submission_count = 0;
  for (const Student& student : students) {
    if (!written_uploads.insert(student.uploads.front().path).second) continue;
    std::string name = student.name;
    std::ranges::replace(name, ' ', '_');  // MOSS's protocol separates fields with spaces.
    const fs::path directory = output_directory / kExportedSubmissionsName /
                               make_unique_name(name, student.identity.get_display_id(), used_names);
    write_submission(course, read_sources(student.uploads), directory);
    if (fs::exists(directory)) ++submission_count;
  }
  return submission_count;
}

}  // namespace course
