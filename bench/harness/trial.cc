#include "bench/harness/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "bench/harness/comparison.h"
#include "bench/harness/errors.h"

namespace bench {

bool is_poisoned(const Field& field, const std::byte* element, std::byte poison) {
  return std::ranges::all_of(std::span(element + field.offset, field.bytes), [&](std::byte b) { return b == poison; });
}

Trial::Trial(Solve solve, Device& device, Placement placement, bool guarded)
    : solve_(std::move(solve)),
      device_(device),
      memory_(device.memory(placement)),
      guarded_(guarded),
      arguments_(memory_, guarded),
      scratch_(device.memory(Placement::kDevice), guarded) {}

CallResult Trial::run_and_verify(const Dataset& data) {
  const Case& call = data.call();
  const std::vector<std::byte*> pointers = prepare_buffers(data);

  const Scratch::ScopedBinding scratch_binding(scratch_);
  const Timing timing = device_.time([this, arguments = call.bind_arguments(pointers)] { solve_(arguments); });

  std::vector<Fault> faults;
  const auto record_fault = [&](Fault::Kind kind, const std::optional<std::string>& message) {
    if (message) faults.push_back({kind, *message});
  };
  record_fault(Fault::kOutOfBoundsWrite, arguments_.find_out_of_bounds_write());
  record_fault(Fault::kOutOfBoundsWrite, scratch_.find_out_of_bounds_write());
  for (std::size_t i = 0; i < call.arrays.size(); ++i) {
    if (!call.arrays[i].is_written()) {
      record_fault(Fault::kInputModified, check_input(call.arrays[i], data.input(i), pointers[i]));
    }
  }
  for (std::size_t i = 0; i < call.arrays.size(); ++i) {
    if (!call.arrays[i].is_written()) continue;
    if (const std::optional<Fault> fault = check_output(data, i, pointers[i])) faults.push_back(*fault);
  }
  if (faults.empty()) loaded_dataset_id_ = data.id();
  return {timing, faults};
}

Timing Trial::run(const Dataset& data) {
  const auto [timing, faults] = run_and_verify(data);
  if (faults.empty()) return timing;
  device_.record_fault(faults.front(), data);
  throw VariantError(faults.front().message);
}

// Restores the inputs that the previous call may have modified, and poisons the outputs and scratch. Returns one
// pointer for each array of `data`.
std::vector<std::byte*> Trial::prepare_buffers(const Dataset& data) {
  const bool inputs_are_loaded = std::exchange(loaded_dataset_id_, 0) == data.id();
  poison_ = poison_ == kPoison ? kAlternatePoison : kPoison;
  std::vector<std::byte*> pointers;
  for (const Array& array : data.call().arrays) {
    const std::span<std::byte> buffer =
        arguments_.get_buffer(std::string(array.name), array.bytes(), data.call().misaligned ? array.element_bytes : 0);
    if (!array.is_read()) {
      if (guarded_) memory_.fill(buffer, poison_);
    } else if (array.is_written() || !inputs_are_loaded) {
      memory_.write(buffer.data(), data.input(pointers.size()));
    }
    pointers.push_back(buffer.data());
  }
  if (guarded_) scratch_.fill_all(poison_);
  return pointers;
}

std::optional<std::string> Trial::check_input(const Array& array, std::span<const std::byte> original,
                                              const std::byte* actual) const {
  std::optional<std::string> fault;
  memory_.read({actual, original.size()}, [&](std::size_t offset, std::span<const std::byte> chunk) {
    const auto changed_offset = fault ? std::nullopt : find_first_difference(chunk, original.data() + offset);
    if (changed_offset) {
      fault = fmt::format("changed its input {}", array.format_index((offset + *changed_offset) / array.element_bytes));
    }
  });
  return fault;
}

std::optional<Fault> Trial::check_output(const Dataset& data, std::size_t array_index, const std::byte* actual) const {
  const Array& array = data.call().arrays[array_index];
  const std::span<const std::byte> expected = data.expected(array_index);
  const std::size_t element_bytes = array.element_bytes;
  std::optional<Fault> fault;
  bool may_be_tolerated = false;  // A refined estimate of the tolerance could accept the wrong element.
  const auto check_elements = [&](std::size_t offset, std::span<const std::byte> elements) {
    const std::size_t first_index = offset / element_bytes;
    if (const auto mismatch = fault ? std::nullopt : find_mismatch(data, array_index, elements, first_index)) {
      const std::size_t index = mismatch->element_index;
      const Field& field = array.type.fields[mismatch->field_index];
      const std::byte* const element = &elements[index * element_bytes - offset];
      const bool is_poison = !array.is_read() && is_poisoned(field, element, poison_);
      may_be_tolerated = !is_poison && data.get_estimate().find_bound(array_index, mismatch->field_index) != nullptr;
      fault = {.kind = Fault::kWrongResult,
               .message = fmt::format("{}{} should be {} but is {}{}", array.format_index(index), field.path,
                                      field.format(&expected[index * element_bytes]), field.format(element),
                                      is_poison ? ", as if it was never written" : ""),
               .array_index = array_index,
               .element_index = index,
               .is_rounding_error = true};
    }
    if (fault && fault->is_rounding_error) {
      fault->is_rounding_error = !find_mismatch(data, array_index, elements, first_index, /*allows_rounding=*/true);
    }
  };
  // A chunk may end within a struct, whose bytes then wait in `pending_bytes` for the next chunk.
  std::vector<std::byte> pending_bytes;
  const auto check_chunk = [&](std::size_t offset, std::span<const std::byte> chunk) {
    if (pending_bytes.empty() && chunk.size() % element_bytes == 0) return check_elements(offset, chunk);
    offset -= pending_bytes.size();
    pending_bytes.append_range(chunk);
    const std::span elements = std::span(pending_bytes).first(pending_bytes.size() / element_bytes * element_bytes);
    check_elements(offset, elements);
    pending_bytes.erase(pending_bytes.begin(), pending_bytes.begin() + std::ssize(elements));
  };
  do {
    fault.reset();
    memory_.read({actual, expected.size()}, check_chunk);
  } while (fault && may_be_tolerated && data.refine_estimate());
  return fault;
}

}  // namespace bench
