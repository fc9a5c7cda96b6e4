#include "course/roster.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <map>
#include <set>
#include <span>

#include "course/csv_reader.h"
#include "support/errors.h"

namespace course {
namespace {

constexpr std::size_t kMaxRosterSize = 10'000;

enum class RosterColumn : std::uint8_t {
  kName,
  kFirstName,
  kLastName,
  kId,  // Canvas's user ID in a Canvas gradebook, and otherwise the institution's ID.
  kStudentId,
  kEmail,
  kLogin,
  kSection,
  kRole,
  kMoodleId,
  kStatus,
  kDueDate,
  kSubmissionTime,
  kGradeModificationTime,
  kMaxGrade,
};

// Maps the header of a CSV file to column indices. Of several columns of one kind, the first is used.
class RosterHeader {
 public:
  explicit RosterHeader(const CsvRecord& titles) {
    using enum RosterColumn;
    // The keys are lowercase, without spaces or punctuation.
    static const std::map<std::string, RosterColumn> kColumnsByTitle{{"student", kName},
                                                                     {"name", kName},
                                                                     {"fullname", kName},
                                                                     {"studentname", kName},
                                                                     {"firstname", kFirstName},
                                                                     {"lastname", kLastName},
                                                                     {"surname", kLastName},
                                                                     {"id", kId},
                                                                     {"sisuserid", kStudentId},
                                                                     {"studentid", kStudentId},
                                                                     {"idnumber", kStudentId},
                                                                     {"sid", kStudentId},
                                                                     {"email", kEmail},
                                                                     {"emailaddress", kEmail},
                                                                     {"sisloginid", kLogin},
                                                                     {"username", kLogin},
                                                                     {"login", kLogin},
                                                                     {"section", kSection},
                                                                     {"role", kRole},
                                                                     {"identifier", kMoodleId},
                                                                     {"status", kStatus},
                                                                     {"duedate", kDueDate},
                                                                     {"lastmodifiedsubmission", kSubmissionTime},
                                                                     {"lastmodifiedgrade", kGradeModificationTime},
                                                                     {"maximumgrade", kMaxGrade}};
    for (std::size_t index = 0; index < titles.size(); ++index) {
      std::string title = boost::to_lower_copy(titles[index]);
      std::erase_if(title, [](unsigned char byte) { return std::isspace(byte) != 0 || std::ispunct(byte) != 0; });
      if (const auto match = kColumnsByTitle.find(title); match != kColumnsByTitle.end()) {
        indices_.emplace(match->second, index);
      }
    }
    is_canvas_ = indices_.contains(kId) && indices_.contains(kSection) &&
                 (titles.front() == "Student" || titles.front() == "LastName");
  }

  [[nodiscard]] bool is_empty() const { return indices_.empty(); }
  [[nodiscard]] bool is_canvas() const { return is_canvas_; }

  // Returns the field of `record` in `column`. Returns an empty string if it is absent or is Moodle's placeholder "-".
  [[nodiscard]] std::string get_field(const CsvRecord& record, RosterColumn column) const {
    const auto match = indices_.find(column);
    const bool is_present = match != indices_.end() && match->second < record.size() && record[match->second] != "-";
    return is_present ? record[match->second] : "";
  }

