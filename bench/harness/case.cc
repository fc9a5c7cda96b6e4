#include "bench/harness/case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/harness/file_contents.h"
#include "bench/harness/problem.h"
#include "support/errors.h"

namespace bench {
namespace {

Dimensions get_dimensions(const CaseSpec& spec) {
  return spec.problem != nullptr ? Dimensions(spec.problem->dimensions) : Dimensions();
}

// Sets the axes of `array` that name a dimension, and its `count`.
void resolve_axes(const CaseSpec& spec, Array& array) {
  constexpr std::size_t kMaxArrayBytes = std::size_t{1} << 62;
  array.count = 1;
  for (Axis& axis : array.axes) {
    if (!axis.dimension.empty()) {
      const std::size_t index = get_dimension_index(get_dimensions(spec), axis.dimension);
      axis.extent = spec.extents[index];
      axis.label = get_dimensions(spec)[index].get_index_name();
    }
    if (axis.extent > kMaxArrayBytes / std::max<std::size_t>(array.bytes(), 1)) {
      const auto signed_extent = static_cast<std::ptrdiff_t>(axis.extent);
      throw support::UsageError(
          signed_extent < 0 ? fmt::format("{} has the negative extent {}; declare a dimension with a larger `min`",
                                          array.name, signed_extent)
                            : fmt::format("{} would exceed 2^62 bytes", array.name));
    }
    array.count *= axis.extent;
  }
}

Array::Generate make_uniform_generator(const Array& array, const Random& random) {
  if (array.type.fields.empty()) {
    throw support::UsageError(
        fmt::format("the input {0} needs a distribution, or PRIMLAB_FIELDS({1}, ...) with the "
                    "names of the members of {1}",
                    array.name, array.type.name));
  }
  return [fields = array.type.fields, element_bytes = array.element_bytes, random](std::byte* elements,
                                                                                   std::size_t begin, std::size_t end) {
    for (std::size_t field_index = 0; field_index < fields.size(); ++field_index) {
      const Field& field = fields[field_index];
      visit_field_type(field, [&]<class T>(T number) {
        for (std::size_t i = begin; i < end; ++i) {
          const std::size_t index = i * fields.size() + field_index;
          number = field.kind == Field::kBool ? static_cast<T>(random.bits(index) % 2) : uniform<T>(random, index);
          std::memcpy(elements + i * element_bytes + field.offset, &number, sizeof number);
        }
      });
    }
  };
}

// Returns a generator for the entry of `array` in `values`, padded with zeros, or an empty function if there is none.
// The entry lists the fields of each element in turn.
Array::Generate make_example_generator(const Example::Values& values, const Array& array) {
  const auto found = values.find(array.name);
  if (found == values.end() || array.type.fields.empty()) return {};
  return [&numbers = found->second, fields = array.type.fields, element_bytes = array.element_bytes](
             std::byte* elements, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin * fields.size(); i < end * fields.size(); ++i) {
      fields[i % fields.size()].store(elements + i / fields.size() * element_bytes,
                                      i < numbers.size() ? numbers[i] : 0);
    }
  };
}

}  // namespace

Shape::operator std::size_t() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) {
    if (!axis.dimension.empty()) {
      throw support::UsageError(
          fmt::format("a shape that names a dimension is not a number; use spec.get_extent({:?})", axis.dimension));
    }
    count *= axis.extent;
  }
  return count;
}

std::size_t CaseSpec::get_extent(std::string_view name) const {
  return extents[get_dimension_index(get_dimensions(*this), name)];
}

std::string Array::format_index(std::size_t index, std::size_t length) const {
  std::vector<std::string> indices(axes.size());
  for (std::size_t i = axes.size(); i-- > 0;) {
    const std::size_t axis_index = i == 0 ? index : index % axes[i].extent;
    indices[i] = fmt::format("{}{}{}", axes[i].label, axes[i].label.empty() ? "" : " ", axis_index);
    if (i + 1 == axes.size() && length > 1) indices[i] += fmt::format("..{}", axis_index + length - 1);
    if (i > 0) index /= axes[i].extent;
  }
  return fmt::format("{}[{}]", name, fmt::join(indices, ", "));
}

