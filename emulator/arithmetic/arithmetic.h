// The PTX instructions whose results in a lane are a function of their sources in that lane.
#pragma once

#include <optional>

#include "emulator/interpreter/instruction.h"
#include "emulator/ptx/syntax.h"

namespace emulator {

// Returns the semantics of `instruction`, or nullopt if it is not such an instruction, has a form that is not
// implemented, or has the wrong operands. The handler uses only `options` of its Instruction, and not its Warp. It
// requires the host's default floating-point environment.
std::optional<Semantics> select_arithmetic(const ptx::Instruction& instruction);

}  // namespace emulator
