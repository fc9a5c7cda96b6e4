#include "bench/harness/tolerance_estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bench/harness/dataset.h"
#include "bench/harness/oracle.h"
#include "support/errors.h"

namespace bench {
namespace {

// The relative change of each input. It is far above the oracle's rounding, and small enough for a linear response.
constexpr double kPerturbation = 1.0 / 256;

// The term count that every element may have, such as the inner dimension of a matrix product.
constexpr double kMinTermCount = 4096;

// Returns the median of the nonzero finite magnitudes among a sample of `get_value(i)` for i in [0, count), or 0.
double sample_median_magnitude(std::size_t count, const auto& get_value) {
  constexpr std::size_t kSampleCount = 4096;
  const Random random(0, "sample");
  std::vector<double> magnitudes;
  for (std::size_t i = 0; i < std::min(count, kSampleCount); ++i) {
    const double magnitude = std::abs(get_value(count <= kSampleCount ? i : random.bits(i) % count));
    if (magnitude > 0 && std::isfinite(magnitude)) magnitudes.push_back(magnitude);
  }
  if (magnitudes.empty()) return 0;
  const auto median = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 2;
  std::ranges::nth_element(magnitudes, median);
  return *median;
}

// The values of the field of `bound`, in the expected output and in the results of other runs of the oracle.
class FieldReader {
 public:
  FieldReader(const Dataset& data, const FieldBound& bound)
      : array_index_(bound.array_index),
        array_(data.call().arrays[array_index_]),
        field_(array_.type.fields[bound.field_index]),
        expected_(data.expected(array_index_)) {}

  [[nodiscard]] std::size_t count() const { return expected_.size() / array_.element_bytes; }
  [[nodiscard]] double get_expected(std::size_t index) const {
    return field_.load(&expected_[index * array_.element_bytes]);
  }

  // Returns the difference between `outputs` and the expected value at `index`, or 0 if it is not finite.
  [[nodiscard]] double get_change(const std::vector<Allocation>& outputs, std::size_t index) const {
    const double change = field_.load(&outputs[array_index_][index * array_.element_bytes]) - get_expected(index);
    return std::isfinite(change) ? change : 0;
  }

 private:
  std::size_t array_index_;
  const Array& array_;
  const Field& field_;
  std::span<const std::byte> expected_;
};

float saturate_to_float(double magnitude) {
  return static_cast<float>(std::min<double>(magnitude, std::numeric_limits<float>::max()));
}

double get_unit_roundoff(const Field& field) {
  if (field.kind != Field::kFloat) return 0;
  return field.bytes == sizeof(float) ? reference::kUnitRoundoff<float> : reference::kUnitRoundoff<double>;
}

// Scales `field` of each element of `elements` up or down at random. The values stay within their original range, on
// which the oracle may rely. If they are all equal, they move toward zero instead.
void perturb_field(const Array& array, const Field& field, const Random& random, std::byte* elements) {
  double min_value = std::numeric_limits<double>::infinity();
  double max_value = -min_value;
  for (std::size_t i = 0; i < array.count; ++i) {
    const double value = field.load(elements + i * array.element_bytes);
    min_value = std::min(min_value, value);
    max_value = std::max(max_value, value);
  }
  if (min_value >= max_value) {
    min_value = std::min(min_value, 0.0);
    max_value = std::max(max_value, 0.0);
  }
  for_each_range(array.count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::byte* const element = elements + i * array.element_bytes;
      const double factor = random.bits(i) % 2 == 0 ? 1 + kPerturbation : 1 - kPerturbation;
      field.store(element, std::clamp(field.load(element) * factor, min_value, max_value));
    }
  });
}

std::vector<const std::byte*> list_input_pointers(const Dataset& data) {
  std::vector<const std::byte*> pointers(data.call().arrays.size());
  for (std::size_t i = 0; i < pointers.size(); ++i) pointers[i] = data.input(i).data();
  return pointers;
}

}  // namespace

