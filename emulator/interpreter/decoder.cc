#include "emulator/interpreter/decoder.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "emulator/interpreter/builtins.h"
#include "emulator/interpreter/calls.h"
#include "emulator/interpreter/program_builder.h"
#include "emulator/interpreter/symbol_table.h"
#include "emulator/ptx/parser.h"

namespace emulator {
namespace {

// Thrown for an operand that the decoder cannot translate.
struct UnsupportedOperand {};

struct ResolvedLocation {
  Site site = 0;
  bool is_library_code = false;
};

bool is_template_library(std::string_view file) {
  constexpr std::array<std::string_view, 5> kMarkers{"/cccl/", "/cub/", "/thrust/", "/cuda/std/",
                                                     "/cooperative_groups"};
  return std::ranges::any_of(kMarkers, [&](std::string_view marker) { return file.contains(marker); });
}

// A location is library code if a template library called it without passing through the user's code.
std::vector<ResolvedLocation> resolve_locations(const ptx::Module& module, const ptx::Body& body) {
  std::vector<ResolvedLocation> resolved;
  for (const ptx::Location& location : body.locations) {
    const ResolvedLocation caller = location.inlined_at ? resolved.at(*location.inlined_at) : ResolvedLocation{};
    const auto entry = module.files.find(location.file);
    const std::string file = entry == module.files.end() ? "" : entry->second;
    resolved.push_back({make_device_site({file, location.line}, caller.site),
                        is_library_file(file) && (caller.is_library_code || is_template_library(file))});
  }
  return resolved;
}

// Returns whether `operand` is the register `name` or contains it.
bool contains_register(const ptx::Operand& operand, std::string_view name) {
  return operand.name == name || std::ranges::any_of(operand.elements, [&](const ptx::Operand& element) {
           return contains_register(element, name);
         });
}

// Returns the location of `body.instructions[index]`, or nullopt if it keeps that of the preceding instruction. The
// compiler gives line 0 to an instruction that it hoists or merges. Such a load gets the location of its value's first
// use.
std::optional<std::uint32_t> infer_location(const ptx::Body& body, std::size_t index) {
  constexpr std::size_t kMaxUseDistance = 1000;
  const auto has_line = [&](const ptx::Instruction& other) {
    return other.location && body.locations[*other.location].line != 0;
  };
  const ptx::Instruction& instruction = body.instructions[index];
  if (!instruction.location || has_line(instruction)) return instruction.location;
  if (instruction.opcode == "ld" && !instruction.has_modifier("param") && !instruction.operands.empty()) {
    const ptx::Operand& result = instruction.operands[0];
    const std::string_view name = result.elements.empty() ? result.name : result.elements[0].name;
    for (const ptx::Instruction& user :
         body.instructions | std::views::drop(index + 1) | std::views::take(kMaxUseDistance)) {
      const auto is_result = [&](const ptx::Operand& operand) { return contains_register(operand, name); };
      if (has_line(user) && std::ranges::any_of(user.operands, is_result)) return user.location;
    }
  }
  return body.locations[*instruction.location].inlined_at ? instruction.location : std::nullopt;
}

std::uint64_t convert_literal(const ptx::Operand& literal, ptx::Type type) {
  if (type.kind != ptx::Type::kFloat || type.bits < 32) return literal.value;
  if (literal.kind == (type.bits == 32 ? ptx::Operand::kFloat32 : ptx::Operand::kFloat64)) return literal.value;
  const double number =
      literal.kind == ptx::Operand::kInteger   ? static_cast<double>(static_cast<std::int64_t>(literal.value))
      : literal.kind == ptx::Operand::kFloat32 ? std::bit_cast<float>(static_cast<std::uint32_t>(literal.value))
                                               : std::bit_cast<double>(literal.value);
  return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                         : std::bit_cast<std::uint64_t>(number);
}

// Translates the instructions of one function to statements.
class FunctionDecoder {
 public:
  FunctionDecoder(Program& program, FunctionDefinition function, const ptx::Body& body, Routine& routine)
      : program_(program),
        function_(function),
        body_(body),
        symbols_(program, function, body, code_, routine),
        locations_(resolve_locations(function.module->syntax(), body)) {
    // Without line information, only the name tells whether the function is CCCL's.
    const std::string_view name = function.syntax->name;
    routine.is_library_code = location_.is_library_code =
        locations_.empty() ? name.starts_with("_ZN3cub") || name.starts_with("_ZN6thrust")
                           : locations_.front().is_library_code;
  }

  FunctionCode decode() && {
    std::vector<std::size_t> first_statements;
    const ptx::Instruction final_return{.text = "ret", .opcode = "ret"};
    for (std::size_t index = 0; index <= body_.instructions.size(); ++index) {
      first_statements.push_back(code_.statements.size());
      if (const auto location = index < body_.instructions.size() ? infer_location(body_, index) : std::nullopt) {
        location_ = locations_[*location];
      }
      decode_instruction(index < body_.instructions.size() ? body_.instructions[index] : final_return);
    }
    for (Statement& statement : code_.statements) {
      if (statement.is_branch()) statement.target = first_statements[statement.target];
    }
    return std::move(code_);
  }

