// Parses the declarations of variables and parameters.
#pragma once

#include <vector>

#include "emulator/ptx/lexer.h"
#include "emulator/ptx/syntax.h"

namespace emulator::ptx {

struct Linkage {
  bool is_extern = false;
  bool is_visible = false;
};

// Consumes any linking directives, such as .extern.
Linkage parse_linkage(Lexer& lexer);

// Consumes an `.attribute(...)` if there is one, and returns whether it includes .managed.
bool parse_attribute_list(Lexer& lexer);

// Consumes a statement such as `.global .u32 a, b[2] = {1, 2};` and appends its variables to `variables`.
void parse_variables(Lexer& lexer, Linkage linkage, std::vector<Variable>& variables);

// Consumes a parenthesized parameter list if there is one.
std::vector<Variable> parse_parameters(Lexer& lexer);

}  // namespace emulator::ptx