 private:
  std::map<RosterColumn, std::size_t> indices_;
  bool is_canvas_ = false;
};

// Parses a positive number with a decimal point or a decimal comma.
std::optional<double> parse_max_points(std::string text) {
  std::ranges::replace(text, ',', '.');
  double points = 0;
  const char* const end = text.data() + text.size();
  const bool is_number = std::from_chars(text.data(), end, points, std::chars_format::fixed).ptr == end;
  return is_number && points > 0 ? std::optional(points) : std::nullopt;
}

Identity read_identity(const RosterHeader& header, const CsvRecord& record) {
  using enum RosterColumn;
  const auto get_field = [&](RosterColumn column) { return header.get_field(record, column); };
  Identity identity{.name = get_field(kName),
                    .student_id = get_field(kStudentId),
                    .email = get_field(kEmail),
                    .login = get_field(kLogin)};
  identity.merge({.name = boost::trim_copy(get_field(kFirstName) + ' ' + get_field(kLastName))});
  identity.merge(header.is_canvas() ? Identity{.canvas_id = get_field(kId)} : Identity{.student_id = get_field(kId)});
  constexpr std::string_view kParticipantPrefix = "Participant ";
  const std::string identifier = get_field(kMoodleId);
  identity.merge(identifier.starts_with(kParticipantPrefix)
                     ? Identity{.moodle_id = identifier.substr(kParticipantPrefix.size())}
                     : Identity{.login = identifier});
  return identity;
}

RosterEntry read_entry(const RosterHeader& header, const CsvRecord& record) {
  using enum RosterColumn;
  RosterEntry entry{.identity = read_identity(header, record)};
  if (entry.identity.moodle_id.empty()) return entry;
  entry.grade_modification_time = header.get_field(record, kGradeModificationTime);
  if (const std::string time = header.get_field(record, kSubmissionTime); !time.empty()) {
    entry.submission_time = parse_displayed_time(time);
  }
  if (const std::string time = header.get_field(record, kDueDate); !time.empty()) {
    entry.extensions.push_back(parse_displayed_time(time));
  }
  constexpr std::string_view kExtensionLabel = "Extension granted until: ";
  const std::string status = header.get_field(record, kStatus);
  if (const std::size_t offset = status.find(kExtensionLabel); offset != std::string::npos) {
    const std::string time = status.substr(offset + kExtensionLabel.size());
    entry.extensions.push_back(parse_displayed_time(time.substr(0, time.find(" -"))));
  }
  return entry;
}

// Returns the number in `points_record` for the column "TITLE (ID)" of a Canvas gradebook.
std::optional<double> find_canvas_max_points(const CsvRecord& titles, const CsvRecord& points_record,
                                             const std::string& assignment_title) {
  for (std::size_t index = 0; index < std::min(titles.size(), points_record.size()); ++index) {
    if (titles[index].substr(0, titles[index].rfind(" (")) == assignment_title) {
      return parse_max_points(points_record[index]);
    }
  }
  return std::nullopt;
}

Roster read_table_roster(const RosterHeader& header, std::span<const CsvRecord> records,
                         const std::string& assignment_title) {
  Roster roster;
  for (const CsvRecord& record : records.subspan(1)) {
    if (header.is_canvas() && record.front() == "Points Possible") {
      roster.max_points.canvas = find_canvas_max_points(records.front(), record, assignment_title);
      continue;
    }
    const RosterEntry entry = read_entry(header, record);
    const std::string role = boost::to_lower_copy(header.get_field(record, RosterColumn::kRole));
    const bool is_canvas_test_student =
        header.is_canvas() && (entry.identity.name == "Student, Test" || entry.identity.name == "Test Student");
    if (entry.identity == Identity{} || is_canvas_test_student || !(role.empty() || role.contains("student"))) continue;
    roster.entries.push_back(entry);
    if (!roster.max_points.moodle) {
      roster.max_points.moodle = parse_max_points(header.get_field(record, RosterColumn::kMaxGrade));
    }
  }
  return roster;
}

// Reads a line such as "ada", "Lovelace, Ada", "Ada Lovelace, 4711" or "Ada Lovelace <ada@example.org>".
Identity read_plain_identity(CsvRecord fields) {
  const std::string first_field = fields.front();
  if (const std::size_t offset = first_field.rfind(" <"); offset != std::string::npos && first_field.ends_with('>')) {
    fields.front().resize(offset);
    fields.push_back(first_field.substr(offset + 2, first_field.size() - offset - 3));
  }
  std::erase(fields, "");
  Identity identity;
  for (const std::string& field : fields) {
    if (field.contains('@')) {
      identity.email = field;
    } else if (fields.size() > 1 && !field.contains(' ') && field.find_first_of("0123456789") != std::string::npos) {
      identity.student_id = field;
    } else {
      identity.name += (identity.name.empty() ? "" : ", ") + field;
    }
  }
  return identity;
}

Roster read_plain_roster(std::span<const CsvRecord> records) {
  Roster roster;
  for (const CsvRecord& record : records) {
    if (!record.front().starts_with('#')) roster.entries.push_back({.identity = read_plain_identity(record)});
  }
  const auto has_id = [](const RosterEntry& entry) { return !entry.identity.get_display_id().empty(); };
  if (records.front().size() > 2 && roster.entries.size() > 1 && !has_id(roster.entries[0]) &&
      has_id(roster.entries[1])) {
    throw std::runtime_error(
        fmt::format("its header {:.80} has no column such as Name, ID or Email; export it in English",
                    fmt::format("{}", records.front())));
  }
  return roster;
}

}  // namespace

Roster read_roster(const std::filesystem::path& path, const std::string& assignment_title) try {
  const std::vector<CsvRecord> records = read_csv_file(path);
  if (records.empty()) throw std::runtime_error("the file is empty");
  if (records.size() > kMaxRosterSize)
    throw std::runtime_error(fmt::format("it has more than {} rows", kMaxRosterSize));
  const RosterHeader header(records.front());
  Roster roster = header.is_empty() ? read_plain_roster(records) : read_table_roster(header, records, assignment_title);
  std::set<Identity> seen_identities;
  std::erase_if(roster.entries,
                [&](const RosterEntry& entry) { return !seen_identities.insert(entry.identity).second; });
  if (roster.entries.empty()) throw std::runtime_error("it lists no student under a column such as Name, ID or Email");
  return roster;
} catch (const std::runtime_error& error) {
  throw support::UsageError(fmt::format("cannot read the roster {:?}: {}", path.string(), error.what()));
}

}  // namespace course
