#include "checker/fault_finding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

namespace checker {
namespace {

constexpr std::size_t kMaxDisplayedElementCount = 8;

// Formats up to kMaxDisplayedElementCount numbers of one row of the input array `array_index`, around the element at
// `center`, as in "in[2..4] = 7, 1, 5". A struct counts as all of its fields.
std::string format_input_range(const bench::Dataset& data, std::size_t array_index, std::size_t center) {
  const bench::Array& array = data.call().arrays[array_index];
  const std::size_t row_length = array.axes.empty() ? 1 : array.axes.back().extent;
  const std::size_t row_start = center - center % row_length;
  const std::size_t count =
      std::clamp<std::size_t>(kMaxDisplayedElementCount / array.type.fields.size(), 1, row_length);
  const std::size_t end = std::clamp(center + (count + 1) / 2, row_start + count, row_start + row_length);
  std::vector<std::string> values;
  for (std::size_t i = end - count; i < end; ++i)
    values.push_back(array.type.format(&data.input(array_index)[i * array.element_bytes]));
  return fmt::format("{} = {}", array.format_index(end - count, count), fmt::join(values, ", "));
}

// Returns the index of the element of `input` that is most likely related to the element `output_index` of `output`.
// An axis that both arrays have takes the output's index, and any other its last index, as in a reduction.
std::size_t find_related_index(const bench::Array& input, const bench::Array& output, std::size_t output_index) {
  if (std::ranges::all_of(input.axes, &std::string::empty, &bench::Axis::label)) {
    return input.count == output.count ? output_index : input.count - 1;
  }
  std::size_t input_index = 0;
  for (const bench::Axis& axis : input.axes) {
    std::size_t axis_index = axis.extent - 1;
    std::size_t stride = output.count;
    for (const bench::Axis& output_axis : output.axes) {
      stride /= output_axis.extent;
      if (output_axis.label != axis.label) continue;
      axis_index = std::min(output_index / stride % output_axis.extent, axis.extent - 1);
      // Of two axes with the same label, such as those of a square matrix, the one at the same position is preferred.
      if (&output_axis - output.axes.data() == &axis - input.axes.data()) break;
    }
    input_index = input_index * axis.extent + axis_index;
  }
  return input_index;
}

// Formats each input array near the index of `fault`. The last element of the result has the scalar arguments.
std::vector<std::string> format_input_values(const bench::Fault& fault, const bench::Dataset& data) {
  const bench::Case& call = data.call();
  std::vector<std::string> lines;
  for (std::size_t array_index = 0; array_index < call.arrays.size(); ++array_index) {
    const bench::Array& array = call.arrays[array_index];
    if (!array.is_read() || array.type.fields.empty() || array.count == 0) continue;
    const std::size_t center = find_related_index(array, call.arrays[fault.array_index], fault.element_index);
    lines.push_back("input " + format_input_range(data, array_index, center));
  }
  std::vector<std::string> scalars;
  for (const bench::Case::Parameter& parameter : call.parameters) {
    if (parameter.array || parameter.type.fields.empty()) continue;
    scalars.push_back(fmt::format("{} = {}", parameter.name,
                                  parameter.type.format(reinterpret_cast<const std::byte*>(&parameter.value))));
  }
  if (!scalars.empty()) lines.push_back(fmt::format("input {}", fmt::join(scalars, ", ")));
  return lines;
}

const char* get_wrong_result_cause(const bench::Case& call, bool is_large) {
  if (is_large) {
    return "It fails only at large sizes. Look for a capped grid with no grid-stride loop, a fixed number of levels, "
           "an index that overflows an int, or a size that is converted to float.";
  }
  if (call.size > 2 &&
      std::ranges::any_of(call.arrays, [](const bench::Array& array) { return array.axes.size() > 1; })) {
    return "Check that no two dimensions are exchanged in an index, a bounds check or the grid, and that a partial "
           "tile "
           "is handled along each dimension.";
  }
  return call.size <= 2
             ? "It fails on the smallest inputs, so check the formula, the initial value and the grid size."
             : "Smaller sizes passed, so check what is new at this size: a partial last block, a second warp or "
               "block, or the combination of partial results.";
}

}  // namespace

Finding make_fault_finding(const bench::Fault& fault, const bench::Dataset& data, bool is_large) {
  if (fault.kind == bench::Fault::kOutOfBoundsWrite) {
    return {FindingKind::kOutOfBounds, fault.message, kOutOfBoundsWriteCause};
  }
  if (fault.kind == bench::Fault::kInputModified) {
    return {FindingKind::kInputModified, fault.message,
            "An input was used as scratch space; allocate a separate buffer instead."};
  }
  return {.kind = FindingKind::kWrongResult,
          .message = fault.message,
          .cause = get_wrong_result_cause(data.call(), is_large),
          .input_values = format_input_values(fault, data)};
}

void attribute_to_rounding(Finding& finding) {
  finding.message += "; rounding is the only difference";
  finding.cause =
      "The error is small, but exceeds the tolerance. Add long sums as a tree or in double, avoid approximate "
      "intrinsics, and do not compute a double result in float.";
}

}  // namespace checker
