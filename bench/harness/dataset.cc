#include "bench/harness/dataset.h"

#include <algorithm>
#include <utility>

#include "bench/harness/oracle.h"

namespace bench {
namespace {

std::uint64_t allocate_dataset_id() {
  static std::uint64_t last_id = 0;
  return ++last_id;
}

}  // namespace

Dataset::Dataset(Case call)
    : call_(std::move(call)),
      id_(allocate_dataset_id()),
      inputs_(generate_inputs(call_)),
      expected_(run_oracle(call_, list_pointers(inputs_))) {
  // The example's expected values overwrite the oracle's outputs, so that the example also tests the oracle.
  for (std::size_t i = 0; i < call_.arrays.size(); ++i) {
    const Array& array = call_.arrays[i];
    if (array.generate_example_result) array.generate_example_result(expected_[i].get(), 0, array.count);
  }
  estimate_ = std::make_unique<ToleranceEstimate>(*this);
}

std::size_t Dataset::compute_required_bytes(const Case& call) {
  std::size_t bytes = 0;
  for (const Array& array : call.arrays) bytes += array.bytes() * (array.is_read() && array.is_written() ? 2 : 1);
  // Refining an estimated tolerance runs the oracle on a second set of arrays.
  const bool is_estimated =
      std::ranges::any_of(call.arrays, [](const Array& array) { return array.tolerance.is_estimated; });
  return is_estimated ? 2 * bytes : bytes;
}

std::span<const std::byte> Dataset::input(std::size_t array_index) const {
  return {inputs_[array_index].get(), call_.arrays[array_index].is_read() ? call_.arrays[array_index].bytes() : 0};
}

std::span<const std::byte> Dataset::expected(std::size_t array_index) const {
  const Array& output = call_.arrays[array_index];
  return {expected_[array_index].get(), get_valid_count(call_, output, expected_) * output.element_bytes};
}

std::size_t Dataset::bytes_read() const {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < call_.arrays.size(); ++i) bytes += input(i).size();
  return call_.least_bytes_read.value_or(bytes);
}

std::size_t Dataset::bytes_written() const {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < call_.arrays.size(); ++i) bytes += expected(i).size();
  return bytes;
}

}  // namespace bench