 private:
  void decode_instruction(const ptx::Instruction& instruction) {
    instruction_ = &instruction;
    guard_.reset();
    try {
      if (instruction.guard) guard_ = Value{true, require_symbol(instruction.guard->name, Symbol::kRegister).value};
      if (instruction.opcode == "bra" && instruction.operands.size() == 1)
        return add_branch(instruction.operands[0].name);
      if (instruction.opcode == "brx" && instruction.operands.size() == 2 && !guard_) return add_indexed_branch();
      if (instruction.opcode == "call") return add_call();
      add_semantics(select_semantics(instruction, [&](std::string_view name) {
        return symbols_.find_symbol(name, instruction.scope).value_or(Symbol{}).info;
      }));
    } catch (const UnsupportedOperand&) {
      add_statement(make_unsupported_semantics(), {});
    }
  }

  Symbol require_symbol(std::string_view name, std::optional<Symbol::Kind> kind = std::nullopt) {
    const std::optional<Symbol> symbol = symbols_.find_symbol(name, instruction_->scope);
    if (!symbol || symbol->kind != kind.value_or(symbol->kind) || symbol->info.type.bits > 64)
      throw UnsupportedOperand{};
    return *symbol;
  }

  Value add_register(ptx::Type type) {
    code_.register_types.push_back(type);
    return {true, code_.register_types.size() - 1};
  }

  Value get_literal(std::uint64_t bits, ptx::Type type) { return {false, add_literal(program_, bits, type)}; }

  Statement& add_statement(const Semantics& semantics, std::vector<Value> operands, bool is_guarded = true) {
    Statement statement{.instruction = {.handler = semantics.handler,
                                        .options = semantics.options,
                                        .offset = semantics.offset,
                                        .is_guard_negated = instruction_->guard && instruction_->guard->is_negated,
                                        .control = semantics.control},
                        .info = {instruction_->text,
                                 location_.site,
                                 location_.is_library_code,
                                 semantics.dataflow,
                                 semantics.role,
                                 semantics.order,
                                 {},
                                 semantics.destinations.size()},
                        .operands = std::move(operands),
                        .guard = is_guarded ? guard_ : std::nullopt,
                        .is_launch_invariant = semantics.is_launch_invariant};
    if (semantics.can_be_specialized) statement.info.general_handler = semantics.handler;
    for (const auto* operand_list : {&semantics.destinations, &semantics.sources}) {
      for (const TypedOperand& operand : *operand_list) statement.info.operand_types.push_back(operand.type);
    }
    return code_.statements.emplace_back(std::move(statement));
  }

  static Semantics select_template(std::string_view text, std::size_t source_count) {
    return make_arithmetic_semantics(text, std::vector(1 + source_count, make_name("%temporary")));
  }

  // Adds an unguarded statement with `semantics` and `sources`, and returns the new register that holds its result.
  Value compute(const Semantics& semantics, std::vector<Value> sources) {
    if (semantics.destinations.size() != 1 || semantics.sources.size() != sources.size()) throw UnsupportedOperand{};
    const Value result = add_register(semantics.destinations.front().type);
    sources.insert(sources.begin(), result);
    add_statement(semantics, std::move(sources), false);
    return result;
  }

  Value read_symbol(const ptx::Operand& operand) {
    if (const auto semantics =
            operand.name.starts_with('%') ? select_special_register(operand.name, {}) : std::nullopt) {
      return compute(*semantics, {});
    }
    const Symbol symbol = require_symbol(operand.name);
    if (symbol.kind == Symbol::kRegister) return {true, symbol.value};
    return compute({.handler = symbol.kind == Symbol::kStack ? read_stack_address : read_argument_address,
                    .destinations = {{{}, kDoubleWordType}},
                    .dataflow = Dataflow::kCustom,
                    .offset = static_cast<std::int32_t>(symbol.value)},
                   {});
  }

  Value read_source(const TypedOperand& source) {
    const auto& [operand, type] = source;
    if (operand.kind == ptx::Operand::kInteger || operand.kind == ptx::Operand::kFloat32 ||
        operand.kind == ptx::Operand::kFloat64) {
      return get_literal(convert_literal(operand, type), type);
    }
    if (operand.kind != ptx::Operand::kName) throw UnsupportedOperand{};
    if (const auto symbol = symbols_.find_symbol(operand.name, instruction_->scope);
        symbol &&
        (symbol->kind == Symbol::kAddress || (symbol->kind == Symbol::kStack && function_.syntax->is_kernel))) {
      return get_literal(symbol->value + operand.value, type);
    }
    Value value = read_symbol(operand);
    const ptx::Type register_type = code_.register_types[value.id];
    if ((register_type == kPredicateType) != (type == kPredicateType)) throw UnsupportedOperand{};
    if (get_register_bytes(register_type) != get_register_bytes(type)) {
      value = compute(select_template(type.bits > 32 ? "cvt.u64.u32" : "cvt.u32.u64", 1), {value});
    }
    if (operand.value != 0) {
      value = compute(select_template(type.bits > 32 ? "add.s64" : "add.s32", 2),
                      {value, get_literal(operand.value, type)});
    }
    return operand.is_negated ? compute(select_template("not.pred", 1), {value}) : value;
  }

