// Compares the elements of an output with the expected ones.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "bench/harness/dataset.h"

namespace bench {

struct Mismatch {
  std::size_t element_index;
  std::size_t field_index;
};

// Returns the first field that is outside its tolerance among `elements`, which are those of the output `array_index`
// of `data` from `first_index` on. If `allows_rounding` is set, also accepts any error that rounding could explain.
std::optional<Mismatch> find_mismatch(const Dataset& data, std::size_t array_index, std::span<const std::byte> elements,
                                      std::size_t first_index, bool allows_rounding = false);

}  // namespace bench
