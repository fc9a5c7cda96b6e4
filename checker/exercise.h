// Derives the exercise of a problem: the signature of `solve`, and the sizes and inputs on which it is tested.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/harness/problem.h"

namespace checker {

struct TestCase {
  std::size_t size;
  std::string_view input;
  bench::Extents extents;  // If empty, the problem derives them from `size`.

  auto operator<=>(const TestCase&) const = default;
};

// Returns the smallest case of the exercise of `problem`, which shows its parameters.
bench::Case create_smallest_case(const bench::Problem& problem);

// Returns the declaration that a file for `problem` must define, such as
// "void solve(const int* in, long long* out, std::size_t n)".
std::string format_exercise_signature(const bench::Problem& problem);

// Returns a line with the shape of each array of `problem` that has named axes, and one with the range of each of its
// dimensions.
std::vector<std::string> describe_dimensions(const bench::Problem& problem);

// A solver of a submission, and a case specification whose dtype and layout match the solver's parameters.
struct SolverMatch {
  std::size_t solver_index;
  bench::CaseSpec spec;
};

// Finds an element of `signatures` that matches the exercise's own dtype and layout. If there is none and
// `allow_any_type` is set, tries the other dtypes and layouts of `problem`. Returns nullopt if nothing matches.
std::optional<SolverMatch> match_signature(const bench::Problem& problem,
                                           const std::vector<std::vector<bench::ParameterType>>& signatures,
                                           bool allow_any_type);

// Returns the sizes at which a file for `problem` is tested with every input and every check, in ascending order: sizes
// around warp and block boundaries, then `problem.exercise.largest_checked_size`. No size exceeds
// get_max_exercise_size(problem). Throws UsageError if the problem has no case that small.
std::vector<std::size_t> list_checked_sizes(const bench::Problem& problem);

// Returns the sizes above those of list_checked_sizes, at which results and bounds are checked, in ascending order.
std::vector<std::size_t> list_large_sizes(const bench::Problem& problem);

// Returns the fully checked cases that follow the smallest size with `inputs[0]`, in ascending order of size. They are
// the declared cases, and about `affordable_count` each of the checked sizes and of the edge shapes, with every input.
std::vector<TestCase> select_checked_cases(const bench::Problem& problem, const std::vector<std::string_view>& inputs,
                                           std::size_t affordable_count);

// Returns, for each of `inputs`, the sizes and shapes that `problem` declares and those of its input files.
std::vector<TestCase> list_declared_cases(const bench::Problem& problem, const std::vector<std::string_view>& inputs);

// Returns the smaller of `problem.exercise.largest_size` and `problem.largest_size`.
std::size_t get_max_exercise_size(const bench::Problem& problem);

// Returns the names of the input distributions of the checked sizes, the default first.
std::vector<std::string_view> list_exercise_inputs(const bench::Problem& problem);

// Returns the name of the input distribution of the large sizes.
std::string_view get_large_input(const bench::Problem& problem);

}  // namespace checker
