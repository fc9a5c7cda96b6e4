#include "emulator/arithmetic/form.h"

#include <algorithm>
#include <bit>

namespace emulator::arithmetic {
namespace {

constexpr Form::DataType kDataTypes[] = {
    {"b32", Format::kU32, {ptx::Type::kBits, 32}},
    {"u32", Format::kU32, {ptx::Type::kUnsigned, 32}},
    {"s32", Format::kS32, {ptx::Type::kSigned, 32}},
    {"b64", Format::kU64, {ptx::Type::kBits, 64}},
    {"u64", Format::kU64, {ptx::Type::kUnsigned, 64}},
    {"s64", Format::kS64, {ptx::Type::kSigned, 64}},
    {"f32", Format::kF32, {ptx::Type::kFloat, 32}},
    {"f64", Format::kF64, {ptx::Type::kFloat, 64}},
    {"pred", Format::kPredicate, {ptx::Type::kPredicate, 1}},
    {"b16", Format::kU16, {ptx::Type::kBits, 16}},
    {"u16", Format::kU16, {ptx::Type::kUnsigned, 16}},
    {"s16", Format::kS16, {ptx::Type::kSigned, 16}},
    {"b8", Format::kU8, {ptx::Type::kBits, 8}},
    {"u8", Format::kU8, {ptx::Type::kUnsigned, 8}},
    {"s8", Format::kS8, {ptx::Type::kSigned, 8}},
    {"f16", Format::kF16, {ptx::Type::kFloat, 16}},
    {"bf16", Format::kBf16, {ptx::Type::kBfloat, 16}},
    {"tf32", Format::kTf32, {ptx::Type::kBits, 32}},
    {"f16x2", Format::kF16, {ptx::Type::kFloatPair, 32}, true},
    {"bf16x2", Format::kBf16, {ptx::Type::kBfloatPair, 32}, true},
    {"u16x2", Format::kU16, {ptx::Type::kBits, 32}, true},
    {"s16x2", Format::kS16, {ptx::Type::kBits, 32}, true},
    {"e4m3x2", Format::kE4m3, {ptx::Type::kBits, 16}, true},
    {"e5m2x2", Format::kE5m2, {ptx::Type::kBits, 16}, true},
};

const Form::DataType* find_data_type(std::string_view name) {
  for (const Form::DataType& type : kDataTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

}  // namespace

Form::Form(const ptx::Instruction& instruction) : opcode(instruction.opcode) {
  for (const std::string_view modifier : instruction.modifiers) {
    if (const DataType* type = find_data_type(modifier)) {
      types.push_back(*type);
    } else {
      modifiers_.push_back(modifier);
    }
  }
  if (!types.empty()) {
    const DataType& source_type = types[types.size() > 1 ? 1 : 0];
    options.format = types[0].format;
    options.source_format = source_type.format;
    is_pair = types[0].is_pair;
    is_source_pair = source_type.is_pair;
  }

  auto rounding = take_one_of({"rni", "rmi", "rpi", "rzi"});
  options.rounds_to_integer = rounding.has_value();
  if (!rounding) rounding = take_one_of({"rn", "rm", "rp", "rz", "rna"});
  options.rounding = static_cast<Rounding>(rounding.value_or(0));
  options.flushes_subnormals = take("ftz");
  options.saturates = take("sat");
  options.saturates_to_finite = take("satfinite");
  options.clamps_negative = take("relu");
  options.propagates_nan = take("NaN");
  options.combines_signs = take("xorsign") && take("abs");

  std::vector<ptx::Operand>* flattened = &destinations;
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind == ptx::Operand::kVector || operand.kind == ptx::Operand::kPair) {
      for (const ptx::Operand& element : operand.elements) flattened->push_back(element);
    } else {
      flattened->push_back(operand);
    }
    flattened = &sources;
  }
}

bool Form::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<std::uint8_t> Form::take_one_of(std::initializer_list<std::string_view> modifiers) {
  std::uint8_t index = 0;
  for (const std::string_view modifier : modifiers) {
    if (take(modifier)) return index;
    ++index;
  }
  return std::nullopt;
}

void Form::add_literal_source(std::uint64_t value) {
  sources.push_back({.kind = ptx::Operand::kInteger, .value = value});
}

void Form::add_sink() { destinations.push_back({.kind = ptx::Operand::kSink}); }

ptx::Type Form::get_type(char letter) const {
  const ptx::Type first = types[0].register_type;
  switch (letter) {
    case 'd':
      return first;
    case 's':
      return types[types.size() > 1 ? 1 : 0].register_type;
    case 'w':
      return {first.kind, static_cast<std::uint8_t>(2 * first.bits)};
    case 'p':
      return {ptx::Type::kPredicate, 1};
    case 'f':
      return {ptx::Type::kFloat, 32};
    case 'b':
      return {ptx::Type::kBits, 8};
    case 'h':
      return {ptx::Type::kBits, 16};
    default:
      return {ptx::Type::kBits, 32};
  }
}

std::optional<Semantics> Form::make_semantics(const Selection& selection) const {
  if (selection.handler == nullptr || !modifiers_.empty() ||
      destinations.size() != selection.destination_types.size() || sources.size() != selection.source_types.size()) {
    return std::nullopt;
  }
  Semantics semantics{
      .handler = selection.handler, .options = std::bit_cast<std::uint32_t>(options), .dataflow = selection.dataflow};
  const std::size_t destination_count = destinations.size();
  for (std::size_t i = 0; i < destination_count + sources.size(); ++i) {
    const bool is_destination = i < destination_count;
    const ptx::Operand& operand = is_destination ? destinations[i] : sources[i - destination_count];
    const char letter = is_destination ? selection.destination_types[i] : selection.source_types[i - destination_count];
    const bool is_literal = operand.kind == ptx::Operand::kInteger || operand.kind == ptx::Operand::kFloat32 ||
                            operand.kind == ptx::Operand::kFloat64;
    if (operand.kind != ptx::Operand::kName && (is_destination ? operand.kind != ptx::Operand::kSink : !is_literal)) {
      return std::nullopt;
    }
    // A handler that expects a value would access 32 values in a predicate, which has one LaneMask.
    const ptx::Type type = get_type(letter);
    if (type.kind == ptx::Type::kPredicate && letter != 'p') return std::nullopt;
    (is_destination ? semantics.destinations : semantics.sources).push_back({operand, type});
  }
  return semantics;
}

}  // namespace emulator::arithmetic
