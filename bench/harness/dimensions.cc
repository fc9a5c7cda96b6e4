#include "bench/harness/dimensions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "bench/harness/names.h"
#include "bench/harness/split_text.h"
#include "support/errors.h"

namespace bench {
namespace {

std::size_t multiply_saturating(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

// Returns the smallest of `factor_count` factors of `size`. Unless `size` is a power of two, it is the largest odd r
// for which r (r + 2) (r + 4) ... does not exceed `size`, so that the factors differ and leave partial tiles.
std::size_t choose_factor(std::size_t size, std::size_t factor_count) {
  if (factor_count <= 1) return size;
  if (std::has_single_bit(size))
    return std::size_t{1} << (static_cast<std::size_t>(std::countr_zero(size)) / factor_count);
  auto factor = static_cast<std::size_t>(std::pow(size, 1 / static_cast<double>(factor_count))) | 1;
  for (; factor > 1; factor -= 2) {
    std::size_t product = 1;
    for (std::size_t i = 0; i < factor_count; ++i) product *= factor + 2 * i;
    if (product <= size) break;
  }
  return factor;
}

Extents split_size_once(Dimensions dimensions, std::size_t size) {
  const auto factor_count = static_cast<std::size_t>(std::ranges::count_if(dimensions, &Dimension::is_factor));
  const std::size_t mean_factor = choose_factor(size, factor_count);
  // The offset makes a proportional extent differ from every factor.
  const std::size_t proportional_extent = mean_factor + (std::has_single_bit(size) ? 0 : 10);
  Extents extents;
  std::vector<std::size_t> factor_indices;
  for (const Dimension& dimension : dimensions) {
    if (dimension.is_factor()) factor_indices.push_back(extents.size());
    extents.push_back(dimension.is_fixed() ? dimension.typical
                                           : dimension.round_extent(dimension.is_factor() ? 1 : proportional_extent));
  }
  // Bounded factors are chosen first, so that the others receive the rest of the size.
  std::ranges::stable_sort(factor_indices, {}, [&](std::size_t i) { return dimensions[i].round_extent(kMaxSize); });
  std::size_t remaining_size = size;
  for (std::size_t rank = 0; rank < factor_count; ++rank) {
    std::size_t& extent = extents[factor_indices[rank]];
    const std::size_t max_extent = size / (compute_size(dimensions, extents) / extent);
    extent = dimensions[factor_indices[rank]].round_extent(
        std::min(choose_factor(remaining_size, factor_count - rank), max_extent));
    remaining_size /= extent;
  }
  return extents;
}

// Returns the distinct valid extents to which `dimension` rounds `extents`, in their order.
Extents round_extents(const Dimension& dimension, const Extents& extents) {
  Extents rounded;
  for (const std::size_t extent : extents) {
    const std::size_t valid_extent = dimension.round_extent(extent);
    if (!std::ranges::contains(rounded, valid_extent)) rounded.push_back(valid_extent);
  }
  return rounded;
}

Extents list_edge_extents(const Dimension& dimension) {
  if (!dimension.values.empty()) return dimension.values;
  const std::size_t min_extent = dimension.round_extent(0);
  return round_extents(dimension, {min_extent, min_extent + dimension.multiple_of, 3, 3 * dimension.multiple_of, 15, 16,
                                   17, 31, 32, 33, 63, 64, 65, 255, 256, 257, 1025, kMaxSize});
}

// Returns the extents that `dimension` takes while another dimension is at an edge value.
Extents list_companion_extents(const Dimension& dimension, bool is_only_factor) {
  if (dimension.is_fixed()) return round_extents(dimension, {dimension.typical, 3, 33});
  return round_extents(dimension, is_only_factor ? Extents{1025, 100, 5003, 33, 1} : Extents{35, 3, 19, 67, 2, 47, 1});
}

}  // namespace

std::size_t Dimension::round_extent(std::size_t extent) const {
  if (!values.empty()) {
    std::size_t rounded = std::ranges::min(values);
    for (const std::size_t value : values) rounded = std::max(rounded, value <= extent ? value : 0);
    return rounded;
  }
  const std::size_t max_extent = is_fixed() && max == kMaxSize ? typical : max;
  return std::max(std::min(extent, max_extent) / multiple_of, (min + multiple_of - 1) / multiple_of) * multiple_of;
}

std::string Dimension::get_index_name() const {
  if (!index_name.empty()) return std::string(index_name);
  for (const auto& [plural, singular] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"ies", "y"}, {"ches", "ch"}, {"sses", "ss"}, {"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}}) {
    if (name.size() > plural.size() && name.ends_with(plural)) {
      return fmt::format("{}{}", name.substr(0, name.size() - plural.size()), singular);
    }
  }
  return std::string(name);
}

std::string Dimension::format_range() const {
  if (!values.empty()) return fmt::format("one of {}", fmt::join(values, ", "));
  const std::string range = max == kMaxSize && !is_fixed()
                                ? fmt::format("at least {}", round_extent(0))
                                : fmt::format("from {} to {}", round_extent(0), round_extent(kMaxSize));
  return multiple_of == 1 ? range : fmt::format("{}, and a multiple of {}", range, multiple_of);
}

std::size_t get_dimension_index(Dimensions dimensions, std::string_view name) {
  if (dimensions.empty()) {
    throw support::UsageError(fmt::format("unknown dimension {:?}; the problem declares no dimensions", name));
  }
  auto found = std::ranges::find(dimensions, name, &Dimension::name);
  if (found == dimensions.end()) {
    std::vector<std::string> names;
    for (const Dimension& dimension : dimensions) names.emplace_back(dimension.name);
    found = std::ranges::find(dimensions, match_names("dimension", std::string(name), names).front(), &Dimension::name);
  }
  return static_cast<std::size_t>(found - dimensions.begin());
}

std::size_t compute_size(Dimensions dimensions, const Extents& extents) {
  std::size_t size = 1;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (dimensions[i].is_factor()) size = multiply_saturating(size, extents[i]);
  }
  return size;
}

std::size_t compute_work(Dimensions dimensions, const Extents& extents) {
  std::size_t work = 1;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (!dimensions[i].is_fixed()) work = multiply_saturating(work, extents[i]);
  }
  return work;
}

