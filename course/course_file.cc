#include "course/course_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "bench/harness/names.h"
#include "course/deadline_keys.h"
#include "course/files.h"
#include "course/private_problem.h"
#include "course/seed.h"
#include "course/toml_values.h"
#include "reports/counter.h"
#include "support/errors.h"

namespace course {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxCourseFileBytes = 1 << 16;
constexpr double kDefaultPoints = 10;
constexpr double kMaxPoints = 1e6;

toml::table parse_toml_file(const fs::path& path) {
  if (fs::is_regular_file(path) && fs::file_size(path) > kMaxCourseFileBytes) {
    throw support::UsageError(fmt::format("{:?} is larger than 64 KiB, the limit for a course file", path.string()));
  }
  try {
    return toml::parse(read_file(path), path.string());
  } catch (const toml::parse_error& error) {
    throw_at_location(error.source(), error.description());
  }
}

// Returns the elements of the array `key`, or an empty list if `table` has no such key. `expected_syntax` is included
// in the error message for an invalid value.
template <class Element>
std::vector<Element*> read_array(toml::table& table, std::string_view key, std::string_view expected_syntax) {
  std::vector<Element*> elements;
  toml::node* const node = table.get(key);
  if (node == nullptr) return elements;
  if (node->is_array()) {
    for (toml::node& element : *node->as_array()) elements.push_back(element.as<Element>());
    if (!std::ranges::contains(elements, nullptr)) return elements;
  }
  throw_at_location(node->source(), fmt::format("write {} as {}", key, expected_syntax));
}

checker::Rules read_allowed_libraries(toml::table& table, checker::Rules rules) {
  if (!table.contains("allow")) return rules;
  rules.thrust = rules.lib = false;
  for (const auto* library :
       read_array<toml::value<std::string>>(table, "allow", R"(a list, such as ["thrust", "lib"])")) {
    for (const std::string& name : call_with_location(
             library->source(), [&] { return bench::match_names("library", **library, {"thrust", "lib"}); })) {
      (name == "thrust" ? rules.thrust : rules.lib) = true;
    }
  }
  return rules;
}

Goal read_goal(const toml::table& table) {
  constexpr double kMaxCount = 1e15;
  require_known_keys(table, {"count", "at_most", "at_least", "ceiling_fraction", "points"});
  const bool is_counter_goal = table.contains("count");
  const bool has_bound = table.contains("at_most") || table.contains("at_least");
  if (is_counter_goal != has_bound || is_counter_goal == table.contains("ceiling_fraction")) {
    throw_at_location(table.source(), "a goal must have either count and at_most or at_least, or ceiling_fraction");
  }
  Goal goal{.min_count = static_cast<std::uint64_t>(std::ceil(read_number(table, "at_least", 0, kMaxCount, 0))),
            .min_ceiling_fraction = read_number(table, "ceiling_fraction", 0, 1, 0),
            .points = read_number(table, "points", 0, kMaxPoints, 0)};
  if (table.contains("at_most")) {
    goal.max_count = static_cast<std::uint64_t>(read_number(table, "at_most", 0, kMaxCount, 0));
  }
  if (goal.min_count > goal.max_count) {
    throw_at_location(table.source(),
                      fmt::format("no count is at least {} and at most {}", goal.min_count, goal.max_count));
  }
  if (is_counter_goal) {
    const auto requested_name = read_value<std::string>(table, "count", "a string", "");
    goal.counter = reports::kCounters.parse_name(call_with_location(table.source(), [&] {
      return bench::match_names("count", requested_name,
                                {reports::kCounters.names.begin(), reports::kCounters.names.end()})
          .front();
    }));
  }
  return goal;
}

std::vector<Goal> read_goals(toml::table& table) {
  std::vector<Goal> goals;
  for (const toml::table* goal :
       read_array<toml::table>(table, "goals", R"([{ count = "sectors", at_most = 2000, points = 2 }])")) {
    goals.push_back(read_goal(*goal));
  }
  return goals;
}

Exercise read_exercise(toml::table& table, const Course& built_in_exercises, const checker::Rules& rules,
                       bool allows_serial, const fs::path& course_directory) {
  require_known_keys(table, {"name", "folder", "points", "partial_credit", "allow", "allow_serial", "goals"});
  if (table.contains("name") == table.contains("folder")) {
    throw_at_location(table.source(), "an exercise must have exactly one of the keys name and folder");
  }
  const auto name = read_value<std::string>(table, "name", "a string", "");
  const auto problem_directory = read_value<std::string>(table, "folder", "a string", "");
  Exercise exercise = call_with_location(table.source(), [&] {
    return table.contains("name") ? built_in_exercises.find_exercise(name)
                                  : load_private_problem(course_directory / problem_directory);
  });
  if (table.contains("folder")) table.insert_or_assign("folder", "private/" + exercise.short_name());

  exercise.points = read_number(table, "points", 0, kMaxPoints, kDefaultPoints);
  exercise.partial_credit = read_value<bool>(table, "partial_credit", "true or false", exercise.partial_credit);
  exercise.allows_serial = read_value<bool>(table, "allow_serial", "true or false", allows_serial);
  exercise.rules = read_allowed_libraries(table, rules);
  // Thrust must be allowed if the starter includes it.
  if (exercise.load_starter().contains("#include <thrust/")) exercise.rules.thrust = true;
  exercise.goals.append_range(read_goals(table));
  return exercise;
}

// Returns the seed of the course file at `path`. If `creates_seed_file`, first creates a seed_file that does not exist.
std::string read_seed(const toml::table& document, const fs::path& path, bool creates_seed_file) {
  if (const toml::node* const node = document.get("seed_file")) {
    if (document.contains("seed")) throw_at_location(node->source(), "write either seed or seed_file, not both");
    const fs::path seed_path = path.parent_path() / read_value<std::string>(document, "seed_file", "a string", "");
    if (creates_seed_file) create_seed_file(seed_path);
    return read_seed_file(seed_path);
  }
  if (const auto integer_seed = document["seed"].value_exact<std::int64_t>()) return std::to_string(*integer_seed);
  return read_value<std::string>(document, "seed", "a string or an integer", "");
}

Course parse_course_file(const fs::path& path, bool creates_seed_file) {
  toml::table document = parse_toml_file(path);
  if (read_value<std::int64_t>(document, "format", "an integer", kCourseFormatVersion) != kCourseFormatVersion) {
    throw_at_location(document["format"].node()->source(),
                      fmt::format("this primlab reads course format {}; upgrade it", kCourseFormatVersion));
  }
  require_known_keys(document, {"format", "title", "seed", "seed_file", "allow", "allow_serial", "time_limit",
                                "exercise", "due", "time_zone", "late", "extensions", "submitted"});
  Course course{.title = read_value<std::string>(document, "title", "a string", "Assignment"),
                .seed = read_seed(document, path, creates_seed_file),
                .deadline = read_deadline(document)};
  course.time_limit_seconds =
      static_cast<unsigned>(read_number(document, "time_limit", 1, 3600, course.time_limit_seconds));
  const checker::Rules rules = read_allowed_libraries(
      document, {.thrust = false, .lib = false, .allow_any_type = false, .allow_host_work = false});
  const bool allows_serial = read_value<bool>(document, "allow_serial", "true or false", false);

  const Course built_in_exercises = load_built_in_course();
  for (toml::table* table : read_array<toml::table>(document, "exercise", "[[exercise]], once for each exercise")) {
    const Exercise exercise = read_exercise(*table, built_in_exercises, rules, allows_serial, path.parent_path());
    if (std::ranges::contains(course.exercises, exercise.short_name(), &Exercise::short_name)) {
      throw_at_location(table->source(),
                        fmt::format("two exercises would be submitted as {}.cu", exercise.short_name()));
    }
    course.exercises.push_back(exercise);
  }
  if (course.exercises.empty()) {
    throw support::UsageError(fmt::format("{}: the course has no [[exercise]]", path.string()));
  }

  if (document.erase("seed_file") > 0) document.insert("seed", course.seed);
  course.toml_with_seed = (std::ostringstream() << document << '\n').str();
  for (const char* confidential_key : {"seed", "extensions", "submitted"}) document.erase(confidential_key);
  course.toml_without_seed = (std::ostringstream() << document << '\n').str();
  return course;
}

}  // namespace

Course read_course_file(const fs::path& path) { return parse_course_file(path, false); }

Course read_seeded_course_file(const fs::path& path) {
  Course course = parse_course_file(path, true);
  validate_seed(course.seed, path);
  return course;
}

std::vector<Goal> read_goals_file(const fs::path& path) {
  toml::table document = parse_toml_file(path);
  require_known_keys(document, {"goals"});
  return read_goals(document);
}

}  // namespace course
