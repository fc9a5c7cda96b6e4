#include "course/export_names.h"

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <regex>
#include <set>

#include "course/archive.h"
#include "course/file_names.h"

namespace course {
namespace {

namespace fs = std::filesystem;

// Parses `digits` as a sequence number. Returns 0, which denotes an unknown order, if it is empty or out of range.
std::uint64_t parse_sequence_number(const std::string& digits) {
  constexpr std::size_t kMaxDigitCount = 19;
  return digits.empty() || digits.size() > kMaxDigitCount ? 0 : std::stoull(digits);
}

// Example: Ada Lovelace_4711_assignsubmission_file_sum.cu
std::optional<ParsedName> parse_moodle_name(const std::string& name) {
  static const std::regex kPattern(R"((.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*))");
  std::smatch groups;
  if (!std::regex_match(name, groups, kPattern)) return std::nullopt;
  return ParsedName{groups[1], groups[2], groups[3], {}, &Identity::moodle_id};
}

// Examples: lovelaceada_LATE_4711_90815_sum.cu, lovelaceada_4711_link.html, LATE_anon_xY3k9_90815_sum.cu
// The second number is the file ID, which Canvas assigns in upload order.
std::optional<ParsedName> parse_canvas_name(const std::string& name) {
  static const std::string kFilePattern = R"(_(?:(\d+)_(.+)|((?:text|link)\.html)))";
  static const std::regex kAnonymousPattern("(?:LATE_)?(anon)_([[:alnum:]]+)" + kFilePattern);
  static const std::regex kNamedPattern(R"((.+?)(?:_LATE|_late)?_(\d+))" + kFilePattern);
  std::smatch groups;
  const bool is_anonymous = std::regex_match(name, groups, kAnonymousPattern);
  if (!is_anonymous && !std::regex_match(name, groups, kNamedPattern)) return std::nullopt;
  // The prefix before the user ID contains LATE only for a late attempt, so it distinguishes late from on-time
  // attempts.
  const std::string attempt(name.begin(), groups[2].first);
  const LateFlag flag = attempt == groups.str(1) + '_' ? LateFlag::kOnTime : LateFlag::kLate;
  return ParsedName{groups[1],
                    groups[2],
                    groups.str(4) + groups.str(5),
                    {parse_sequence_number(groups[3]), attempt, flag},
                    is_anonymous ? &Identity::other_lms_id : &Identity::canvas_id};
}

// Example: 4711-815 - Ada Lovelace - Jan 2, 2027 1030 AM - sum.cu
std::optional<ParsedName> parse_brightspace_name(const std::string& name) {
  static const std::regex kPattern(R"((\d+)-\d+ - (.+?) - ((?:(?! - ).)*\d{4}.*?)(?: - (.+))?)");
  std::smatch groups;
  if (!std::regex_match(name, groups, kPattern)) return std::nullopt;
  UploadOrder order{.attempt = groups[3], .time = parse_displayed_time(groups[3])};
  if (const auto* time = std::get_if<LocalTime>(&order.time)) {
    order.sequence_number = static_cast<std::uint64_t>(time->time_since_epoch().count());
  }
  return ParsedName{groups[2], groups[1], groups[4], order};
}

// Parses names such as HW_2_alovelace_attempt_2027-01-02-10-30-00_sum.cu. Both the assignment title and the user name
// may contain underscores, so the boundary between them is determined from all the entries of a directory.
class BlackboardParser {
 public:
  explicit BlackboardParser(const std::set<fs::path>& paths) {
    for (const fs::path& path : paths) {
      const std::string name = path.filename();
      std::smatch groups;
      if (!match_name(name, groups)) continue;
      std::string& user_name = user_names_[groups[1]];
      if (user_name.empty() && groups[3] == ".txt" && fs::is_regular_file(fs::symlink_status(path))) {
        user_name = read_receipt_user_name(path);
      }
    }
    for (auto& [prefix, user_name] : user_names_) {
      if (user_name.empty() || !prefix.ends_with('_' + user_name)) user_name = remove_title(prefix);
    }
  }

  [[nodiscard]] std::optional<ParsedName> parse_name(const std::string& name) const {
    std::smatch groups;
    if (!match_name(name, groups)) return std::nullopt;
    const std::string digits = boost::erase_all_copy(groups.str(2), "-");
    const auto parse_field = [&](std::size_t offset) { return std::stoi(digits.substr(offset, 2)); };
    const SubmissionTime time = make_local_time(std::stoi(digits.substr(0, 4)), parse_field(4), parse_field(6),
                                                parse_field(8), parse_field(10));
    return ParsedName{.student_name = user_names_.at(groups[1]),
                      .file_name = groups[3] == ".txt" ? "receipt.txt" : groups.str(3),
                      .order = {parse_sequence_number(digits), groups[2], time}};
  }

