// Executes an instruction form with the handler of select_arithmetic, in place of the interpreter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/arithmetic/conformance/forms.h"
#include "emulator/arithmetic/conformance/samples.h"
#include "emulator/interpreter/instruction.h"

namespace emulator::conformance {

// Returns the semantics of the instruction `text`, which has no semicolon. They refer to `body_text`, which is
// replaced.
std::optional<Semantics> select_from_text(std::string_view text, std::string& body_text);

// A destination that shares its register with a source. Both are indices in an InstructionForm.
struct Alias {
  std::size_t destination;
  std::size_t source;
};

class EmulatedForm {
 public:
  // Throws std::runtime_error if `form` is not implemented.
  explicit EmulatedForm(const InstructionForm& form);
  EmulatedForm(const EmulatedForm&) = delete;

  // Executes `lanes` of the warp that starts at `first_sample`, and stores their destinations in `results`. Inactive
  // lanes, and the unused bits of narrow sources, hold random values. Throws std::runtime_error if the handler changes
  // an inactive lane, or does not extend a narrow destination.
  void execute_warp(const Samples& sources, std::size_t first_sample, LaneMask lanes, std::optional<Alias> alias,
                    Samples& results);

  // Returns the results for all of `sources`.
  Samples execute_samples(const Samples& sources);

 private:
  const InstructionForm& form_;
  std::string body_text_;
  Semantics semantics_;
  std::uint64_t random_state_ = 1;
};

}  // namespace emulator::conformance
