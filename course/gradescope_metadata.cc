#include "course/gradescope_metadata.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <fstream>
#include <stdexcept>

#include "support/errors.h"

namespace course {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxMetadataBytes = 128 << 20;
constexpr const char* kExtensionsKey = "extended_due_dates";

// Returns the value of `key` in `node`, or a null node if there is none. Ruby writes a symbol key as ":key".
YAML::Node get_yaml_field(const YAML::Node& node, const std::string& key) {
  for (const std::string& spelling : {':' + key, key}) {
    if (node.IsMap() && node[spelling]) return node[spelling];
  }
  return {};
}

GradescopeSubmission read_exported_submission(const YAML::Node& node) {
  GradescopeSubmission submission{.time = parse_utc_time(get_yaml_field(node, "created_at").Scalar())};
  for (const YAML::Node& submitter : get_yaml_field(node, "submitters")) {
    submission.submitters.push_back({.name = get_yaml_field(submitter, "name").Scalar(),
                                     .student_id = get_yaml_field(submitter, "sid").Scalar(),
                                     .email = get_yaml_field(submitter, "email").Scalar()});
  }
  const YAML::Node extra_data = get_yaml_field(get_yaml_field(node, "results"), "extra_data");
  for (const YAML::Node& due_date : get_yaml_field(extra_data, kExtensionsKey)) {
    submission.extensions.push_back(parse_utc_time(due_date.Scalar()));
  }
  return submission;
}

// Returns the string at `pointer` in `object`, or an empty string if there is none.
std::string get_json_string(const reports::Json& object, const char* pointer) {
  const reports::Json::json_pointer location(pointer);
  return object.contains(location) && object.at(location).is_string() ? object.at(location).get<std::string>() : "";
}

}  // namespace

std::map<std::string, GradescopeSubmission> read_gradescope_export_metadata(const fs::path& directory) try {
  std::map<std::string, GradescopeSubmission> submissions;
  const fs::path metadata_path = directory / kGradescopeExportMetadataName;
  if (!fs::exists(metadata_path)) return submissions;
  if (fs::file_size(metadata_path) > kMaxMetadataBytes) throw std::runtime_error("the file is larger than 128 MiB");
  for (const auto& entry : YAML::LoadFile(metadata_path)) {
    GradescopeSubmission submission = read_exported_submission(entry.second);
    if (!submission.submitters.empty()) submissions[entry.first.Scalar()] = std::move(submission);
  }
  return submissions;
} catch (const std::runtime_error& error) {
  throw support::UsageError(
      fmt::format("cannot read the students' names in {}: {}", kGradescopeExportMetadataName, error.what()));
}

GradescopeSubmission read_autograder_metadata(const fs::path& path) {
  const reports::Json metadata = reports::Json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
  if (!metadata.contains("users")) return {};
  GradescopeSubmission submission{.time = parse_utc_time(get_json_string(metadata, "/created_at"))};
  const SubmissionTime common_due_date = parse_utc_time(get_json_string(metadata, "/assignment/due_date"));
  for (const reports::Json& user : metadata.at("users")) {
    submission.submitters.push_back({.name = get_json_string(user, "/name"),
                                     .student_id = get_json_string(user, "/sid"),
                                     .email = get_json_string(user, "/email")});
    const std::string due_date = get_json_string(user, "/assignment/due_date");
    if (parse_utc_time(due_date) <= common_due_date) continue;
    submission.extensions.push_back(parse_utc_time(due_date));
    submission.extra_data[kExtensionsKey].push_back(due_date);
  }
  return submission;
}

}  // namespace course
