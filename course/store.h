// The on-disk cache of a grading run. A result's key is a digest of all the inputs that determine it, so an interrupted
// run resumes, and a file is judged again only if it, the course, the program or the emulator has changed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/result.h"
#include "course/sources.h"

namespace course {

// One file to judge for one exercise.
struct Task {
  std::string exercise_name;
  std::string sources_digest;
  std::vector<char> file_path;  // Relative to the sources. It is stored as bytes, because a JSON string must be UTF-8.
  std::string result_key;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, exercise_name, sources_digest, file_path, result_key)

// One student's answer to one exercise: either a task, or a result that is determined without running the checker.
struct GradingEntry {
  std::optional<Task> task;
  Result result;

  // If `review_reason` is not empty, the graded file may not be the student's work, so a score below the maximum
  // needs review. `review_summary` is its short form for the gradebook.
  std::string review_summary;
  std::string review_reason;
};

class ResultStore {
 public:
  // Creates a store in `directory`. `course` must outlive this object.
  ResultStore(const std::filesystem::path& directory, const Course& course);

  // Saves a copy of one student's `sources`, and returns one entry for each exercise of the course.
  [[nodiscard]] std::vector<GradingEntry> add_submission(const Sources& sources) const;

  // Returns the result of `entry`. Its status is kNeedsReview if the entry's task has not been judged.
  [[nodiscard]] Result get_result(const GradingEntry& entry) const;

  // Returns true if `task` has a stored result. If `is_gpu_available`, the result must also include any speed
  // measurement that the exercise needs.
  [[nodiscard]] bool is_done(const Task& task, bool is_gpu_available) const;

  // Judges the file of `task` under `isolation` before `deadline`, and stores the result. `gpu` is used only if the
  // exercise has a speed goal. On a system failure, such as a full disk, throws without storing a result.
  void judge_task(const Task& task, const checker::Isolation& isolation, const std::optional<bench::GpuInfo>& gpu,
                  process::Clock::time_point deadline = process::Clock::time_point::max()) const;

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }

 private:
  [[nodiscard]] std::optional<Result> load_result(const Task& task) const;
  void save_sources(const Sources& sources, const std::string& sources_digest) const;

  std::filesystem::path directory_;
  const Course& course_;
  // For each exercise, the part of the cache key that is independent of the submitted files.
  std::vector<std::string> key_prefixes_;
};

}  // namespace course
