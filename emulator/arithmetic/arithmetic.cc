#include "emulator/arithmetic/arithmetic.h"

#include "emulator/arithmetic/form.h"

namespace emulator {

std::optional<Semantics> select_arithmetic(const ptx::Instruction& instruction) {
  using namespace arithmetic;
  Form form(instruction);
  if (form.types.empty()) return std::nullopt;
  for (const auto select :
       {select_move, select_integer, select_float, select_logic, select_comparison, select_conversion,
        select_integer_division, select_float_function, select_bit_field, select_video}) {
    const Selection selection = select(form);
    if (selection.handler != nullptr) return form.make_semantics(selection);
  }
  return std::nullopt;
}

}  // namespace emulator
