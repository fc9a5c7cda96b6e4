// Frames, calls, returns and the end of a thread.
#pragma once

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Starts a frame for `routine` with `lanes`, and makes it the current path of `warp`. `call` is the calling instruction
// of the current path, or null for the kernel.
void enter_routine(Warp& warp, const Routine& routine, LaneMask lanes, const Instruction* call);

// Calls InstructionInfo::call's callee.
void execute_direct_call(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp);

// Calls the function whose address is the only operand.
void execute_indirect_call(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp);

// These write a local address to their only operand: that of byte `instruction.offset` of the frame's stack, or that of
// the frame's argument with the index `instruction.offset`.
void read_stack_address(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp);
void read_argument_address(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp);

}  // namespace emulator
