#include "bench/harness/validation.h"

#include <boost/scope/scope_exit.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>

#include "bench/harness/oracle_validation.h"
#include "support/errors.h"

namespace bench {
namespace {

// Throws a UsageError that names `problem` unless `condition` holds.
template <class... Arguments>
void require_declaration(bool condition, const Problem& problem, fmt::format_string<Arguments...> format,
                         Arguments&&... arguments) {
  if (condition) return;
  throw support::UsageError(
      fmt::format("{}: {}", problem.full_name(), fmt::format(format, std::forward<Arguments>(arguments)...)));
}

void require_distinct_names(const Problem& problem, std::string_view kind, const auto& names) {
  std::set<std::string_view> seen_names;
  for (const std::string_view name : names) {
    require_declaration(!name.empty(), problem, "one of its {} has no name", kind);
    require_declaration(seen_names.insert(name).second, problem, "two {} are named {:?}", kind, name);
  }
}

void validate_dimensions(const Problem& problem) {
  require_distinct_names(problem, "dimensions", std::views::transform(problem.dimensions, &Dimension::name));
  for (const Dimension& dimension : problem.dimensions) {
    const std::string_view name = dimension.name;
    require_declaration(name.find_first_of(" ,=*?[") == std::string_view::npos, problem,
                        "the dimension name {:?} must be an identifier", name);
    require_declaration(dimension.multiple_of != 0 && dimension.min <= dimension.round_extent(0) &&
                            dimension.round_extent(0) <= dimension.max,
                        problem, "the min, max, multiple_of and values of {} allow no extent", name);
    require_declaration(dimension.is_fixed() || dimension.round_extent(0) != 0, problem,
                        "{} grows with the size, so its extent cannot be 0", name);
    require_declaration(!dimension.is_fixed() || dimension.round_extent(dimension.typical) == dimension.typical,
                        problem, "the typical extent of {} is {}, but must be {}", name, dimension.typical,
                        dimension.format_range());
  }
  require_declaration(
      problem.dimensions.empty() || std::ranges::any_of(problem.dimensions, &Dimension::is_factor), problem,
      "no dimension is a factor of the size; add one without `typical` and `scaling`, such as {{\"n\"}}");
  require_declaration(problem.dimensions.empty() || problem.valid_sizes.empty(), problem,
                      "a problem with dimensions cannot have valid_sizes; set the `values` of its dimensions");
}

void validate_sizes(const Problem& problem) {
  const std::size_t max_size = std::min(problem.largest_size, problem.exercise.largest_size);
  std::vector<std::size_t> sizes = problem.exercise.sizes;
  for (const Extents& extents : problem.exercise.shapes) {
    try {
      require_valid_extents(problem.dimensions, extents);
    } catch (const support::UsageError& error) {
      require_declaration(false, problem, "in exercise.shapes, {}", error.what());
    }
    sizes.push_back(compute_size(problem.dimensions, extents));
  }
  for (const std::size_t size : sizes) {
    require_declaration(size != 0 && size <= max_size, problem,
                        "the exercise has a case of size {}, which is not between 1 and its largest_size, {}", size,
                        max_size);
  }
  require_declaration(!std::ranges::contains(problem.valid_sizes, 0U), problem, "valid_sizes contains 0");
}

void validate_files(const Problem& problem) {
  namespace fs = std::filesystem;
  const std::vector<std::string_view> names = problem.list_distributed_files();
  require_distinct_names(problem, "headers or files", names);
  for (const std::string_view name : names) {
    const fs::path path = fs::path(name).lexically_normal();
    require_declaration(path.is_relative() && *path.begin() != "..", problem,
                        "{:?} must be a relative path within the problem's directory", name);
    require_declaration(path != "problem.cc" && path != "solution.cu", problem,
                        "{:?} must not be in `headers` or `files`, because students receive those", name);
    require_declaration(fs::is_regular_file(problem.directory / path), problem, "the file {:?} does not exist in {:?}",
                        name, problem.directory);
  }
}

// Checks `problem.default_dtype` against the arrays of `call`, or sets it if it is empty.
void resolve_dtype(Problem& problem, const Case& call) {
  std::vector<std::string> dtypes;
  for (const Array& array : call.arrays) {
    for (const Field& field : array.type.fields) {
      if (!std::ranges::contains(dtypes, field.get_dtype())) dtypes.push_back(field.get_dtype());
    }
  }
  if (problem.default_dtype.empty()) {
    static std::set<std::string> inferred_dtypes;  // Owns the strings to which problems refer.
    problem.default_dtype = *inferred_dtypes.insert(dtypes.empty() ? "u8" : dtypes.front()).first;
    return;
  }
  const std::string_view declared = problem.default_dtype;
  // Signedness may differ, as between the keys and the indices of a problem.
  const auto matches_declared = [&](std::string_view dtype) {
    return dtype == declared || (dtype.substr(1) == declared.substr(1) && !dtype.starts_with('f') &&
                                 (declared.starts_with('i') || declared.starts_with('u')));
  };
  require_declaration(dtypes.empty() || std::ranges::any_of(dtypes, matches_declared), problem,
                      "default_dtype is {:?}, but its arrays hold {}; correct it or omit it", declared,
                      fmt::join(dtypes, " and "));
}

void validate_arguments(const Problem& problem, const Case& call) {
  require_distinct_names(problem, "arguments", std::views::transform(call.parameters, &Case::Parameter::name));
  require_declaration(std::ranges::any_of(call.arrays, &Array::is_written), problem,
                      "it has no Output or InPlace argument, so every solution would pass");
  for (const Array& array : call.arrays) {
    if (array.counted_by.empty()) continue;
    const auto counter = std::ranges::find(call.arrays, array.counted_by, &Array::name);
    require_declaration(counter != call.arrays.end() && counter->is_written() && counter->count != 0 &&
                            counter->element_bytes == sizeof(std::size_t),
                        problem, "{} is counted_by {:?}, which is not an Output<std::size_t>", array.name,
                        array.counted_by);
  }
}

void validate_example_names(const Problem& problem) {
  const Case call = create_guarded_case(problem, {.dtype = problem.default_dtype, .input = kExampleInput});
  for (const bool is_expected : {false, true}) {
    for (const auto& [name, values] : is_expected ? problem.example.expect : problem.example.given) {
      const std::string_view map_name = is_expected ? "example.expect" : "example.given";
      const auto array = std::ranges::find(call.arrays, name, &Array::name);
      if (array == call.arrays.end()) {
        require_declaration(!is_expected && (std::ranges::contains(call.parameters, name, &Case::Parameter::name) ||
                                             std::ranges::contains(problem.dimensions, name, &Dimension::name)),
                            problem, "{} has the unknown name {:?}; the arguments are those of {}", map_name, name,
                            call.format_signature());
        continue;
      }
      require_declaration(is_expected ? array->is_written() : array->is_read(), problem,
                          "{} has {}, which is not an {}", map_name, name, is_expected ? "output" : "input");
      require_declaration(values.size() <= array->count * array->type.fields.size(), problem,
                          "{} has {} numbers for {}, which holds {} at the example's size", map_name, values.size(),
                          name, array->count * array->type.fields.size());
    }
  }
}

}  // namespace

std::vector<std::string> complete_problem(Problem& problem) {
  const boost::scope::scope_exit restore_thread_count([count = omp_get_max_threads()] { omp_set_num_threads(count); });
  omp_set_num_threads(1);

  const bool has_all_types = problem.make_case.size() == kDtypes.size();
  require_declaration(
      (problem.make_case.size() == 1 || has_all_types) && !std::ranges::contains(problem.make_case, nullptr), problem,
      "set .make_case to {{FUNCTION}}, or to {{PRIMLAB_FOR_ALL_TYPES(FUNCTION)}}");
  if (has_all_types && problem.default_dtype.empty()) problem.default_dtype = "f32";
  require_distinct_names(problem, "variants", std::views::transform(problem.variants, &Variant::name));
  require_distinct_names(problem, "inputs", problem.inputs());
  validate_dimensions(problem);
  validate_sizes(problem);
  validate_files(problem);

  const Case call = create_guarded_case(problem, {.dtype = problem.default_dtype, .input = kDefaultInput, .size = 1});
  if (!has_all_types) resolve_dtype(problem, call);
  require_declaration(problem.exercise.dtype.empty() || std::ranges::contains(problem.dtypes(), problem.exercise.dtype),
                      problem, "exercise.dtype is {:?}, but must be one of: {}", problem.exercise.dtype,
                      fmt::join(problem.dtypes(), ", "));
  validate_arguments(problem, call);
  if (problem.has_example()) validate_example_names(problem);
  return validate_oracle(problem);
}

}  // namespace bench
