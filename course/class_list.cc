#include "course/class_list.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/errors.h"

namespace course {
namespace {

// What is known about the timing of one submission, which all members of a group share.
struct SubmissionTiming {
  std::vector<SubmissionTime> upload_times;
  std::vector<SubmissionTime> extensions;
};

// Returns the name and the ID of `student` for a message.
std::string describe_student(const StudentResults& student) {
  const std::string id = student.get_display_id();
  return fmt::format("{:?}", student.get_display_name() + (id.empty() ? "" : " (" + id + ')'));
}

bool is_unknown_time(const SubmissionTime& time) { return std::holds_alternative<std::monostate>(time); }

class ClassListBuilder {
 public:
  ClassListBuilder(const Course& course, std::span<const Submitter> submitters) : course_(course) {
    std::map<std::filesystem::path, std::size_t> timing_indices_by_upload;
    for (const auto& [student, upload_times] : submitters) {
      list_.students.push_back(
          {.name = student.name, .id = student.identity.get_display_id(), .identity = student.identity});
      const auto [entry, is_new] = timing_indices_by_upload.emplace(student.uploads.front().path, timings_.size());
      if (is_new) timings_.push_back({upload_times, student.uploads.front().extensions});
      timing_indices_.push_back(entry->second);
    }
  }

  // Pairs a submitter with an entry of `roster` if each is the other's only best match.
  void add_roster(const Roster& roster) {
    const std::vector<IdentityKey> submitter_keys = make_student_keys();
    std::vector<IdentityKey> entry_keys;
    entry_keys.reserve(roster.entries.size());
    for (const RosterEntry& entry : roster.entries) entry_keys.emplace_back(entry.identity);

    std::vector<bool> is_entry_matched(entry_keys.size());
    std::vector<IdentityKey> unmatched_keys;
    for (std::size_t index = 0; index < submitter_keys.size(); ++index) {
      const std::vector<std::size_t> matches = find_best_matches(submitter_keys[index], entry_keys);
      if (matches.size() == 1 && find_best_matches(entry_keys[matches.front()], submitter_keys) == std::vector{index}) {
        is_entry_matched[matches.front()] = true;
        merge_entry(index, roster.entries[matches.front()]);
        continue;
      }
      list_.students[index].is_enrolled = false;
      unmatched_keys.push_back(submitter_keys[index]);
      list_.warnings.push_back(fmt::format(
          "the submitter {} {}, and is left out of canvas.csv and moodle.csv", describe_student(list_.students[index]),
          matches.empty() ? "is not on the roster" : "has no unique match on the roster"));
    }

    // If no submitter matches, the roster identifies students differently than the export does.
    const bool is_roster_unrelated = unmatched_keys.size() == submitter_keys.size();
    for (std::size_t index = 0; index < entry_keys.size(); ++index) {
      if (is_entry_matched[index]) continue;
      const auto may_be_same_student = [&](const IdentityKey& key) {
        return key.has_similar_name(entry_keys[index]) || key.score_match(entry_keys[index]) > 0;
      };
      add_absent_student(roster.entries[index],
                         is_roster_unrelated || std::ranges::any_of(unmatched_keys, may_be_same_student));
    }
  }

  // Applies the course file's entries for individual students.
  void add_student_times(const Deadline& deadline) {
    const std::vector<IdentityKey> keys = make_student_keys();
    for (const auto& [student, time] : deadline.extensions) {
      if (SubmissionTiming* const timing = find_timing("extensions", student, keys))
        timing->extensions.emplace_back(time);
    }
    for (const auto& [student, time] : deadline.submission_times) {
      if (SubmissionTiming* const timing = find_timing("submitted", student, keys)) timing->upload_times = {time};
    }
  }

  ClassList build_list() && {
    const UtcTime now = std::chrono::floor<std::chrono::minutes>(std::chrono::system_clock::now());
    for (std::size_t index = 0; index < list_.students.size(); ++index) {
      StudentResults& student = list_.students[index];
      const auto& [upload_times, extensions] = timings_[timing_indices_[index]];
      if (!course_.deadline) {
        student.lateness.is_late = std::ranges::contains(upload_times, SubmissionTime(LateFlag::kLate));
      } else if (student.has_submission) {
        student.lateness = compute_lateness(*course_.deadline, upload_times, extensions);
      } else if (is_extended_past(*course_.deadline, extensions, now)) {
        set_all_results(student, Result::kNeedsReview, "extension not over");
      }
    }
    return std::move(list_);
  }

