#pragma once

#include <cstddef>
#include <map>

namespace checker {

// Predicts the cost of a case from those of other sizes, as a constant plus a power of the size.
class CostModel {
 public:
  // Differences in cost that are small compared to `resolution` are treated as noise.
  explicit CostModel(double resolution) : resolution_(resolution) {}

  // Records that a case of `size` has cost `cost`. Of several costs for one size, the maximum counts.
  void record_cost(std::size_t size, double cost);

  // Returns 0 if nothing is recorded. Within the recorded sizes, returns the cost of the first that is at least `size`.
  // Beyond them, extrapolates from the last two, with an exponent between 1 and 2.
  [[nodiscard]] double predict_cost(std::size_t size) const;

 private:
  double resolution_;
  std::map<std::size_t, double> cost_by_size_;
};

}  // namespace checker