 private:
  static bool match_name(const std::string& name, std::smatch& groups) {
    static const std::regex kPattern(R"((.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})_?(.*))");
    return std::regex_match(name, groups, kPattern);
  }

  // Blackboard writes a receipt for each attempt, whose first line is "Name: Ada Lovelace (alovelace)".
  static std::string read_receipt_user_name(const fs::path& receipt_path) {
    static const std::regex kPattern(R"(\(([^()]+)\)\s*$)");
    std::array<char, 512> first_line{};
    std::ifstream(receipt_path).get(first_line.data(), first_line.size());
    std::cmatch groups;
    return std::regex_search(first_line.data(), groups, kPattern) ? groups.str(1) : "";
  }

  // Returns `prefix` without the leading words that all prefixes share, or its last word if they share none.
  [[nodiscard]] std::string remove_title(const std::string& prefix) const {
    const std::string& first_prefix = user_names_.begin()->first;
    const std::string common_text(first_prefix.begin(),
                                  std::ranges::mismatch(first_prefix, user_names_.rbegin()->first).in1);
    return prefix.substr((common_text.contains('_') ? common_text : prefix).rfind('_') + 1);
  }

  std::map<std::string, std::string> user_names_;  // Keyed by the prefix TITLE_USER.
};

std::optional<ParsedName> parse_lms_name(const fs::path& path, const BlackboardParser& blackboard_parser) {
  const std::string name = path.filename();
  std::optional<ParsedName> parsed_name = parse_moodle_name(name);
  if (!parsed_name) parsed_name = blackboard_parser.parse_name(name);
  if (!parsed_name) parsed_name = parse_brightspace_name(name);
  // Skips the Canvas pattern for a directory: Canvas exports only files, and its pattern would also match a directory
  // name with a date, such as hw_2027_01_ada.
  if (!parsed_name && !fs::is_directory(path)) parsed_name = parse_canvas_name(name);
  if (parsed_name) parsed_name->is_from_lms = true;
  return parsed_name;
}

// Parses the name of a directory or an archive of one student, or of a single file such as ada_sum.cu.
std::optional<ParsedName> parse_plain_name(const fs::path& path, const Course& course) {
  const std::string name = path.filename();
  if (fs::is_directory(path)) return ParsedName{.student_name = name};
  if (const auto stem = get_archive_stem(name)) return ParsedName{.student_name = *stem, .file_name = name};
  const FileType type = get_file_type(name);
  if (type != FileType::kCuda && type != FileType::kCpp && type != FileType::kNotebook) return std::nullopt;

  const Exercise& exercise = *std::ranges::min_element(
      course.exercises, {}, [&](const Exercise& candidate) { return match_file_name(name, candidate, course); });
  if (match_file_name(name, exercise, course) < NameMatch::kNone) {
    const std::string student_name = extract_student_name(name, exercise).value_or("");
    const std::string extension = fs::path(remove_copy_suffixes(name)).extension();
    if (!student_name.empty()) {
      return ParsedName{.student_name = student_name, .file_name = exercise.short_name() + extension};
    }
    if (course.exercises.size() > 1) return std::nullopt;
  }
  return ParsedName{.student_name = path.stem(), .file_name = name};
}

}  // namespace

std::vector<ExportEntry> list_export_entries(const fs::path& directory, const Course& course) {
  std::set<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(directory, fs::directory_options::skip_permission_denied)) {
    if (!is_hidden(entry.path().filename()) &&
        (entry.is_symlink() || entry.is_directory() || entry.is_regular_file())) {
      paths.insert(entry);
    }
  }
  const BlackboardParser blackboard_parser(paths);
  std::vector<ExportEntry> entries;
  for (const fs::path& path : paths) {
    ExportEntry& entry = entries.emplace_back(ExportEntry{.path = path});
    if (fs::is_symlink(path)) continue;  // A symbolic link could point to another student's files.
    entry.parsed_name = parse_lms_name(path, blackboard_parser);
    if (!entry.parsed_name) entry.parsed_name = parse_plain_name(path, course);
  }
  return entries;
}

std::optional<std::string> extract_student_name(const std::string& file_name, const Exercise& exercise) {
  static const std::regex kVersionPattern(R"((v|ver|version)[-_ ]?\d+|final|new|old|fixed)", std::regex::icase);
  const std::optional<NameAffixes> affixes = find_exercise_name(file_name, exercise.short_name());
  if (!affixes) return std::nullopt;
  const auto& [prefix, suffix] = *affixes;
  if (suffix.empty() || std::regex_match(suffix, kVersionPattern)) return prefix;
  return prefix.empty() ? suffix : prefix + '_' + suffix;
}

}  // namespace course