Extents split_size(Dimensions dimensions, std::size_t size) {
  // After the first iteration the size never increases, so it reaches a fixed point.
  while (true) {
    Extents extents = split_size_once(dimensions, size);
    const std::size_t rounded_size = compute_size(dimensions, extents);
    if (rounded_size == size) return extents;
    size = rounded_size;
  }
}

std::size_t limit_work(Dimensions dimensions, std::size_t size, std::size_t max_work) {
  while (size > 1 && compute_work(dimensions, split_size(dimensions, size)) > max_work) size /= 2;
  return size;
}

std::vector<Extents> list_edge_shapes(Dimensions dimensions, std::size_t max_size) {
  constexpr std::size_t kMaxWork = std::size_t{1} << 21;
  constexpr std::size_t kAttemptCount = 35;  // Covers every rotation of the lists of companion extents.
  const bool has_one_factor = std::ranges::count_if(dimensions, &Dimension::is_factor) == 1;
  std::set<Extents> shapes;
  std::size_t rotation = 0;
  for (std::size_t edge_index = 0; edge_index < dimensions.size(); ++edge_index) {
    for (const std::size_t edge_extent : list_edge_extents(dimensions[edge_index])) {
      ++rotation;
      for (std::size_t attempt = 0; attempt < kAttemptCount; ++attempt) {
        Extents extents;
        for (const Dimension& dimension : dimensions) {
          const Extents companions = list_companion_extents(dimension, has_one_factor && dimension.is_factor());
          extents.push_back(companions[(rotation + attempt + 2 * extents.size()) % companions.size()]);
        }
        extents[edge_index] = edge_extent;
        if (compute_size(dimensions, extents) > max_size || compute_work(dimensions, extents) > kMaxWork) continue;
        shapes.insert(extents);
        break;
      }
    }
  }
  return {shapes.begin(), shapes.end()};
}

void require_valid_extents(Dimensions dimensions, const Extents& extents) {
  if (extents.size() != dimensions.size()) {
    throw support::UsageError(fmt::format("the shape {{{}}} must have one extent for each of the {} dimensions",
                                          fmt::join(extents, ", "), dimensions.size()));
  }
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (dimensions[i].round_extent(extents[i]) == extents[i]) continue;
    throw support::UsageError(
        fmt::format("{} is {}, but must be {}", dimensions[i].name, extents[i], dimensions[i].format_range()));
  }
}

std::string format_shape(Dimensions dimensions, const Extents& extents) {
  std::string text;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : ",", dimensions[i].name, extents[i]);
  }
  return text;
}

Extents parse_shape(Dimensions dimensions, const std::string& text, std::size_t default_size) {
  Extents extents = split_size(dimensions, default_size);
  std::set<std::size_t> assigned_indices;
  for (const std::string_view assignment : split_text(text, ',')) {
    const std::vector<std::string_view> parts = split_text(assignment, '=');
    std::size_t extent = 0;
    if (parts.size() != 2 || !parse_number(parts[1], extent)) {
      throw support::UsageError(fmt::format("--shape {:?} must have the form NAME=INTEGER,NAME=INTEGER", text));
    }
    const std::size_t index = get_dimension_index(dimensions, parts[0]);
    if (!assigned_indices.insert(index).second) {
      throw support::UsageError(fmt::format("--shape {:?} gives {} twice", text, dimensions[index].name));
    }
    extents[index] = extent;
  }
  require_valid_extents(dimensions, extents);
  return extents;
}

}  // namespace bench
