#include "bench/harness/comparison.h"

#include <cstring>

namespace bench {
namespace {

// The relative errors up to which a wrong float or double counts as a rounding error. The first is that of a long
// serial sum, and the second that of a few operations in single precision.
constexpr double kMaxFloatRoundingError = 1e-4;
constexpr double kMaxDoubleRoundingError = 1e-6;

}  // namespace

std::optional<Mismatch> find_mismatch(const Dataset& data, std::size_t array_index, std::span<const std::byte> elements,
                                      std::size_t first_index, bool allows_rounding) {
  const Array& array = data.call().arrays[array_index];
  const std::size_t stride = array.element_bytes;
  const std::byte* const expected_elements = data.expected(array_index).data() + first_index * stride;
  std::size_t count = elements.size() / stride;
  std::optional<Mismatch> mismatch;
  for (std::size_t field_index = 0; field_index < array.type.fields.size(); ++field_index) {
    const Field& field = array.type.fields[field_index];
    const FieldBound* const bound = data.get_estimate().find_bound(array_index, field_index);
    const std::optional<std::size_t> index = visit_field_type(field, [&]<class T>(T /*number*/) {
      reference::Tolerance tolerance = array.tolerance;
      tolerance.relative += 2 * reference::kUnitRoundoff<T> * data.call().extra_ulps;
      if (allows_rounding)
        tolerance.relative += sizeof(T) == sizeof(float) ? kMaxFloatRoundingError : kMaxDoubleRoundingError;
      return find_first_index(count, [&](std::size_t begin, std::size_t end) -> std::optional<std::size_t> {
        for (std::size_t i = begin; i < end; ++i) {
          T actual;
          T expected;
          std::memcpy(&actual, &elements[i * stride + field.offset], sizeof(T));
          std::memcpy(&expected, expected_elements + i * stride + field.offset, sizeof(T));
          if (reference::is_within_tolerance(actual, expected, tolerance, first_index + i)) continue;
          if (bound == nullptr) return i;
          reference::Tolerance widened = tolerance;
          widened.absolute += bound->compute_max_error(first_index + i, static_cast<double>(expected));
          if (!reference::is_within_tolerance(actual, expected, widened, first_index + i)) return i;
        }
        return std::nullopt;
      });
    });
    if (!index) continue;
    mismatch = {first_index + *index, field_index};
    count = *index;
  }
  return mismatch;
}

}  // namespace bench
