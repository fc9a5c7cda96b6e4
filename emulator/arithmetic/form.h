// The parsed modifiers and operands of an instruction, from which a selector chooses a handler.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/arithmetic/options.h"
#include "emulator/interpreter/instruction.h"
#include "emulator/ptx/syntax.h"

namespace emulator::arithmetic {

// A handler and the types of its operands, one letter for each:
//   d: the instruction's first type    s: its second type, or else the first    w: twice as wide as the first
//   b: .b8    h: .b16    u: .b32    f: .f32    p: .pred
struct Selection {
  Handler handler = nullptr;  // Null if the form is not implemented.
  std::string_view destination_types;
  std::string_view source_types;
  Dataflow dataflow = Dataflow::kArithmetic;

  [[nodiscard]] constexpr Selection with_dataflow(Dataflow replacement) const {
    return {handler, destination_types, source_types, replacement};
  }
};

// The constructor consumes the types and the modifiers that Options has a field for, and a selector must consume the
// others. Whether a combination of known modifiers is legal is for ptxas to check.
class Form {
 public:
  explicit Form(const ptx::Instruction& instruction);

  // Consumes `modifier`, and returns whether it was present.
  bool take(std::string_view modifier);

  // Consumes the first of `modifiers` that is present, and returns its index.
  std::optional<std::uint8_t> take_one_of(std::initializer_list<std::string_view> modifiers);

  // Append an operand that the handler has and the instruction's text does not.
  void add_literal_source(std::uint64_t value);
  void add_sink();

  // Returns nullopt if `selection` has no handler, a modifier is unconsumed, or the operands do not match.
  [[nodiscard]] std::optional<Semantics> make_semantics(const Selection& selection) const;

  struct DataType {
    std::string_view name;
    Format format;
    ptx::Type register_type;
    bool is_pair = false;
  };

  std::string_view opcode;
  std::vector<DataType> types;
  Options options{};
  bool is_pair = false;         // The first type is a pair, such as .f16x2.
  bool is_source_pair = false;  // Likewise for the type of Options::source_format.

  // Vectors and p|q are flattened.
  std::vector<ptx::Operand> destinations;
  std::vector<ptx::Operand> sources;

 private:
  [[nodiscard]] ptx::Type get_type(char letter) const;

  std::vector<std::string_view> modifiers_;
};

// A selector returns the handler for the instructions of its file, and an empty Selection for any other. `form` has at
// least one type.
Selection select_move(Form& form);
Selection select_logic(Form& form);
Selection select_bit_field(Form& form);
Selection select_integer(Form& form);
Selection select_integer_division(Form& form);
Selection select_float(Form& form);
Selection select_float_function(Form& form);
Selection select_comparison(Form& form);
Selection select_conversion(Form& form);
Selection select_video(Form& form);

}  // namespace emulator::arithmetic
