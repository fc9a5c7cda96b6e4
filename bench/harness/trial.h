#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/harness/dataset.h"
#include "bench/harness/device.h"
#include "bench/harness/guarded_buffers.h"
#include "bench/harness/scratch.h"

namespace bench {

// Calls alternate between two poison bytes, so an unwritten output cannot equal the expected value in both. As floats,
// the patterns are NaN and about 1e36.
inline constexpr std::byte kPoison{0xff};
inline constexpr std::byte kAlternatePoison{0x7b};

// Returns whether each byte of `field` of the element at `element` is `poison`.
bool is_poisoned(const Field& field, const std::byte* element, std::byte poison);

struct CallResult {
  Timing timing;
  std::vector<Fault> faults;  // The verification failures, at most one per array.
};

// Calls one variant repeatedly and verifies every call.
class Trial {
 public:
  // Runs `solve` on `device`, with its arguments in the memory that `placement` selects. If `guarded` is false, buffers
  // have no guard bands and outputs are left uninitialized, as a memory checker requires.
  Trial(Solve solve, Device& device, Placement placement = Placement::kDevice, bool guarded = true);

  // Calls the variant once on `data`, and returns its timing and the faults that verification finds.
  CallResult run_and_verify(const Dataset& data);

  // Calls run_and_verify(data) and returns the timing. Throws VariantError with the first fault's message, if any.
  Timing run(const Dataset& data);

 private:
  std::vector<std::byte*> prepare_buffers(const Dataset& data);
  std::optional<std::string> check_input(const Array& array, std::span<const std::byte> original,
                                         const std::byte* actual) const;
  std::optional<Fault> check_output(const Dataset& data, std::size_t array_index, const std::byte* actual) const;

  Solve solve_;
  Device& device_;
  Memory& memory_;
  bool guarded_;
  GuardedBuffers arguments_;
  Scratch scratch_;
  std::uint64_t loaded_dataset_id_ = 0;
  std::byte poison_{};
};

}  // namespace bench
