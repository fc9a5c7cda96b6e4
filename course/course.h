// A course is a list of exercises: either all the built-in ones, or those that an instructor's course file selects.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/problem.h"
#include "checker/judge.h"
#include "course/deadline.h"
#include "reports/counter.h"

namespace course {

// A performance requirement: a range for an emulator counter, or a lower bound on the speed on a GPU.
struct Goal {
  static constexpr std::uint64_t kNoMaxCount = std::numeric_limits<std::uint64_t>::max();

  std::optional<reports::Counter> counter;  // Nullopt for a speed goal.
  std::uint64_t min_count = 0;
  std::uint64_t max_count = kNoMaxCount;
  double min_ceiling_fraction = 0;
  double points = 0;  // If 0, the goal is required for passing the exercise.

  [[nodiscard]] bool is_speed_goal() const { return !counter; }
};

struct Exercise {
  std::string name;  // LAB/PROBLEM, or LAB/PROBLEM-SUFFIX for an additional exercise on the same problem.
  std::string problem_name;
  std::filesystem::path directory;    // May contain starter.cu, statement.md and hints.md.
  std::filesystem::path module_path;  // The shared library of a private problem. It is empty for a built-in one.
  double points = 0;                  // The points for correctness, excluding those of `goals`.
  bool partial_credit = true;
  bool allows_serial = true;  // If false, passing requires the minimum parallelism of the problem.
  checker::Rules rules;
  std::vector<Goal> goals;

  [[nodiscard]] const bench::Problem& problem() const;
  [[nodiscard]] std::string file_name() const { return name + ".cu"; }
  [[nodiscard]] std::string short_name() const { return name.substr(name.find('/') + 1); }

  // Returns the text of starter.cu, or a generated stub of solve if that file does not exist.
  [[nodiscard]] std::string load_starter() const;

  // Returns the text of statement.md, or "" if that file does not exist.
  [[nodiscard]] std::string load_statement() const;

  // Returns the sections of hints.md. Each section begins at a line that starts with "## ".
  [[nodiscard]] std::vector<std::string> load_hints() const;

  // Returns `points` plus the points of all goals.
  [[nodiscard]] double get_max_points() const;

  // Returns true if the exercise has a speed goal.
  [[nodiscard]] bool needs_gpu() const;
};

struct Course {
  std::string title;
  std::string seed;  // The secret from which input seeds are derived. It is empty in a student's handout.
  std::optional<Deadline> deadline;
  unsigned time_limit_seconds = checker::JudgeOptions{}.time_limit_seconds;
  std::vector<Exercise> exercises;

  // The serialized course file for a handout, with the path of each private problem rewritten to private/NAME.
  std::string toml_with_seed;
  std::string toml_without_seed;  // It also omits the entries for individual students.

  // Returns the exercise called `requested_name`, in any letter case and with or without its lab.
  // Throws UsageError if there is none.
  [[nodiscard]] const Exercise& find_exercise(const std::string& requested_name) const;

  // Returns the sum of the maximum points of all exercises.
  [[nodiscard]] double get_max_points() const;

  // Returns the rules, time limit and input seed for `exercise`. The input seed is a one-way hash of `seed` and the
  // exercise's name, so it does not reveal `seed`.
  [[nodiscard]] checker::JudgeOptions make_judge_options(const Exercise& exercise) const;
};

// Returns a course of all built-in exercises, in the order of the labs.
Course load_built_in_course();

}  // namespace course
