#include "checker/cost_model.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace checker {

void CostModel::record_cost(std::size_t size, double cost) {
  cost_by_size_[size] = std::max(cost_by_size_[size], cost);
}

double CostModel::predict_cost(std::size_t size) const {
  if (cost_by_size_.empty()) return 0;
  if (const auto next = cost_by_size_.lower_bound(size); next != cost_by_size_.end()) return next->second;
  const auto [last_size, last_cost] = *cost_by_size_.rbegin();
  if (cost_by_size_.size() == 1) return last_cost;

  const auto [previous_size, previous_cost] = *std::next(cost_by_size_.rbegin());
  const double constant_cost = std::min({cost_by_size_.begin()->second, previous_cost, last_cost});
  const auto compute_ratio = [](std::size_t a, std::size_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  const double cost_ratio = (last_cost - constant_cost + resolution_) / (previous_cost - constant_cost + resolution_);
  const double exponent =
      std::clamp(std::log(cost_ratio) / std::log(compute_ratio(last_size, previous_size)), 1.0, 2.0);
  return constant_cost + (last_cost - constant_cost) * std::pow(compute_ratio(size, last_size), exponent);
}

}  // namespace checker
