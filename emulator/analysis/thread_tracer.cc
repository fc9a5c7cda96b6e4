#include "emulator/analysis/thread_tracer.h"

#include <fmt/format.h>

#include <cstring>

#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/memory_access.h"

namespace emulator {

std::string format_element(const std::byte* data, ptx::Type type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, data, type.bytes());
  if (type.kind == ptx::Type::kFloat && type.bits == 64) return fmt::format("{}", std::bit_cast<double>(bits));
  if (type.kind == ptx::Type::kFloat && type.bits == 32)
    return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  // nvcc loads and stores signed integers with unsigned types, so both readings are shown if they differ.
  const unsigned unused_bits = 64 - 8 * type.bytes();
  const std::int64_t signed_value = static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
  return signed_value < 0 ? fmt::format("{} (unsigned {})", signed_value, bits) : fmt::format("{}", bits);
}

namespace {

std::string format_value(const std::byte* data, unsigned bytes, ptx::Type type) {
  std::string text = format_element(data, type);
  for (unsigned offset = type.bytes(); offset < bytes; offset += type.bytes())
    text.append(", ").append(format_element(data + offset, type));
  return bytes > type.bytes() ? "{" + text + "}" : text;
}

}  // namespace

bool ThreadTracer::is_traced(const Warp& warp, LaneMask lanes) const {
  return warp.block->linear_index == thread_.block && warp.index == thread_.thread / kLanes &&
         has_lane(lanes, thread_.thread % kLanes);
}

void ThreadTracer::on_block_start(Block& block) {
  for (Warp& warp : block.warps) {
    if (!is_traced(warp, warp.initial_lanes)) continue;
    warp.is_traced = true;
    get_settings().write_trace(
        {}, fmt::format("{} of {}", describe_thread(warp, thread_.thread % kLanes), warp.worker->grid.kernel.name));
  }
}

void ThreadTracer::on_instruction(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  if (!is_traced(warp, warp.current.lanes)) return;
  const SourceLine line = resolve_source_line(get_device_site(warp.current.frame, instruction));
  if (line.line != 0 && std::exchange(current_line_, line) != line) get_settings().write_trace(line, {});
}

void ThreadTracer::on_access(Warp& warp, const MemoryRequest& request) {
  const InstructionInfo& info = *request.instruction->info;
  if (!is_traced(warp, request.lanes) || request.region->kind == MemoryKind::kLocal) return;
  const unsigned lane = thread_.thread % kLanes;
  const std::string element =
      request.region->describe_element(static_cast<std::int64_t>(request.get_offset(lane)), request.bytes);
  std::string text = fmt::format("{} {}", request.kind == AccessKind::kLoad ? "reads" : "writes", element);
  if (info.role == Role::kLoad) {
    text = fmt::format("loads {} from {}",
                       format_value(request.get_data(lane), request.bytes, info.operand_types.front()), element);
  } else if (info.role == Role::kStore) {
    text = fmt::format(
        "stores {} to {}",
        format_value(get_stored_bytes(warp, request, lane).data(), request.bytes, info.operand_types.back()), element);
  } else if (info.role == Role::kAtomic) {
    const Operands operands(request.instruction->slots, warp.current.frame->registers());
    text = fmt::format("updates {} by {} with {}", element, info.text,
                       format_element(operands.get<std::byte>(2) + std::size_t{lane} * std::max(request.bytes, 4U),
                                      info.operand_types.front()));
  }
  get_settings().write_trace(current_line_, text);
}

}  // namespace emulator
