// The syntax tree of a PTX module. Every std::string_view refers to the text that was parsed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emulator::ptx {

// A fundamental type, such as .s32. The packed types .f16x2 and .bf16x2 have 32 bits.
struct Type {
  enum Kind : std::uint8_t { kBits, kUnsigned, kSigned, kFloat, kBfloat, kFloatPair, kBfloatPair, kPredicate, kOther };
  Kind kind = kBits;
  std::uint8_t bits = 32;  // 1 for a predicate.

  bool operator==(const Type&) const = default;
  [[nodiscard]] constexpr unsigned bytes() const { return (bits + 7U) / 8; }
};

// Returns the type called `name`, which has no leading dot, or nullopt if `name` is not a type. The kind of .tf32,
// .e4m3x2, .u16x2, .texref and the like is kOther.
std::optional<Type> parse_type(std::string_view name);

enum class StateSpace : std::uint8_t { kGeneric, kRegister, kGlobal, kShared, kLocal, kConstant, kParameter };

struct Operand {
  enum Kind : std::uint8_t {
    kName,     // A register, a special register such as %tid.x, a variable, a function or a label, plus `value`.
    kInteger,  // `value` is the literal, in two's complement.
    kFloat32,  // `value` is the bit pattern of a 0f literal.
    kFloat64,  // `value` is the bit pattern of a 0d or decimal literal.
    kAddress,  // [name+value], or [value] if `name` is empty. In [name, {x, y}], `elements` has the further operands.
    kVector,   // {a, b}, in `elements`.
    kList,     // (a, b), in `elements`.
    kPair,     // a|b, in `elements`.
    kSink,     // _
    kElement,  // name[index]: the array element whose index is `elements[0]`.
  };
  Kind kind = kSink;
  std::string_view name;
  std::uint64_t value = 0;
  bool is_negated = false;  // !name, or -name in vmad
  std::vector<Operand> elements;
};

// An integer, or the address of `symbol` plus an integer, at byte `offset` of a variable's initializer.
struct InitialValue {
  std::size_t offset = 0;
  std::uint8_t bytes = 0;   // 1 to 8. Adjacent array elements may be merged into one little-endian value.
  std::uint64_t value = 0;  // The bit pattern, or the addend of `symbol`.
  std::string_view symbol;
  std::uint8_t symbol_shift = 0;  // For 0xFF00(symbol), which selects one byte of an address, the mask's bit index.
  bool is_generic = false;        // generic(symbol), as opposed to the address within the symbol's state space.
};

struct Variable {
  std::string_view name;
  StateSpace space = StateSpace::kGlobal;
  Type type;
  std::size_t bytes = 0;  // 0 for an array of unspecified size.
  std::size_t alignment = 1;
  std::optional<std::uint32_t> register_count;  // N in `.reg .b32 %r<N>`, which declares %r0 to %r(N-1).
  std::uint8_t vector_length = 1;  // 4 in `.reg .v4 .f32 v`, whose elements are v.x to v.w. `bytes` includes it.
  bool is_extern = false;
  bool is_visible = false;  // .visible, .weak or .common
  bool is_managed = false;
  std::vector<InitialValue> initial_values;  // The bytes that it does not cover are 0.
};

// A .loc directive. `inlined_at` is the index of the calling location in Body::locations.
struct Location {
  unsigned file = 0;
  unsigned line = 0;
  std::optional<std::uint32_t> inlined_at;
};

struct Instruction {
  std::string_view text;                    // The opcode with its modifiers, such as "ld.global.v2.f32".
  std::string_view opcode;                  // "ld"
  std::vector<std::string_view> modifiers;  // {"global", "v2", "f32"}; "shared::cta" is one modifier.
  std::vector<Operand> operands;
  std::optional<Operand> guard;           // @p or @!p
  std::uint32_t scope = 0;                // The index in Body::scopes.
  std::optional<std::uint32_t> location;  // The index in Body::locations.

  [[nodiscard]] bool has_modifier(std::string_view modifier) const;

  // Returns the modifiers that are types, in order.
  [[nodiscard]] std::vector<Type> list_types() const;
};

// A { } block. Its names hide those of the enclosing blocks.
struct Scope {
  std::uint32_t parent = 0;  // Scope 0 is the function's body, and is its own parent.
  std::vector<Variable> variables;
  std::map<std::string_view, std::uint32_t> labels;  // Indices in Body::instructions; the end is a valid index.
  std::map<std::string_view, std::vector<std::string_view>> branch_targets;  // name: .branchtargets a, b;
};

struct Body {
  std::vector<Instruction> instructions;
  std::vector<Scope> scopes;
  std::vector<Location> locations;
};

using Extents = std::array<std::uint32_t, 3>;

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool is_visible = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<Extents> max_threads;         // .maxntid
  std::optional<Extents> required_threads;    // .reqntid
  std::optional<Extents> required_cluster;    // .reqnctapercluster
  std::optional<std::uint32_t> max_cluster;   // .maxclusterrank
  std::optional<std::string_view> body_text;  // With its braces. A declaration has none.
};

struct Module {
  unsigned target = 0;  // 90 for sm_90.
  std::vector<Variable> variables;
  std::vector<Function> functions;        // One for each name: its definition if there is one, including for an .alias.
  std::map<unsigned, std::string> files;  // The .file directives, with escape sequences decoded.
};

}  // namespace emulator::ptx
