#include "emulator/interpreter/selection.h"

#include <array>
#include <ranges>
#include <string>

#include "emulator/arithmetic/arithmetic.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/program_builder.h"

namespace emulator {
namespace {

constexpr std::array kSelectors{
    select_load_or_store,  select_atomic,          select_address_conversion, select_collective,
    select_barrier,        select_termination,     select_async_copy,         select_copy_group,
    select_memory_barrier, select_matrix_transfer, select_matrix_product,     select_texture_access,
    select_surface_access,
};

void execute_unsupported(Operands /*operands*/, LaneMask /*lanes*/, const Instruction& instruction, Warp& warp) {
  const InstructionInfo& info = *instruction.info;
  abort_as_unsupported(warp, instruction,
                       info.role == Role::kCall ? "the device function " + get_source_name(info.text)
                                                : "the PTX instruction " + std::string(info.text));
}

}  // namespace

Semantics make_unsupported_semantics() { return {.handler = execute_unsupported, .dataflow = Dataflow::kCustom}; }

Semantics select_semantics(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  if (instruction.opcode == "mov" && instruction.operands.size() == 2 &&
      instruction.operands[0].kind == ptx::Operand::kName) {
    if (auto semantics = select_special_register(instruction.operands[1].name, instruction.operands[0])) {
      return std::move(*semantics);
    }
  }
  if (std::optional<Semantics> semantics = select_arithmetic(instruction)) return std::move(*semantics);
  for (const Selector select : kSelectors) {
    if (std::optional<Semantics> semantics = select(instruction, lookup_name)) return std::move(*semantics);
  }
  return make_unsupported_semantics();
}

Semantics make_arithmetic_semantics(std::string_view text, std::vector<ptx::Operand> operands) {
  ptx::Instruction instruction{.text = text, .operands = std::move(operands)};
  for (const auto word : std::views::split(text, '.')) {
    instruction.opcode.empty() ? void(instruction.opcode = std::string_view(word))
                               : void(instruction.modifiers.emplace_back(word));
  }
  return select_arithmetic(instruction).value_or(make_unsupported_semantics());
}

std::vector<TypedOperand> flatten_operand(const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind != ptx::Operand::kVector && operand.kind != ptx::Operand::kPair) return {{operand, type}};
  std::vector<TypedOperand> elements;
  elements.reserve(operand.elements.size());
  for (const ptx::Operand& element : operand.elements) elements.push_back({element, type});
  return elements;
}

}  // namespace emulator
