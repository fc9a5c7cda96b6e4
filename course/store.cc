#include "course/store.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

#include "checker/outcome_format.h"
#include "course/answers.h"
#include "course/files.h"
#include "course/problem_review.h"
#include "course/source_text.h"
#include "support/errors.h"
#include "support/resources.h"

namespace course {
namespace {

namespace fs = std::filesystem;

Result make_unjudged_result(Result::Status status, const std::string& summary, const std::string& feedback) {
  return {.status = status, .summary = summary, .feedback = checker::sanitize_text(feedback + '\n')};
}

// Returns a lock file name derived from the host name and CUDA_VISIBLE_DEVICES, so that only workers that share a GPU
// contend for the lock.
std::string get_gpu_lock_name() {
  std::array<char, 256> host_name{};
  gethostname(host_name.data(), host_name.size() - 1);
  const char* const visible_devices = std::getenv("CUDA_VISIBLE_DEVICES");
  return "gpu-" +
         compute_sha256(fmt::format("{} {}", host_name.data(), visible_devices != nullptr ? visible_devices : ""));
}

// Joins `paths` with commas, abbreviating a long list.
std::string format_path_list(const std::vector<std::string>& paths) {
  constexpr std::size_t kMaxListedCount = 40;
  const std::size_t listed_count = std::min(paths.size(), kMaxListedCount);
  return fmt::format("{}{}", fmt::join(std::span(paths).first(listed_count), ", "),
                     listed_count < paths.size() ? fmt::format(" and {} more", paths.size() - listed_count) : "");
}

Result make_missing_result(const Sources& sources, const Exercise& exercise) {
  std::set<std::string> paths;
  for (const auto& [path, file] : sources.files) paths.insert(file.export_path);
  for (const NonSourceFile& file : sources.non_source_files) paths.insert(file.export_path);
  return make_unjudged_result(Result::kMissing, "missing",
                              fmt::format("There is no file named {}.cu. Files found: {}", exercise.short_name(),
                                          paths.empty() ? "none" : format_path_list({paths.begin(), paths.end()})));
}

Result make_ambiguous_result(const Sources& sources, const AnswerSelection& selection) {
  std::vector<std::string> paths;
  paths.reserve(selection.answers.size());
  for (const fs::path& path : selection.answers) paths.push_back(sources.files.at(path).export_path);
  return make_unjudged_result(Result::kNeedsReview, "several files",
                              "These files differ, and their upload order is unknown: " + format_path_list(paths));
}

// Returns an entry in which only `review_summary` and `review_reason` are set.
GradingEntry make_entry(const Sources& sources, const AnswerSelection& selection) {
  if (!sources.read_error.empty()) {
    return {.review_summary = "unreadable",
            .review_reason = "Part of the submission cannot be read: " + sources.read_error};
  }
  if (!selection.alternatives.empty()) {
    return {.review_summary = "other files",
            .review_reason =
                "These files were not graded, and may contain the answer: " + format_path_list(selection.alternatives)};
  }
  if (!sources.ambiguous_headers.empty() && !selection.answers.empty()) {
    return {.review_summary = "several files",
            .review_reason = fmt::format("These headers have several versions, whose upload order is unknown: {}",
                                         fmt::join(sources.ambiguous_headers, ", "))};
  }
  return {};
}

}  // namespace

ResultStore::ResultStore(const fs::path& directory, const Course& course)
    : directory_(fs::absolute(directory)), course_(course) {
  const std::string program_digest =
      compute_sha256(read_file(support::get_program_path())) +
      compute_sha256(read_file(support::find_loaded_library(checker::kEmulatorLibraryName)));
  for (const Exercise& exercise : course.exercises) {
    const checker::JudgeOptions options = course.make_judge_options(exercise);
    key_prefixes_.push_back(reports::to_json_line({program_digest, exercise.name, compute_problem_digest(exercise),
                                                   options.seed, options.time_limit_seconds, options.rules}));
  }
}

void ResultStore::save_sources(const Sources& sources, const std::string& sources_digest) const {
  const fs::path final_directory = directory_ / "sources" / sources_digest;
  if (fs::exists(final_directory)) return;
  const fs::path staging_directory = final_directory.string() + ".partial";
  fs::remove_all(staging_directory);
  for (const auto& [path, file] : sources.files) write_file(staging_directory / path, file.text);
  fs::rename(staging_directory, final_directory);
}

std::vector<GradingEntry> ResultStore::add_submission(const Sources& sources) const {
  const std::string sources_digest = sources.compute_digest();
  std::vector<GradingEntry> entries;
  for (const Exercise& exercise : course_.exercises) {
    const std::string& key_prefix = key_prefixes_[entries.size()];
    const AnswerSelection selection = select_answer(sources, exercise, course_);
    GradingEntry& entry = entries.emplace_back(make_entry(sources, selection));
    if (selection.answers.empty()) {
      entry.result = make_missing_result(sources, exercise);
    } else if (selection.answers.size() > 1) {
      entry.result = make_ambiguous_result(sources, selection);
    } else {
      try {
        save_sources(sources, sources_digest);
        const std::string file_path = selection.answers.front();
        entry.task = {exercise.name,
                      sources_digest,
                      {file_path.begin(), file_path.end()},
                      compute_sha256(fmt::format("{}{}{}", key_prefix, sources_digest, file_path))};
      } catch (const std::system_error& error) {
        if (error.code() == std::errc::no_space_on_device) throw;
        entry.result = make_unjudged_result(Result::kNeedsReview, "unreadable",
                                            "The submitted files cannot be extracted: " + error.code().message());
      }
    }
  }
  return entries;
}

std::optional<Result> ResultStore::load_result(const Task& task) const {
  const fs::path path = directory_ / "results" / task.result_key;
  if (!fs::exists(path)) return std::nullopt;
  return reports::Json::parse(read_file(path)).get<Result>();
}

Result ResultStore::get_result(const GradingEntry& entry) const {
  const std::optional<Result> result = entry.task ? load_result(*entry.task) : entry.result;
  if (!result) {
    return make_unjudged_result(Result::kNeedsReview, "not judged", "The grader did not finish judging this file.");
  }
  const bool has_full_credit =
      result->status == Result::kPassed &&
      !compute_score(course_.find_exercise(entry.task->exercise_name), *result).has_deduction();
  if (entry.review_reason.empty() || has_full_credit) return *result;
  return make_unjudged_result(Result::kNeedsReview, entry.review_summary,
                              result->feedback + '\n' + entry.review_reason);
}

bool ResultStore::is_done(const Task& task, bool is_gpu_available) const {
  const std::optional<Result> result = load_result(task);
  if (!result) return false;
  const bool needs_gpu_measurement = course_.find_exercise(task.exercise_name).needs_gpu() &&
                                     result->ceiling_fraction < 0 &&
                                     (result->status == Result::kPassed || result->status == Result::kNeedsReview);
  return !(is_gpu_available && needs_gpu_measurement);
}

void ResultStore::judge_task(const Task& task, const checker::Isolation& isolation,
                             const std::optional<bench::GpuInfo>& gpu, process::Clock::time_point deadline) const {
  const Exercise& exercise = course_.find_exercise(task.exercise_name);
  checker::JudgeOptions options = course_.make_judge_options(exercise);
  options.deadline = deadline;
  options.gpu = exercise.needs_gpu() ? gpu : std::nullopt;
  options.times_lab_variants = false;
  options.gpu_lock_file = directory_ / get_gpu_lock_name();

  const fs::path source_directory = directory_ / "sources" / task.sources_digest;
  const std::string file_path(task.file_path.begin(), task.file_path.end());
  std::optional<checker::Submission> submission;
  Result result;
  try {
    submission.emplace(file_path, source_directory);
  } catch (const support::UsageError& error) {
    // A binary or oversized file, or one in an unknown encoding, may still contain the student's work.
    const bool is_empty = is_blank(read_file(source_directory / file_path));
    result = make_unjudged_result(is_empty ? Result::kRejected : Result::kNeedsReview, "not source", error.what());
  }
  if (submission) {
    const checker::Outcome outcome = checker::judge_submission(exercise.problem(), *submission, options, isolation);
    result = make_result(outcome, checker::sanitize_text("Graded file: " + submission->name() + "\n\n") +
                                      checker::format_outcome(exercise.name, *submission, outcome));
  }
  write_file(directory_ / "results" / task.result_key, reports::to_json_line(result));
}

}  // namespace course
