// Estimates from a problem's oracle how far rounding can move each floating-point output.
#pragma once

#include <cstddef>
#include <vector>

namespace bench {

class Dataset;

// The error bound of one floating-point field of the elements of one output. The rounding error of a sum grows with the
// square root of its term count and with the magnitude of its terms, which under cancellation far exceeds that of the
// result. `sensitivities` measures the latter.
struct FieldBound {
  std::size_t array_index = 0;
  std::size_t field_index = 0;
  double unit_roundoff = 0;
  double max_term_count = 0;     // The length of the longest input.
  double terms_per_element = 0;  // `max_term_count` divided by the length of the output, and at least 1.
  double typical_magnitude = 0;  // The median magnitude of the nonzero expected values.
  double min_scale = 0;          // The larger of `typical_magnitude` and the median of the nonzero sensitivities.

  // Each is empty, or has one value for each element.
  std::vector<float> sensitivities;  // The change of the element per relative change of the inputs.
  std::vector<float> oracle_errors;  // The oracle's own rounding error.

  // Returns the maximum error of the element at `index`, whose expected value is `expected`.
  [[nodiscard]] double compute_max_error(std::size_t index, double expected) const;
};

// The bounds of the outputs of a Dataset that have the tolerance kEstimated. They start from the expected values alone,
// and each refine() widens them with further runs of the oracle. An output is wrong only if it exceeds the last bound,
// so a verdict does not depend on earlier comparisons, and most correct outputs cost no run.
class ToleranceEstimate {
 public:
  explicit ToleranceEstimate(const Dataset& data);

  // Returns the bound of a field, or null if its tolerance is not estimated.
  [[nodiscard]] const FieldBound* find_bound(std::size_t array_index, std::size_t field_index) const;

  // Performs the next step for `data`, the constructor's argument. Returns false if no step is left.
  bool refine(const Dataset& data);

 private:
  void measure_sensitivities(const Dataset& data);
  void measure_oracle_errors(const Dataset& data);
  void apply_typical_case(const Dataset& data);

  std::vector<FieldBound> bounds_;
  unsigned step_count_ = 0;
};

}  // namespace bench
