// The named dimensions of a problem, and the mapping between its size and their extents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

inline constexpr std::size_t kMaxSize = std::size_t{1} << 40;

// How the extent of a dimension follows the problem size.
enum class Scaling : std::uint8_t {
  kFactor,        // The size is the product of the extents of these dimensions.
  kProportional,  // The extent is close to that of a factor, but is not part of the size.
};

struct Dimension {
  std::string_view name;
  Scaling scaling = Scaling::kFactor;
  std::size_t typical = 0;  // If not 0, the extent at every size. It is also the default of `max`.
  std::size_t min = 1;
  std::size_t max = kMaxSize;
  std::size_t multiple_of = 1;
  std::vector<std::size_t> values;  // If not empty, the only valid extents.
  std::string_view index_name;      // The label of an index in messages. The default is the singular of `name`.

  [[nodiscard]] bool is_fixed() const { return typical != 0; }
  [[nodiscard]] bool is_factor() const { return !is_fixed() && scaling == Scaling::kFactor; }

  // Returns the largest valid extent that does not exceed `extent`, or the smallest valid extent if there is none.
  [[nodiscard]] std::size_t round_extent(std::size_t extent) const;

  [[nodiscard]] std::string get_index_name() const;

  // Describes the valid extents, as in "from 1 to 256".
  [[nodiscard]] std::string format_range() const;
};

using Dimensions = std::span<const Dimension>;

// One extent for each dimension, in the order of their declaration.
using Extents = std::vector<std::size_t>;

// Returns the index of the dimension called `name`. Throws UsageError if there is none.
std::size_t get_dimension_index(Dimensions dimensions, std::string_view name);

// Returns the product of the factors among `extents`. It saturates at SIZE_MAX, as does compute_work.
std::size_t compute_size(Dimensions dimensions, const Extents& extents);

// Returns the product of the extents that grow with the size, which approximates the operation count.
std::size_t compute_work(Dimensions dimensions, const Extents& extents);

// Returns valid extents whose size is close to `size`, and exceeds it only if no smaller one is valid. A power of two
// is split into powers of two, and any other size into unequal extents. The size of the result maps to the same result.
Extents split_size(Dimensions dimensions, std::size_t size);

// Halves `size` until its work is at most `max_work`, and returns it.
std::size_t limit_work(Dimensions dimensions, std::size_t size, std::size_t max_work);

// Returns shapes of at most `max_size` in which each dimension takes each of its edge values, such as 1, 33 and its
// maximum, while the other dimensions vary independently.
std::vector<Extents> list_edge_shapes(Dimensions dimensions, std::size_t max_size);

// Throws UsageError unless `extents` has a valid extent for each dimension.
void require_valid_extents(Dimensions dimensions, const Extents& extents);

// Formats `extents` as in "rows=3,columns=17".
std::string format_shape(Dimensions dimensions, const Extents& extents);

// Parses the format of format_shape(). A dimension that `text` omits has its extent at `default_size`. Throws
// UsageError if a name or an extent is invalid.
Extents parse_shape(Dimensions dimensions, const std::string& text, std::size_t default_size);

}  // namespace bench
