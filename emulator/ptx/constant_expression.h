// Evaluates PTX's literals and constant expressions.
#pragma once

#include <cstdint>

#include "emulator/ptx/lexer.h"

namespace emulator::ptx {

struct Constant {
  enum Kind : std::uint8_t { kSigned, kUnsigned, kFloat32, kFloat64 };
  Kind kind = kSigned;
  std::uint64_t bits = 0;

  [[nodiscard]] bool is_integer() const { return kind == kSigned || kind == kUnsigned; }
  [[nodiscard]] double to_double() const;
};

// Returns whether the current token of `lexer` is a name other than the predefined constant WARP_SZ.
inline bool is_at_symbol(const Lexer& lexer) { return lexer.is_at(Token::kName) && !lexer.is_at("WARP_SZ"); }

// Consumes a constant expression from `lexer` and returns its value.
Constant parse_constant(Lexer& lexer);

// Consumes an integer constant expression from `lexer` and returns its value in two's complement.
std::uint64_t parse_integer(Lexer& lexer);

// Consumes the `+ 4` or `- 4` that may follow a symbol, and returns its value, or 0 if there is none.
std::uint64_t parse_addend(Lexer& lexer);

// Consumes one integer literal, which must fit in 32 bits.
std::uint32_t parse_uint32_literal(Lexer& lexer);

}  // namespace emulator::ptx