std::size_t Case::get_array_index(std::string_view name) const {
  const auto found = std::ranges::find(arrays, name, &Array::name);
  if (found == arrays.end()) throw support::UsageError(fmt::format("the case has no array named {:?}", name));
  return static_cast<std::size_t>(found - arrays.begin());
}

void Case::run_in_place(std::string_view input, std::string_view output) {
  Array& source = arrays[get_array_index(input)];
  arrays[get_array_index(output)].generate = std::move(source.generate);
  source = {.name = input, .axes = {0}, .alias_of = get_array_index(output)};
}

bool Case::matches_signature(std::span<const ParameterType> signature) const {
  return std::ranges::equal(signature, oracle.signature);
}

std::string Case::format_signature() const {
  std::vector<std::string> declarations(parameters.size());
  std::ranges::transform(oracle.signature, parameters, declarations.begin(),
                         [](const ParameterType& type, const Parameter& parameter) {
                           return fmt::format("{}{}{} {}", type.is_const ? "const " : "", parameter.type.name,
                                              type.is_pointer ? "*" : "", parameter.name);
                         });
  return fmt::format("void solve({})", fmt::join(declarations, ", "));
}

std::vector<Argument> Case::bind_arguments(std::span<std::byte* const> pointers) const {
  std::vector<Argument> arguments;
  arguments.reserve(parameters.size());
  for (const auto& [name, value, array, type] : parameters) {
    arguments.push_back(array ? reinterpret_cast<Argument>(pointers[arrays[*array].alias_of.value_or(*array)]) : value);
  }
  return arguments;
}

void detail::add_scalar(Case& call, const CaseSpec& spec, std::string_view name, ElementType type, Argument value) {
  if (spec.example != nullptr && !type.fields.empty()) {
    if (const auto found = spec.example->given.find(name);
        found != spec.example->given.end() && !found->second.empty()) {
      type.fields.front().store(reinterpret_cast<std::byte*>(&value), found->second.front());
    }
  }
  call.parameters.push_back({.name = name, .value = value, .type = std::move(type)});
}

std::size_t detail::get_bounded_extent(const CaseSpec& spec, std::string_view name, std::size_t max_value) {
  const std::size_t extent = spec.get_extent(name);
  if (extent <= max_value) return extent;
  throw support::UsageError(fmt::format("{} is {}, but its parameter holds at most {}", name, extent, max_value));
}

void detail::add_array(Case& call, const CaseSpec& spec, Array array, bool is_input, std::string_view file_name) {
  resolve_axes(spec, array);
  if (array.is_output && array.type.fields.empty()) {
    throw support::UsageError(
        fmt::format("the output {0} cannot be compared; add PRIMLAB_FIELDS({1}, ...) with the names "
                    "of the members of {1}, and the same for each struct within it",
                    array.name, array.type.name));
  }
  if (!std::ranges::contains(array.type.fields, Field::kFloat, &Field::kind)) array.tolerance.is_estimated = false;
  if (!file_name.empty()) connect_input_file(spec, file_name, array);
  if (is_input && !array.generate) array.generate = make_uniform_generator(array, Random(spec.seed, array.name));
  if (spec.example != nullptr) {
    if (auto generate = make_example_generator(spec.example->given, array); generate && is_input) {
      array.generate = std::move(generate);
    }
    if (array.is_output) array.generate_example_result = make_example_generator(spec.example->expect, array);
  }
  call.parameters.push_back({.name = array.name, .array = call.arrays.size(), .type = array.type});
  call.arrays.push_back(std::move(array));
}

}  // namespace bench
