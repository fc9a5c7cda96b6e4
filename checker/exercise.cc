#include "checker/exercise.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include "support/errors.h"

namespace checker {
namespace {

bench::CaseSpec make_exercise_spec(const bench::Problem& problem) {
  const bench::Exercise& exercise = problem.exercise;
  return {.dtype = exercise.dtype.empty() ? problem.default_dtype : exercise.dtype,
          .input = bench::kDefaultInput,
          .size = 1,
          .layout = exercise.layout,
          .extra_ulps = exercise.extra_ulps};
}

// Returns the distinct sizes in (`excluded_size`, `max_size`] to which `problem` rounds `max_size` and
// `requested_sizes`, in ascending order. A problem may round a size, for example to a perfect square.
std::vector<std::size_t> round_sizes(const bench::Problem& problem, std::vector<std::size_t> requested_sizes,
                                     std::size_t excluded_size, std::size_t max_size) {
  std::set<std::size_t> sizes;
  bench::CaseSpec spec = make_exercise_spec(problem);
  requested_sizes.push_back(max_size);
  for (const std::size_t requested_size : requested_sizes) {
    if (requested_size <= excluded_size || requested_size > max_size) continue;
    spec.size = requested_size;
    if (const std::size_t size = problem.create_case(spec).size; excluded_size < size && size <= max_size)
      sizes.insert(size);
  }
  return {sizes.begin(), sizes.end()};
}

// Returns the elements of the ascending `sizes`, with those first that are most likely to expose a fault: the maximum,
// then those that exceed a warp or a block by one.
std::vector<std::size_t> sort_by_priority(std::vector<std::size_t> sizes) {
  const std::vector<std::size_t> preferred_sizes{sizes.back(), 1025, 33, 5003, 257, 2, 1024, 180};
  std::ranges::stable_sort(sizes, {}, [&](std::size_t size) { return std::ranges::find(preferred_sizes, size); });
  return sizes;
}

// Appends to `cases` a case in which the input array `array`, which comes from a file, has the shape of that file.
void add_file_case(const bench::Problem& problem, const bench::Array& array, std::string_view input,
                   std::vector<TestCase>& cases) {
  if (array.file_extents.size() != array.axes.size()) return;
  if (problem.dimensions.empty()) {
    if (array.axes.size() == 1) cases.push_back({array.file_extents.front(), input});
    return;
  }
  bench::Extents extents = bench::split_size(problem.dimensions, 1);
  for (std::size_t i = 0; i < array.axes.size(); ++i) {
    if (array.axes[i].dimension.empty()) continue;
    const std::size_t index = bench::get_dimension_index(problem.dimensions, array.axes[i].dimension);
    extents[index] = problem.dimensions[index].round_extent(array.file_extents[i]);
  }
  cases.push_back({bench::compute_size(problem.dimensions, extents), input, extents});
}

}  // namespace

bench::Case create_smallest_case(const bench::Problem& problem) {
  return problem.create_case(make_exercise_spec(problem));
}

std::string format_exercise_signature(const bench::Problem& problem) {
  return create_smallest_case(problem).format_signature();
}

std::vector<std::string> describe_dimensions(const bench::Problem& problem) {
  std::vector<std::string> lines;
  const bench::Case call = create_smallest_case(problem);
  for (const bench::Array& array : call.arrays) {
    // The extent of any other axis may differ between cases.
    if (std::ranges::any_of(array.axes, &std::string_view::empty, &bench::Axis::dimension)) continue;
    lines.push_back(fmt::format("{} has {} elements{}.", array.name,
                                fmt::join(std::views::transform(array.axes, &bench::Axis::dimension), " x "),
                                array.axes.size() > 1 ? ", in row-major order" : ""));
  }
  for (const bench::Dimension& dimension : problem.dimensions) {
    lines.push_back(fmt::format("{} is {}.", dimension.name, dimension.format_range()));
  }
  return lines;
}

std::optional<SolverMatch> match_signature(const bench::Problem& problem,
                                           const std::vector<std::vector<bench::ParameterType>>& signatures,
                                           bool allow_any_type) {
  bench::CaseSpec spec = make_exercise_spec(problem);
  std::vector<std::string_view> dtypes = problem.dtypes();
  dtypes.insert(dtypes.begin(), spec.dtype);
  std::vector<std::string_view> layouts{spec.layout};
  std::ranges::transform(problem.variants, std::back_inserter(layouts), &bench::Variant::layout);
  for (const std::string_view dtype : dtypes) {
    for (const std::string_view layout : layouts) {
      spec.dtype = dtype;
      spec.layout = layout;
      const bench::Case test_case = problem.create_case(spec);
      for (std::size_t solver_index = 0; solver_index < signatures.size(); ++solver_index) {
        if (test_case.matches_signature(signatures[solver_index])) return SolverMatch{solver_index, spec};
      }
      if (!allow_any_type) return std::nullopt;
    }
  }
  return std::nullopt;
}

std::size_t get_max_exercise_size(const bench::Problem& problem) {
  return std::min(problem.exercise.largest_size, problem.largest_size);
}

std::vector<std::size_t> list_checked_sizes(const bench::Problem& problem) {
  const std::size_t max_size = std::min(problem.exercise.largest_checked_size, get_max_exercise_size(problem));
  std::vector<std::size_t> sizes = round_sizes(
      problem, {1, 2, 3, 4, 5, 10, 31, 32, 33, 100, 180, 255, 256, 257, 1023, 1024, 1025, 1537, 5003, 70'001}, 0,
      max_size);
  if (sizes.empty()) {
    throw support::UsageError(fmt::format("{} has no case with a size from 1 to its largest_size, which is {}",
                                          problem.full_name(), max_size));
  }
  return sizes;
}

std::vector<std::size_t> list_large_sizes(const bench::Problem& problem) {
  // Only a problem whose work grows faster than its size, such as a matrix product, reaches this limit.
  constexpr std::size_t kMaxWork = std::size_t{1} << 28;
  // Each size exceeds a power of four by an odd number, so that every level of a multi-level algorithm has a partial
  // tile.
  return round_sizes(problem, {20'011, 70'001, 300'007, 1'200'007, 4'500'007}, list_checked_sizes(problem).back(),
                     bench::limit_work(problem.dimensions, get_max_exercise_size(problem), kMaxWork));
}

std::vector<TestCase> select_checked_cases(const bench::Problem& problem, const std::vector<std::string_view>& inputs,
                                           std::size_t affordable_count) {
  constexpr std::size_t kMinCaseCount = 4;
  const std::vector<std::size_t> checked_sizes = list_checked_sizes(problem);
  const std::vector<std::size_t> sizes = sort_by_priority(checked_sizes);
  const std::size_t max_count = std::max({affordable_count, kMinCaseCount, inputs.size()});
  std::vector<TestCase> cases;
  for (std::size_t index = 0; index < std::min(sizes.size() * inputs.size(), max_count); ++index) {
    const std::size_t rank = index % sizes.size();
    cases.push_back({sizes[rank], inputs[(rank + index / sizes.size()) % inputs.size()]});
  }
  const std::vector<bench::Extents> shapes = bench::list_edge_shapes(problem.dimensions, checked_sizes.back());
  for (std::size_t index = 0; index < shapes.size(); index += (shapes.size() + max_count - 1) / max_count) {
    cases.push_back(
        {bench::compute_size(problem.dimensions, shapes[index]), inputs[cases.size() % inputs.size()], shapes[index]});
  }
  std::ranges::copy_if(list_declared_cases(problem, inputs), std::back_inserter(cases),
                       [&](const TestCase& test_case) { return test_case.size <= checked_sizes.back(); });
  std::erase(cases, TestCase{checked_sizes.front(), inputs.front()});
  std::ranges::sort(cases, {}, [&](const TestCase& test_case) {
    return std::tuple(test_case.size, std::ranges::find(inputs, test_case.input), test_case.extents);
  });
  cases.erase(std::ranges::unique(cases).begin(), cases.end());
  return cases;
}

std::vector<TestCase> list_declared_cases(const bench::Problem& problem, const std::vector<std::string_view>& inputs) {
  std::vector<TestCase> cases;
  bench::CaseSpec spec = make_exercise_spec(problem);
  for (const std::string_view input : inputs) {
    for (const std::size_t size : problem.exercise.sizes) cases.push_back({size, input});
    for (const std::size_t size : problem.valid_sizes) cases.push_back({size, input});
    for (const bench::Extents& extents : problem.exercise.shapes) {
      cases.push_back({bench::compute_size(problem.dimensions, extents), input, extents});
    }
    spec.input = input;
    const bench::Case call = problem.create_case(spec);
    for (const bench::Array& array : call.arrays) add_file_case(problem, array, input, cases);
  }
  std::erase_if(cases, [&](const TestCase& test_case) { return test_case.size > get_max_exercise_size(problem); });
  return cases;
}

std::string_view get_large_input(const bench::Problem& problem) {
  if (!problem.exercise.large_input.empty()) return problem.exercise.large_input;
  return problem.other_inputs.empty() ? bench::kDefaultInput : problem.other_inputs.front();
}

std::vector<std::string_view> list_exercise_inputs(const bench::Problem& problem) {
  std::vector<std::string_view> inputs{bench::kDefaultInput};
  if (!problem.other_inputs.empty()) inputs.push_back(problem.other_inputs.front());
  inputs.append_range(problem.exercise.inputs);
  return inputs;
}

}  // namespace checker