double FieldBound::compute_max_error(std::size_t index, double expected) const {
  const double scale = std::max(std::abs(expected) + (sensitivities.empty() ? 0 : sensitivities[index]), min_scale);
  // An element that is k times larger than is typical may be a sum of k^2 times as many terms.
  const double ratio = typical_magnitude > 0 ? std::max(scale / typical_magnitude, 1.0) : 1;
  const double term_count = std::min(std::max(4 * terms_per_element * ratio * ratio, kMinTermCount), max_term_count);
  // The error of a serial sum has a standard deviation of about 0.4 sqrt(term_count) roundoffs, so this is ten of them.
  return (16 + 4 * std::sqrt(term_count)) * unit_roundoff * scale + (oracle_errors.empty() ? 0 : oracle_errors[index]);
}

ToleranceEstimate::ToleranceEstimate(const Dataset& data) {
  const std::vector<Array>& arrays = data.call().arrays;
  double max_term_count = 0;
  double input_roundoff = 0;  // A double that is computed from floats may have their precision.
  for (const Array& array : arrays) {
    if (!array.is_read()) continue;
    max_term_count = std::max(max_term_count, static_cast<double>(array.count));
    for (const Field& field : array.type.fields) input_roundoff = std::max(input_roundoff, get_unit_roundoff(field));
  }
  // Without a long input, such as in a numerical integration, the size is the only bound on the term count.
  max_term_count = std::max(max_term_count, static_cast<double>(data.call().size));
  for (std::size_t array_index = 0; array_index < arrays.size(); ++array_index) {
    const Array& array = arrays[array_index];
    for (std::size_t field_index = 0; field_index < array.type.fields.size(); ++field_index) {
      const double output_roundoff = get_unit_roundoff(array.type.fields[field_index]);
      if (!array.tolerance.is_estimated || output_roundoff == 0) continue;
      FieldBound& bound =
          bounds_.emplace_back(array_index, field_index, std::max(output_roundoff, input_roundoff), max_term_count);
      const FieldReader reader(data, bound);
      bound.terms_per_element = std::max(max_term_count / std::max(static_cast<double>(reader.count()), 1.0), 1.0);
      bound.typical_magnitude = bound.min_scale =
          sample_median_magnitude(reader.count(), [&](std::size_t i) { return reader.get_expected(i); });
    }
  }
}

const FieldBound* ToleranceEstimate::find_bound(std::size_t array_index, std::size_t field_index) const {
  const auto found = std::ranges::find_if(bounds_, [&](const FieldBound& bound) {
    return bound.array_index == array_index && bound.field_index == field_index;
  });
  return found == bounds_.end() ? nullptr : &*found;
}

bool ToleranceEstimate::refine(const Dataset& data) {
  constexpr unsigned kOracleErrorStep = 3;
  constexpr unsigned kLastStep = 10;
  if (step_count_ == kLastStep) return false;
  ++step_count_;
  try {
    if (step_count_ == kOracleErrorStep) {
      measure_oracle_errors(data);
    } else if (step_count_ == kLastStep) {
      apply_typical_case(data);
    } else {
      measure_sensitivities(data);
    }
  } catch (const support::UsageError&) {  // NOLINT(bugprone-empty-catch): the oracle need not accept perturbed inputs.
  }
  return true;
}

