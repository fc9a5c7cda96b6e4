// The instruction forms whose results are recorded on a GPU, and compared with the emulator's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emulator::conformance {

// The permitted difference from the GPU's result is `absolute` plus `relative` times that result.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

struct Register {
  std::string name;
  std::string type;  // Such as "s32", "f16x2" or "pred".
};

// The name of the register that stands for the carry flag, whose type is "pred".
inline constexpr std::string_view kCarryName = "%carry";

struct InstructionForm {
  std::string text;  // Such as "add.s32 %0, %1, %2", without a semicolon.
  std::vector<Register> destinations;
  std::vector<Register> sources;
  Tolerance tolerance;

  [[nodiscard]] bool is_exact() const { return tolerance.relative == 0; }
};

// Returns the width of `type`, which is 1 for a predicate.
unsigned count_type_bits(std::string_view type);

std::vector<InstructionForm> list_forms();

}  // namespace emulator::conformance
