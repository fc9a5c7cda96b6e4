#include "bench/harness/problem.h"

#include <boost/scope/scope_exit.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>
#include <utility>

#include "bench/harness/registration.h"
#include "support/case_name.h"
#include "support/errors.h"

namespace bench {
namespace {

// The registries are function-local statics, because the order of static initialization across files is unspecified.
std::vector<Problem>& get_problem_registry() {
  static std::vector<Problem> registry;
  return registry;
}

// Returns the map from (lab, problem, source file stem, processor) to the registered solvers.
auto& get_solver_registry() {
  static std::map<std::tuple<std::string, std::string, std::string, Processor>, std::vector<Solver>> registry;
  return registry;
}

const std::vector<Solver>* last_registered_solvers = nullptr;
Registrations* captured_registrations = nullptr;

// Sets `spec.size` and `spec.extents` to those of the case that `spec` selects, and `spec.example` if it is the
// example.
void resolve_size(const Problem& problem, CaseSpec& spec) {
  const std::vector<Dimension>& dimensions = problem.dimensions;
  if (spec.input == kExampleInput) {
    spec.example = &problem.example;
    spec.size = problem.example.size;
    spec.extents.clear();
    for (const Dimension& dimension : dimensions) {
      const auto given = problem.example.given.find(dimension.name);
      if (given == problem.example.given.end() || given->second.size() != 1) {
        throw support::UsageError(fmt::format("example.given needs one value for the dimension {}", dimension.name));
      }
      spec.extents.push_back(static_cast<std::size_t>(given->second.front()));
    }
  } else if (spec.extents.empty()) {
    if (!problem.valid_sizes.empty()) spec.size = Dimension{.values = problem.valid_sizes}.round_extent(spec.size);
    if (!dimensions.empty()) spec.extents = split_size(dimensions, spec.size);
  }
  require_valid_extents(dimensions, spec.extents);
  if (!dimensions.empty()) spec.size = compute_size(dimensions, spec.extents);
}

}  // namespace

Registrations capture_registrations(const std::function<void()>& load_module) {
  Registrations registrations;
  captured_registrations = &registrations;
  const boost::scope::scope_exit end_capture([] { captured_registrations = nullptr; });
  load_module();
  return registrations;
}

bool register_solvers(const char* path, Processor processor, std::initializer_list<Solver> solvers) {
  if (captured_registrations != nullptr) {
    captured_registrations->solver_sets.emplace_back(solvers);
    return true;
  }
  const std::filesystem::path file(path);
  const std::filesystem::path directory = file.parent_path();
  last_registered_solvers =
      &(get_solver_registry()[{directory.parent_path().filename(), directory.filename(), file.stem(), processor}] =
            solvers);
  return true;
}

bool register_problem(Problem problem) {
  if (captured_registrations != nullptr) {
    captured_registrations->problems.push_back(std::move(problem));
    return true;
  }
  const auto position = std::ranges::upper_bound(get_problem_registry(), problem.order, {}, &Problem::order);
  get_problem_registry().insert(position, std::move(problem));
  return true;
}

const std::vector<Solver>& get_last_registered_solvers() { return *last_registered_solvers; }

const std::vector<Problem>& get_registered_problems() { return get_problem_registry(); }

std::string Problem::full_name() const { return fmt::format("{}/{}", lab, name); }

std::vector<std::string_view> Problem::dtypes() const {
  if (make_case.size() == 1) return {default_dtype};
  return {kDtypes.begin(), kDtypes.end()};
}

std::vector<std::string_view> Problem::dtypes(const Variant& variant) const {
  return variant.all_types ? dtypes() : std::vector{default_dtype};
}

std::vector<std::string_view> Problem::inputs() const {
  std::vector<std::string_view> input_names{kDefaultInput};
  input_names.append_range(other_inputs);
  input_names.append_range(float_inputs);
  input_names.push_back(kMisalignedInput);
  if (has_example()) input_names.push_back(kExampleInput);
  return input_names;
}

std::vector<std::string_view> Problem::list_distributed_files() const {
  std::vector<std::string_view> names = headers;
  names.append_range(files);
  return names;
}

std::size_t Problem::choose_timed_size(std::size_t usual_size) const {
  constexpr std::size_t kMaxWorkPerElement = 64;
  return std::min(largest_size, default_size != 0
                                    ? default_size
                                    : limit_work(dimensions, usual_size, kMaxWorkPerElement * usual_size));
}

Case Problem::create_case(CaseSpec spec) const {
  static constexpr std::size_t kTypicalSize = 100;
  std::string title = full_name();
  try {
    const auto types = dtypes();
    const auto type_index = static_cast<std::size_t>(std::ranges::find(types, spec.dtype) - types.begin());
    if (type_index == types.size()) {
      throw support::UsageError(fmt::format("dtype {:?} is not one of: {}", spec.dtype, fmt::join(types, ", ")));
    }
    resolve_size(*this, spec);
    const std::string shape = format_shape(dimensions, spec.extents);
    title += fmt::format(" ({})", support::format_case_name(spec.size, shape, spec.input));
    const bool misaligned = spec.input == kMisalignedInput;
    if (misaligned) spec.input = kDefaultInput;
    spec.problem = this;

    Case call = make_case.at(type_index)(spec);
    call.misaligned = misaligned;
    call.shape = shape;
    call.title = title;
    call.create_typical_case = [this, dtype = spec.dtype, layout = spec.layout] {
      return create_case(
          {.dtype = dtype, .input = kDefaultInput, .size = std::min(kTypicalSize, largest_size), .layout = layout});
    };
    if (exercise.extra_ulps == 0 || spec.input == kExactInput) {
      for (Array& array : call.arrays) array.tolerance.is_estimated = false;
    }
    return call;
  } catch (const std::exception& error) {
    throw support::UsageError(fmt::format("{}: {}", title, error.what()));
  }
}

CaseSpec Problem::make_warmup_spec(CaseSpec spec) const {
  spec.seed = ~spec.seed;
  if (spec.input != kExampleInput && !other_inputs.empty()) spec.input = other_inputs.front();
  return spec;
}

std::optional<Solver> Problem::find_solver(const Variant& variant, Processor processor, const Case& call) const {
  const std::string source(variant.source.empty() ? variant.name : variant.source);
  for (const Solver& solver : get_solver_registry()[{std::string(lab), std::string(name), source, processor}]) {
    if (call.matches_signature(solver.signature)) return solver;
  }
  return std::nullopt;
}

}  // namespace bench
