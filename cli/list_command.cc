#include "cli/list_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "bench/harness/problem.h"
#include "builder/problem_directory.h"
#include "checker/exercise.h"
#include "reports/report.h"

namespace cli {
namespace {

reports::Json to_json(const bench::Problem& problem) {
  reports::Json variants = reports::Json::array();
  for (const bench::Variant& variant : problem.variants) {
    variants.push_back({{"name", variant.name},
                        {"idea", variant.description},
                        {"role", reports::kVariantRoles.get_name(variant.role)},
                        {"runs_on", variant.processor == bench::Processor::kGpu ? "gpu" : "cpu"},
                        {"dtypes", problem.dtypes(variant)},
                        {"largest_size", std::min(variant.size_cap, problem.largest_size)}});
  }
  return {{"lab", problem.lab},
          {"problem", problem.name},
          {"summary", problem.summary},
          {"default_dtype", problem.default_dtype},
          {"dtypes", problem.dtypes()},
          {"inputs", problem.inputs()},
          {"exercise", checker::format_exercise_signature(problem)},
          {"variants", variants}};
}

std::string format_problem(const bench::Problem& problem) {
  std::string text = fmt::format("{}: {}\n  type {}", problem.full_name(), problem.summary, problem.default_dtype);
  if (problem.dtypes().size() > 1) text += fmt::format(", or with * any of {}", fmt::join(problem.dtypes(), " "));
  text += fmt::format("\n  inputs {}\n  exercise {}\n", fmt::join(problem.inputs(), " "),
                      checker::format_exercise_signature(problem));
  for (const bench::Variant& variant : problem.variants) {
    text += fmt::format("  {} {:<20} {}\n", problem.dtypes(variant).size() > 1 ? '*' : ' ', variant.name,
                        variant.description);
  }
  return text;
}

}  // namespace

void print_problem_list(const std::vector<std::string>& directories, bool as_json) {
  for (const std::string& directory : directories) builder::load_problem_directory(directory);
  std::vector<bench::Problem> selected = bench::get_registered_problems();
  if (!directories.empty())
    std::erase_if(selected, [](const bench::Problem& problem) { return problem.directory.empty(); });
  if (as_json) {
    reports::Json problems = reports::Json::array();
    for (const bench::Problem& problem : selected) problems.push_back(to_json(problem));
    std::cout << reports::Json{{"problems", problems}}.dump(2) << '\n';
    return;
  }
  for (const bench::Problem& problem : selected) std::cout << format_problem(problem) << '\n';
}

}  // namespace cli