  void add_semantics(const Semantics& semantics) {
    std::vector<Value> operands;
    std::vector<std::pair<std::size_t, Value>> widened_results;  // An operand's index, and its 64-bit register.
    for (const auto& [operand, type] : semantics.destinations) {
      if (operand.kind == ptx::Operand::kSink) {
        operands.push_back(add_register(type));
        continue;
      }
      const Symbol symbol = require_symbol(operand.name, Symbol::kRegister);
      operands.push_back({true, symbol.value});
      if (get_register_bytes(symbol.info.type) == get_register_bytes(type)) continue;
      if (symbol.info.type.bits != 64 || type == kPredicateType) throw UnsupportedOperand{};
      widened_results.emplace_back(operands.size() - 1, std::exchange(operands.back(), add_register(type)));
    }
    for (const TypedOperand& source : semantics.sources) operands.push_back(read_source(source));
    add_statement(semantics, operands);
    for (const auto& [index, result] : widened_results) {
      const bool is_signed = semantics.destinations[index].type.kind == ptx::Type::kSigned;
      add_statement(select_template(is_signed ? "cvt.s64.s32" : "cvt.u64.u32", 1), {result, operands[index]});
    }
  }

  // Until the function is complete, the branch's `target` is the index of a PTX instruction.
  void add_branch(std::string_view label) {
    const std::optional<std::uint32_t> target = symbols_.find_label(label, instruction_->scope);
    if (!target) throw UnsupportedOperand{};
    add_statement({.dataflow = Dataflow::kCustom, .control = Control::kBranch}, {}).target = *target;
  }

  void add_indexed_branch() {
    const Value index = read_source({instruction_->operands[0], kWordType});
    std::uint64_t position = 0;
    for (const std::string_view label :
         symbols_.find_branch_targets(instruction_->operands[1].name, instruction_->scope)) {
      guard_ = compute(select_template("setp.eq.u32", 2), {index, get_literal(position++, kWordType)});
      add_branch(label);
    }
  }

  // The operands of a call are an optional list of results, the callee, and an optional list of arguments.
  void add_call() {
    const auto& operands = instruction_->operands;
    const auto callee = std::ranges::find(operands, ptx::Operand::kName, &ptx::Operand::kind);
    if (callee == operands.end()) throw UnsupportedOperand{};
    Call call;
    for (const ptx::Operand& list : operands) {
      for (const ptx::Operand& argument : list.elements) {
        call.argument_offsets.push_back(
            static_cast<std::uint32_t>(require_symbol(argument.name, Symbol::kStack).value));
      }
    }
    Semantics semantics{.dataflow = Dataflow::kCustom, .control = Control::kPaths, .role = Role::kCall};
    if (const FunctionDefinition function = function_.module->find_function_definition(callee->name);
        function.module != nullptr) {
      semantics.handler = execute_direct_call;
      call.callee = &add_routine(program_, function);
    } else if (symbols_.find_symbol(callee->name, instruction_->scope)) {
      semantics.handler = execute_indirect_call;
      semantics.sources = {{*callee, kDoubleWordType}};
      program_.has_indirect_calls = true;
    } else {
      semantics.handler = find_builtin(callee->name, call.argument_offsets.size());
      if (semantics.handler == nullptr) semantics.handler = make_unsupported_semantics().handler;
      program_.has_host_effects |= callee->name != "__assertfail";
    }
    add_semantics(semantics);
    code_.statements.back().info.text = callee->name;
    code_.statements.back().info.call = std::move(call);
  }

  Program& program_;
  FunctionDefinition function_;
  const ptx::Body& body_;
  FunctionCode code_;
  SymbolTable symbols_;
  std::vector<ResolvedLocation> locations_;
  const ptx::Instruction* instruction_ = nullptr;
  ResolvedLocation location_;
  std::optional<Value> guard_;
};

}  // namespace

void decode_routine(Program& program, FunctionDefinition function, Routine& routine) {
  const ptx::Body body = ptx::parse_body(*function.syntax->body_text);
  FunctionCode code = FunctionDecoder(program, function, body, routine).decode();
  hoist_launch_invariants(code, program);
  order_basic_blocks(code);
  analyze_result_uses(code, program);
  specialize_accesses(code, program);
  remove_unused_statements(code);
  const std::vector<Slot> register_slots = allocate_registers(code, routine);
  if (routine.frame_bytes >= kMaxFrameBytes) throw ptx::SyntaxError("a function needs more than 4 MiB of registers");
  for (Statement& statement : code.statements) emit_statement(std::move(statement), register_slots, routine);
}

}  // namespace emulator
