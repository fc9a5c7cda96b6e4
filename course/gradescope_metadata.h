// Reads who has made a submission on Gradescope and when, from an export or inside the autograder.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "course/identity.h"
#include "course/submission_time.h"
#include "reports/report.h"

namespace course {

inline constexpr const char* kGradescopeExportMetadataName = "submission_metadata.yml";
inline constexpr const char* kAutograderMetadataName = "submission_metadata.json";

struct GradescopeSubmission {
  std::vector<Identity> submitters;  // A group submission has several.
  SubmissionTime time;
  std::vector<SubmissionTime> extensions;  // Those that the instructor has granted on Gradescope.

  // Only the autograder is told the extensions. It stores them in this field of its results, which an export contains.
  reports::Json extra_data = reports::Json::object();
};

// Returns the submissions of the export in `directory`, keyed by the name of their subdirectory. Returns an empty map
// if there is no metadata file. Throws UsageError if it is invalid.
std::map<std::string, GradescopeSubmission> read_gradescope_export_metadata(const std::filesystem::path& directory);

// Reads the autograder's metadata file at `path`. If it is missing or invalid, the submission's time is unknown.
GradescopeSubmission read_autograder_metadata(const std::filesystem::path& path);

}  // namespace course
