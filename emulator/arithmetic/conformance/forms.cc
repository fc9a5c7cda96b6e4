#include "emulator/arithmetic/conformance/forms.h"

#include <algorithm>
#include <cctype>

#include "emulator/arithmetic/conformance/form_patterns.h"

namespace emulator::conformance {
namespace {

std::vector<std::string> split_text(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char character : text) {
    if (character == separator) {
      parts.emplace_back();
    } else {
      parts.back() += character;
    }
  }
  return parts;
}

bool is_type_name(const std::string& modifier) {
  const std::size_t first_digit = modifier.find_first_of("0123456789");
  return modifier == "pred" || first_digit == 1 || (first_digit == 2 && modifier[1] == 'f');
}

// Gives the operands of `pattern`, which has no alternatives, their register names.
InstructionForm make_form(const std::string& pattern, Tolerance tolerance) {
  const std::string opcode = pattern.substr(0, pattern.find(' '));
  std::vector<std::string> types = split_text(opcode, '.');
  std::erase_if(types, [](const std::string& modifier) { return !is_type_name(modifier); });

  InstructionForm form{.tolerance = tolerance};
  const bool has_vector_destination = pattern[opcode.size() + 1] == '{';
  const std::size_t destinations_end = pattern.find(has_vector_destination ? '}' : ',');
  for (std::size_t i = 0; i < pattern.size();) {
    if (pattern[i] != '%') {
      form.text += pattern[i++];
      continue;
    }
    std::string type;
    while (std::isalnum(pattern[++i]) != 0) type += pattern[i];
    if (type == "d" || type == "s") type = type == "s" && types.size() > 1 ? types[1] : types[0];
    const std::string name = "%" + std::to_string(form.destinations.size() + form.sources.size());
    form.text += name;
    (i <= destinations_end ? form.destinations : form.sources).push_back({name, type});
  }
  const Register carry{std::string(kCarryName), "pred"};
  if (opcode.find(".cc") != std::string::npos) form.destinations.push_back(carry);
  if (opcode.starts_with("addc") || opcode.starts_with("subc") || opcode.starts_with("madc"))
    form.sources.push_back(carry);
  return form;
}

void expand_pattern(const std::string& pattern, Tolerance tolerance, std::vector<InstructionForm>& forms) {
  const std::size_t open = pattern.find('(');
  if (open == std::string::npos) {
    forms.push_back(make_form(pattern, tolerance));
    return;
  }
  const std::size_t close = pattern.find(')');
  for (const std::string& alternative : split_text(pattern.substr(open + 1, close - open - 1), '/')) {
    expand_pattern(std::string(pattern).replace(open, close - open + 1, alternative), tolerance, forms);
  }
}

}  // namespace

unsigned count_type_bits(std::string_view type) {
  if (type == "pred") return 1;
  if (type.starts_with('e')) return 16;
  if (type.ends_with("x2") || type.ends_with("32")) return 32;
  if (type.ends_with("64")) return 64;
  return type.ends_with("16") ? 16 : 8;
}

std::vector<InstructionForm> list_forms() {
  std::vector<InstructionForm> forms;
  for (const FormPattern& pattern : kFormPatterns) expand_pattern(std::string(pattern.text), pattern.tolerance, forms);
  return forms;
}

}  // namespace emulator::conformance
