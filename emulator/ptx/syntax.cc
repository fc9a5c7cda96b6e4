#include "emulator/ptx/syntax.h"

#include <algorithm>
#include <utility>

namespace emulator::ptx {

std::optional<Type> parse_type(std::string_view name) {
  using enum Type::Kind;
  // clang-format off
  static constexpr std::pair<std::string_view, Type> kTypes[] = {
      {"b32", {kBits, 32}}, {"b64", {kBits, 64}}, {"b16", {kBits, 16}}, {"b8", {kBits, 8}}, {"b128", {kBits, 128}},
      {"u32", {kUnsigned, 32}}, {"u64", {kUnsigned, 64}}, {"u16", {kUnsigned, 16}}, {"u8", {kUnsigned, 8}},
      {"s32", {kSigned, 32}}, {"s64", {kSigned, 64}}, {"s16", {kSigned, 16}}, {"s8", {kSigned, 8}},
      {"f32", {kFloat, 32}}, {"f64", {kFloat, 64}}, {"f16", {kFloat, 16}}, {"bf16", {kBfloat, 16}},
      {"f16x2", {kFloatPair, 32}}, {"bf16x2", {kBfloatPair, 32}}, {"pred", {kPredicate, 1}},
      {"tf32", {kOther, 32}}, {"u16x2", {kOther, 32}}, {"s16x2", {kOther, 32}}, {"f32x2", {kOther, 64}},
      {"e4m3", {kOther, 8}}, {"e5m2", {kOther, 8}}, {"e4m3x2", {kOther, 16}}, {"e5m2x2", {kOther, 16}},
      {"u4", {kOther, 4}}, {"s4", {kOther, 4}}, {"u2", {kOther, 2}}, {"s2", {kOther, 2}}, {"b1", {kOther, 1}},
      {"texref", {kOther, 64}}, {"samplerref", {kOther, 64}}, {"surfref", {kOther, 64}},
  };
  // clang-format on
  for (const auto& [type_name, type] : kTypes) {
    if (type_name == name) return type;
  }
  return std::nullopt;
}

bool Instruction::has_modifier(std::string_view modifier) const { return std::ranges::contains(modifiers, modifier); }

std::vector<Type> Instruction::list_types() const {
  std::vector<Type> types;
  for (const std::string_view modifier : modifiers) {
    if (const std::optional<Type> type = parse_type(modifier)) types.push_back(*type);
  }
  return types;
}

}  // namespace emulator::ptx
