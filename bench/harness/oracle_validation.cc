#include "bench/harness/oracle_validation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <set>

#include "bench/harness/crash_guard.h"
#include "bench/harness/errors.h"
#include "bench/harness/oracle.h"
#include "bench/harness/trial.h"
#include "support/case_name.h"
#include "support/errors.h"

namespace bench {
namespace {

constexpr unsigned kValidationTimeoutSeconds = 20;
constexpr std::size_t kMaxValidatedSize = 257;

// The oracle runs twice on each case, with different guarded ends and different initial values in its outputs.
constexpr OracleOptions kFirstRun{GuardedEnd::kBack, kPoison, FE_TONEAREST, kValidationTimeoutSeconds};
constexpr OracleOptions kSecondRun{GuardedEnd::kFront, kAlternatePoison, FE_TONEAREST, kValidationTimeoutSeconds};

struct FieldLocation {
  std::size_t array_index;
  std::size_t element_index;
  const Field* field;
};

// Returns the first field in which two results of run_oracle() for `call` differ.
std::optional<FieldLocation> find_different_output(const Case& call, const std::vector<Allocation>& outputs,
                                                   const std::vector<Allocation>& other_outputs) {
  for (std::size_t array_index = 0; array_index < call.arrays.size(); ++array_index) {
    const Array& array = call.arrays[array_index];
    for (std::size_t i = 0; i < get_valid_count(call, array, outputs); ++i) {
      for (const Field& field : array.type.fields) {
        const std::size_t offset = i * array.element_bytes + field.offset;
        if (std::memcmp(&outputs[array_index][offset], &other_outputs[array_index][offset], field.bytes) != 0) {
          return FieldLocation{array_index, i, &field};
        }
      }
    }
  }
  return std::nullopt;
}

void validate_outputs(const Case& call) {
  const std::vector<Allocation> inputs = generate_inputs(call, kFirstRun);
  const std::vector<Allocation> outputs = run_oracle(call, list_pointers(inputs), kFirstRun);
  // The inputs are copied, because a distribution may have state.
  std::vector<Allocation> input_copies(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    input_copies[i] = allocate_guarded(call.arrays[i].bytes(), kSecondRun.guarded_end);
    copy_bytes(input_copies[i].get(), {inputs[i].get(), call.arrays[i].bytes()});
  }
  const std::vector<Allocation> other_outputs = run_oracle(call, list_pointers(input_copies), kSecondRun);
  const std::optional<FieldLocation> difference = find_different_output(call, outputs, other_outputs);
  if (!difference) return;

  const auto& [array_index, element_index, field] = *difference;
  const Array& array = call.arrays[array_index];
  const std::string name = array.format_index(element_index) + field->path;
  const std::size_t offset = element_index * array.element_bytes;
  std::string mistake =
      fmt::format("reads {} before it writes it; initialize the output, or declare it as InPlace", name);
  if (is_poisoned(*field, &outputs[array_index][offset], kPoison) &&
      is_poisoned(*field, &other_outputs[array_index][offset], kAlternatePoison)) {
    mistake = fmt::format("does not write {}; write every element, or declare a smaller array", name);
  } else if (find_different_output(call, outputs, run_oracle(call, list_pointers(inputs), kFirstRun))) {
    mistake = fmt::format("computes different values of {} from the same inputs", name);
  }
  throw support::UsageError(fmt::format("{}: the oracle {}", call.title, mistake));
}

void validate_example(const Problem& problem) {
  const Dataset example(problem.create_case(
      {.dtype = problem.default_dtype, .input = kExampleInput, .extra_ulps = problem.exercise.extra_ulps}));
  HostDevice host;
  try {
    Trial(example.call().oracle, host).run(example);
  } catch (const VariantError& error) {
    throw support::UsageError(
        fmt::format("{}: the oracle contradicts the example: {}", problem.full_name(), error.what()));
  }
}

// Returns the bytes of the arguments of `call`, and the properties that an input name can change instead of them.
std::string serialize_arguments(const Case& call) {
  std::string bytes;
  const std::vector<Allocation> inputs = generate_inputs(call);
  for (const Case::Parameter& parameter : call.parameters) bytes += fmt::format("{} ", parameter.value);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Array& array = call.arrays[i];
    bytes += fmt::format("{} {} ", array.count, array.alias_of.has_value());
    for (std::size_t index = 0; inputs[i] && index < array.count; ++index) {
      for (const Field& field : array.type.fields) {
        bytes.append(reinterpret_cast<const char*>(&inputs[i][index * array.element_bytes + field.offset]),
                     field.bytes);
      }
    }
  }
  return bytes;
}

std::vector<std::string> list_input_warnings(const Problem& problem, CaseSpec spec,
                                             const std::set<std::string_view>& inputs) {
  const auto serialize_input = [&](std::string_view input) {
    spec.input = input;
    return serialize_arguments(create_guarded_case(problem, spec));
  };
  std::vector<std::string> warnings;
  const std::string default_arguments = serialize_input(kDefaultInput);
  if (serialize_input(kDefaultInput) != default_arguments) {
    warnings.emplace_back(
        "its inputs differ between runs; compute them only from the `random` argument of the distribution");
  }
  for (const std::string_view input : inputs) {
    if (input == kDefaultInput || input == kExactInput || serialize_input(input) != default_arguments) continue;
    warnings.push_back(
        fmt::format("the input {0:?} equals \"uniform\"; make_case should test spec.input == {0:?}", input));
  }
  return warnings;
}

}  // namespace