void ToleranceEstimate::measure_sensitivities(const Dataset& data) {
  const Case& call = data.call();
  std::vector<const std::byte*> inputs = list_input_pointers(data);
  std::vector<Allocation> perturbed_inputs;
  for (std::size_t i = 0; i < call.arrays.size(); ++i) {
    const Array& array = call.arrays[i];
    if (!array.is_read() || !std::ranges::contains(array.type.fields, Field::kFloat, &Field::kind)) continue;
    std::byte* const elements = perturbed_inputs.emplace_back(allocate_guarded(array.bytes())).get();
    copy_bytes(elements, data.input(i));
    for (const Field& field : array.type.fields) {
      if (field.kind != Field::kFloat) continue;
      perturb_field(array, field, Random(step_count_, std::string(array.name) + field.path), elements);
    }
    inputs[i] = elements;
  }
  if (perturbed_inputs.empty()) return;
  const std::vector<Allocation> outputs = run_oracle(call, inputs);
  perturbed_inputs.clear();
  for (FieldBound& bound : bounds_) {
    const FieldReader reader(data, bound);
    bound.sensitivities.resize(reader.count());
    for (std::size_t i = 0; i < reader.count(); ++i) {
      bound.sensitivities[i] =
          std::max(bound.sensitivities[i], saturate_to_float(std::abs(reader.get_change(outputs, i)) / kPerturbation));
    }
    bound.min_scale = std::max(bound.min_scale, sample_median_magnitude(reader.count(), [&](std::size_t i) {
                                 return double{bound.sensitivities[i]};
                               }));
  }
}

// Runs the oracle with every operation rounded up, and then down. This exposes cancellation between its intermediate
// results, and a long float sum that has stopped growing.
void ToleranceEstimate::measure_oracle_errors(const Dataset& data) {
  const Case& call = data.call();
  // The expected values of an example are not the oracle's.
  if (std::ranges::any_of(call.arrays, [](const Array& array) { return bool{array.generate_example_result}; })) return;
  const std::vector<Allocation> upper = run_oracle(call, list_input_pointers(data), {.rounding_mode = FE_UPWARD});
  const std::vector<Allocation> lower = run_oracle(call, list_input_pointers(data), {.rounding_mode = FE_DOWNWARD});
  for (FieldBound& bound : bounds_) {
    const FieldReader reader(data, bound);
    bound.oracle_errors.resize(reader.count());
    // Directed errors add up over the terms of a sum, whereas actual errors grow with the square root of their count.
    const double spread_weight = std::min(2.0, 8 / std::sqrt(bound.terms_per_element));
    for (std::size_t i = 0; i < reader.count(); ++i) {
      const double magnitude = std::abs(reader.get_expected(i));
      const double upper_change = reader.get_change(upper, i);
      const double lower_change = reader.get_change(lower, i);
      double error = spread_weight * std::max(std::abs(upper_change), std::abs(lower_change));
      if (bound.terms_per_element > kMinTermCount) {
        // A long serial or atomic sum of terms with one sign loses its small terms. This does not depend on
        // `sensitivities`, which a constant factor among the inputs raises as much as cancellation does.
        error += bound.terms_per_element * bound.unit_roundoff / 16 * magnitude;
        // The same bias moves the oracle's own result away from the midpoint of the two runs.
        const bool has_cancellation = !bound.sensitivities.empty() && magnitude < 8 * bound.sensitivities[i];
        if (!has_cancellation) error += 2 * std::abs(upper_change + lower_change);
      }
      // The limit makes an output of zeros fail, however unstable the oracle is.
      bound.oracle_errors[i] = saturate_to_float(std::min(error, std::max(magnitude, bound.typical_magnitude) / 4));
    }
  }
}

// An output that cancels completely, such as the variance of one value, has no magnitude of its own. It takes the scale
// of the problem's typical case.
void ToleranceEstimate::apply_typical_case(const Dataset& data) {
  constexpr double kMaxCancelledFraction = 1.0 / 1024;
  if (!data.call().create_typical_case) return;
  const Dataset typical_data(data.call().create_typical_case());
  ToleranceEstimate typical_estimate(typical_data);
  typical_estimate.refine(typical_data);
  for (FieldBound& bound : bounds_) {
    const FieldBound* const typical_bound = typical_estimate.find_bound(bound.array_index, bound.field_index);
    if (typical_bound != nullptr &&
        bound.typical_magnitude < kMaxCancelledFraction * typical_bound->typical_magnitude) {
      bound.min_scale = std::max(bound.min_scale, typical_bound->min_scale);
    }
  }
}

}  // namespace bench
