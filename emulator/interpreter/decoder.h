// Translates a PTX function to executable instructions.
#pragma once

#include "emulator/interpreter/function_addresses.h"
#include "emulator/interpreter/program.h"

namespace emulator {

// Fills `routine` with the code of `function`, and adds what that uses to `program`. An instruction that the emulator
// does not implement is reported when it is executed. Throws ptx::SyntaxError.
void decode_routine(Program& program, FunctionDefinition function, Routine& routine);

}  // namespace emulator
