#include "emulator/interpreter/calls.h"

#include <algorithm>

#include "emulator/core/alignment.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/barriers.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/function_addresses.h"
#include "emulator/interpreter/selection.h"

namespace emulator {
namespace {

constexpr unsigned kMaxCallDepth = 1024;

void execute_exit(Operands /*operands*/, LaneMask lanes, const Instruction& /*instruction*/, Warp& warp) {
  for (Frame* frame = warp.current.frame; frame != nullptr; frame = frame->caller) frame->lanes &= ~lanes;
  warp.live_lanes &= ~lanes;
  warp.current.lanes = 0;
  leave_barriers(warp, lanes);
}

void execute_return(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  Frame& frame = *warp.current.frame;
  if (frame.caller == nullptr) return execute_exit(operands, lanes, instruction, warp);
  frame.lanes &= ~lanes;
  warp.current = {frame.call + 1, frame.caller, lanes};
}

void execute_trap(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  abort_launch(warp, instruction, get_first_lane(lanes), LaunchStatus::kTrapped,
               "executes a trap, which ends the launch",
               "The code called __trap(), or a library did so after a failed precondition: for example, grid.sync() "
               "needs cudaLaunchCooperativeKernel.");
}

Frame& allocate_frame(Warp& warp) {
  const auto free_frame = std::ranges::find_if(warp.frames, [](const auto& frame) { return frame->lanes == 0; });
  if (free_frame != warp.frames.end()) return **free_frame;
  return *warp.frames.emplace_back(std::make_unique<Frame>(Frame{.index = warp.frames.size()}));
}

void assign_address(Operands operands, LaneMask lanes, std::uint64_t address) {
  assign_lanes(operands.get<std::uint64_t>(0), lanes, [&](unsigned /*lane*/) { return address; });
}

}  // namespace

void enter_routine(Warp& warp, const Routine& routine, LaneMask lanes, const Instruction* call) {
  Frame* const caller = call != nullptr ? warp.current.frame : nullptr;
  const std::uint32_t stack_begin = caller != nullptr ? align_up(caller->stack_end(), routine.stack_alignment) : 0;
  if (caller != nullptr &&
      (caller->depth == kMaxCallDepth || stack_begin + routine.stack_bytes > warp.worker->grid.stack_bytes)) {
    abort_launch(warp, *call, get_first_lane(lanes), LaunchStatus::kIllegalAddress, "overflows its stack",
                 "A recursion does not end, or is too deep for a thread's stack.");
  }
  Frame& frame = allocate_frame(warp);
  if (frame.routine != &routine) frame.storage.resize(routine.frame_bytes / sizeof(Constant) + 1);
  frame.routine = &routine;
  frame.depth = caller != nullptr ? caller->depth + 1 : 0;
  frame.caller = caller;
  frame.call = call;
  frame.lanes = lanes;
  frame.stack_begin = stack_begin;
  // An unassigned variable has the same value whatever ran before.
  for (const auto& [slot, bytes] : routine.undefined_registers) {
    std::fill_n(frame.registers() + slot, bytes, std::byte{0});
  }
  warp.current = {routine.code.data(), &frame, lanes};
  warp.worker->notify(&Observer::on_frame_start, warp, frame);
}

void execute_direct_call(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  enter_routine(warp, *instruction.info->call.callee, lanes, &instruction);
}

void execute_indirect_call(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const auto* const addresses = operands.get<std::uint64_t>(0);
  const std::uint64_t address = addresses[get_first_lane(lanes)];
  const LaneMask callers = lanes & find_zero_lanes([&](unsigned lane) { return addresses[lane] == address ? 0U : 1U; });
  const auto& routines = warp.worker->grid.program.routines;
  const auto callee = routines.find(find_function_by_address(address));
  if (callee == routines.end() || callee->first->results.size() + callee->first->parameters.size() >
                                      instruction.info->call.argument_offsets.size()) {
    abort_launch(warp, instruction, get_first_lane(lanes), LaunchStatus::kIllegalAddress,
                 "calls an address that is not a device function of that type",
                 "The function pointer, or the object with the virtual function, was created in host code.");
  }
  if (callers != lanes) warp.paths.push_back({&instruction, warp.current.frame, lanes & ~callers});
  enter_routine(warp, callee->second, callers, &instruction);
}

void read_stack_address(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  assign_address(operands, lanes, warp.current.frame->stack_begin + static_cast<std::uint32_t>(instruction.offset));
}

void read_argument_address(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const Frame& frame = *warp.current.frame;
  const auto index = static_cast<std::size_t>(instruction.offset);
  assign_address(operands, lanes, frame.caller->stack_begin + frame.call->info->call.argument_offsets.at(index));
}

std::optional<Semantics> select_termination(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  const std::string_view opcode = instruction.opcode;
  const Handler handler = opcode == "ret"                         ? execute_return
                          : opcode == "exit"                      ? execute_exit
                          : opcode == "trap" || opcode == "brkpt" ? execute_trap
                                                                  : nullptr;
  if (handler == nullptr) return std::nullopt;
  return Semantics{
      .handler = handler, .dataflow = Dataflow::kCustom, .control = Control::kPaths, .role = Role::kReturn};
}

}  // namespace emulator