Case create_guarded_case(const Problem& problem, const CaseSpec& spec) {
  std::optional<Case> call;
  const auto crash = catch_crash([&] { call = problem.create_case(spec); }, kValidationTimeoutSeconds);
  if (call) return std::move(*call);
  const std::string shape = spec.extents.empty() ? "" : format_shape(problem.dimensions, spec.extents);
  throw support::UsageError(fmt::format("{} ({}): make_case {}", problem.full_name(),
                                        support::format_case_name(spec.size, shape, spec.input),
                                        crash.value().description));
}

std::vector<std::string> validate_oracle(const Problem& problem) {
  const Exercise& exercise = problem.exercise;
  const std::size_t max_size = std::min({kMaxValidatedSize, problem.largest_size, exercise.largest_size});
  const CaseSpec base_spec{.dtype = exercise.dtype.empty() ? problem.default_dtype : exercise.dtype,
                           .input = kDefaultInput,
                           .size = max_size,
                           .layout = exercise.layout};
  std::vector<CaseSpec> specs;
  for (const std::size_t size : std::set<std::size_t>{1, 2, 3, 10, 33, 100, max_size}) {
    if (size <= max_size) specs.emplace_back(base_spec).size = size;
  }
  for (const Extents& extents : list_edge_shapes(problem.dimensions, max_size))
    specs.emplace_back(base_spec).extents = extents;
  std::set<std::string_view> inputs{kDefaultInput, exercise.large_input.empty() ? kDefaultInput : exercise.large_input};
  inputs.insert_range(problem.other_inputs);
  inputs.insert_range(exercise.inputs);
  std::erase_if(inputs, [](std::string_view input) { return input == kMisalignedInput || input == kExampleInput; });

  const std::string signature = create_guarded_case(problem, specs.front()).format_signature();
  // Every command that loads the problem waits for these cases, so a slow oracle runs only the first ones.
  const std::clock_t deadline = std::clock() + CLOCKS_PER_SEC / 2;
  for (CaseSpec& spec : specs) {
    for (const std::string_view input : inputs) {
      spec.input = input;
      const Case call = create_guarded_case(problem, spec);
      if (call.format_signature() != signature) {
        throw support::UsageError(fmt::format("{}: make_case declares {}, but for other cases {}", call.title,
                                              call.format_signature(), signature));
      }
      validate_outputs(call);
    }
    if (std::clock() > deadline) break;
  }
  if (problem.has_example()) validate_example(problem);
  return list_input_warnings(problem, base_spec, inputs);
}

}  // namespace bench
