// Reads the files that one student has submitted into memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "course/submission_time.h"

namespace course {

// The chronological order of an upload among the uploads of one student, derived from the export's file names.
struct UploadOrder {
  std::uint64_t sequence_number = 0;  // Increases with time. It is 0 if the order is unknown.
  std::string attempt;                // Uploads with different values belong to different submission attempts.
  SubmissionTime time;

  // Returns true if both orders are known and this one is after `other`.
  [[nodiscard]] bool is_after(const UploadOrder& other) const {
    return other.sequence_number != 0 && sequence_number > other.sequence_number;
  }
};

// A file, a directory or an archive in an export.
struct Upload {
  std::filesystem::path path;
  std::string name;  // The original file name, or empty for a directory that the export created.
  UploadOrder order;
  std::vector<SubmissionTime> extensions;  // The extended due dates that the export states for this upload.
};

struct SourceFile {
  std::string text;
  std::string export_path;  // Identifies the file in feedback.
  UploadOrder order;
};

struct NonSourceFile {
  std::string name;
  std::string export_path;
  UploadOrder order;
  bool may_contain_code = false;  // A notebook, an online text entry, a link, or a document that defines solve.
};

struct Sources {
  // The source files by path. An archive is represented as a directory of the same name. On a path collision, the
  // latest upload is stored under the path and the others under a copy suffix, as in "sum (2).cu".
  std::map<std::filesystem::path, SourceFile> files;
  std::vector<NonSourceFile> non_source_files;
  std::set<std::string> included_names;     // The file names that occur in an #include directive.
  std::set<std::string> ambiguous_headers;  // The included headers that have several versions in an unknown order.
  std::string read_error;                   // The first error, or empty if every upload was read completely.

  // Returns a digest of the paths and texts in `files`.
  [[nodiscard]] std::string compute_digest() const;

  // Returns the upload time of each source file, or of each other file if there is no source file.
  [[nodiscard]] std::vector<SubmissionTime> list_upload_times() const;
};

// Reads `uploads`, including nested archives, within the limits for one student. A header that was uploaded again as
// "common-1.h" is also made available as "common.h".
Sources read_sources(std::vector<Upload> uploads);

}  // namespace course
