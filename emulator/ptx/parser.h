// Parses PTX. A module can have thousands of functions of which a program runs few, so bodies are parsed on demand.
#pragma once

#include <stdexcept>
#include <string_view>

#include "emulator/ptx/syntax.h"

namespace emulator::ptx {

// The message gives the line number and the offending token.
class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Parses the top level of `text`. Throws SyntaxError.
Module parse_module(std::string_view text);

// Parses a Function::body_text. Any opcode and modifier is accepted. Throws SyntaxError.
Body parse_body(std::string_view text);

}  // namespace emulator::ptx