 private:
  [[nodiscard]] std::vector<IdentityKey> make_student_keys() const {
    std::vector<IdentityKey> keys;
    keys.reserve(list_.students.size());
    for (const StudentResults& student : list_.students) keys.emplace_back(student.identity);
    return keys;
  }

  void set_all_results(StudentResults& student, Result::Status status, const std::string& summary) const {
    student.results.assign(course_.exercises.size(), {.status = status, .summary = summary});
  }

  void merge_entry(std::size_t student_index, const RosterEntry& entry) {
    StudentResults& student = list_.students[student_index];
    const bool is_name_an_id = entry.identity.name == student.id || entry.identity.name == student.identity.email;
    if (!is_name_an_id) student.roster_name = entry.identity.name;
    student.identity.merge(entry.identity);
    student.grade_modification_time = entry.grade_modification_time;
    SubmissionTiming& timing = timings_[timing_indices_[student_index]];
    timing.extensions.append_range(entry.extensions);
    if (entry.submission_time) std::ranges::replace_if(timing.upload_times, is_unknown_time, *entry.submission_time);
  }

  void add_absent_student(const RosterEntry& entry, bool may_be_unmatched_submitter) {
    const std::string id = entry.identity.get_display_id();
    list_.students.push_back(
        {.name = entry.identity.name.empty() ? id : entry.identity.name, .id = id, .has_submission = false});
    timing_indices_.push_back(timings_.size());
    timings_.emplace_back();
    merge_entry(list_.students.size() - 1, entry);
    if (may_be_unmatched_submitter) {
      set_all_results(list_.students.back(), Result::kNeedsReview, "unmatched submission");
    } else if (entry.submission_time) {
      set_all_results(list_.students.back(), Result::kNeedsReview, "not in the export");
    } else {
      set_all_results(list_.students.back(), Result::kMissing, "no submission");
    }
  }

  // Returns the timing of the student whom `student_key`, a key of the table `table_name`, denotes. Returns null and
  // records a warning if there is none.
  SubmissionTiming* find_timing(std::string_view table_name, const std::string& student_key,
                                std::span<const IdentityKey> keys) {
    const std::vector<std::size_t> matches = find_best_matches(IdentityKey({.name = student_key}), keys);
    if (matches.size() > 1) {
      throw support::UsageError(fmt::format("{:?} in [{}] matches both {} and {}; write an ID or an email address",
                                            student_key, table_name, describe_student(list_.students[matches[0]]),
                                            describe_student(list_.students[matches[1]])));
    }
    if (!matches.empty()) return &timings_[timing_indices_[matches.front()]];
    list_.warnings.push_back(fmt::format("{:?} in [{}] matches no student", student_key, table_name));
    return nullptr;
  }

  const Course& course_;
  ClassList list_;
  std::vector<SubmissionTiming> timings_;
  std::vector<std::size_t> timing_indices_;  // Indexed like `list_.students`.
};

}  // namespace

ClassList make_class_list(const Course& course, std::span<const Submitter> submitters, const Roster& roster) {
  ClassListBuilder builder(course, submitters);
  if (!roster.entries.empty()) builder.add_roster(roster);
  if (course.deadline) builder.add_student_times(*course.deadline);
  return std::move(builder).build_list();
}

Lateness compute_group_lateness(const Course& course, const GradescopeSubmission& submission) {
  const Submitter anonymous_member{{.uploads = {{.extensions = submission.extensions}}}, {submission.time}};
  std::vector<Submitter> members(std::max<std::size_t>(submission.submitters.size(), 1), anonymous_member);
  for (std::size_t index = 0; index < submission.submitters.size(); ++index) {
    members[index].student.identity = submission.submitters[index];
  }
  return make_class_list(course, members, {}).students.front().lateness;
}

void sort_by_display_name(std::vector<StudentResults>& students) {
  std::ranges::stable_sort(
      students, {}, [](const StudentResults& student) { return boost::to_lower_copy(student.get_display_name()); });
}

}  // namespace course
