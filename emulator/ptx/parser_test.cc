#include "emulator/ptx/parser.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <random>
#include <string>

#include "emulator/ptx/test_data.h"

namespace emulator::ptx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string& get_sample_text() {
  static const std::string text = read_test_data("testdata/sample.ptx");
  return text;
}

template <typename T>
T find_by_name(const std::vector<T>& items, std::string_view name) {
  return items.at(static_cast<std::size_t>(std::ranges::find(items, name, &T::name) - items.begin()));
}

template <typename T>
std::vector<T> get_initial_elements(const Module& module, std::string_view name) {
  const Variable variable = find_by_name(module.variables, name);
  std::vector<T> elements(variable.bytes / sizeof(T));
  for (const InitialValue& value : variable.initial_values) {
    std::memcpy(reinterpret_cast<char*>(elements.data()) + value.offset, &value.value, value.bytes);
  }
  return elements;
}

void parse_all_bodies(std::string_view text) {
  for (const Function& function : parse_module(text).functions) {
    if (function.body_text) parse_body(*function.body_text);
  }
}

std::uint64_t evaluate_expression(const std::string& expression) {
  return parse_body("{ mov.b64 a, " + expression + "; }").instructions.at(0).operands.at(1).value;
}

TEST(PtxParser, ReadsVariables) {
  const Module module = parse_module(get_sample_text());
  EXPECT_THAT(get_initial_elements<short>(module, "table"), ElementsAre(1, -2, 0, 0, 0, 0x7fff));
  EXPECT_THAT(get_initial_elements<float>(module, "floats"), ElementsAre(1, -2.5, 10));
  EXPECT_THAT(get_initial_elements<float>(module, "scale"), ElementsAre(2));
  EXPECT_THAT(get_initial_elements<double>(module, "pairs"), ElementsAre(0.5, 1.5, 0, 2));
  EXPECT_THAT(get_initial_elements<std::uint16_t>(parse_module(".global .f16 h[] = {1.5, -2.0};"), "h"),
              ElementsAre(0x3E00, 0xC000));
  EXPECT_EQ(find_by_name(module.variables, "pairs").alignment, 16);
  EXPECT_TRUE(find_by_name(module.variables, "table").is_visible);

  const Variable pointer = find_by_name(module.variables, "pointer");
  EXPECT_TRUE(pointer.is_managed);
  EXPECT_THAT(pointer.initial_values, ElementsAre(testing::FieldsAre(0, 8, 4, "table", 0, true)));
  EXPECT_THAT(find_by_name(module.variables, "packed").initial_values.at(2),
              testing::FieldsAre(2, 1, 2, "table", 8, true));

  const Variable dynamic = find_by_name(module.variables, "dynamic");
  EXPECT_TRUE(dynamic.is_extern && dynamic.space == StateSpace::kShared && dynamic.bytes == 0);
}

TEST(PtxParser, ReadsFunctionsAndFiles) {
  const Module module = parse_module(get_sample_text());
  EXPECT_EQ(module.target, 80);
  EXPECT_EQ(module.files.at(1), "/home/café/a\\b.cu");
  EXPECT_EQ(module.functions.size(), 6);
  EXPECT_FALSE(find_by_name(module.functions, "vprintf").body_text);
  EXPECT_TRUE(find_by_name(module.functions, "increment").body_text);
  EXPECT_EQ(find_by_name(module.functions, "report_alias").body_text, "{ ret; }");

  const Function kernel = find_by_name(module.functions, "kernel");
  EXPECT_TRUE(kernel.is_kernel);
  EXPECT_EQ(kernel.max_threads, (Extents{64, 2, 1}));
  EXPECT_EQ(kernel.parameters.at(0).alignment, 8);
  EXPECT_EQ(kernel.parameters.at(1).alignment, 16);
  EXPECT_EQ(kernel.parameters.at(1).bytes, 32);
}

TEST(PtxParser, ReadsInstructionsAndScopes) {
  const Body body =
      parse_body(find_by_name(parse_module(get_sample_text()).functions, "kernel").body_text.value_or(""));
  const auto find_instruction = [&](std::string_view prefix) {
    const auto found =
        std::ranges::find_if(body.instructions, [&](const auto& i) { return i.text.starts_with(prefix); });
    return body.instructions.at(static_cast<std::size_t>(found - body.instructions.begin()));
  };
  EXPECT_EQ(find_by_name(body.scopes.at(0).variables, "%r").register_count, 8);
  EXPECT_EQ(find_by_name(body.scopes.at(0).variables, "texel").vector_length, 4);
  EXPECT_EQ(body.instructions.at(body.scopes.at(0).labels.at("first")).opcode, "mul");
  EXPECT_THAT(body.scopes.at(0).branch_targets.at("targets"), ElementsAre("first", "second"));
  EXPECT_THAT(find_instruction("st.global").modifiers, ElementsAre("global", "L1::no_allocate", "u32"));
  EXPECT_EQ(find_instruction("mov.u32").operands.at(1).name, "%tid.x");
  EXPECT_EQ(find_instruction("st.local").operands.at(0).value, -4ULL);
  EXPECT_EQ(find_instruction("ld.const").operands.at(1).elements.at(0).value, 2);
  EXPECT_TRUE(find_instruction("setp").operands.at(3).is_negated);

  const Instruction fetch = find_instruction("tex");
  EXPECT_THAT(fetch.list_types(), ElementsAre(Type{Type::kUnsigned, 32}, Type{Type::kSigned, 32}));
  EXPECT_EQ(fetch.operands.at(0).kind, Operand::kPair);
  EXPECT_EQ(fetch.operands.at(0).elements.at(0).elements.size(), 4);
  EXPECT_EQ(fetch.operands.at(1).elements.at(0).elements.at(1).name, "%r1");

  const Instruction call = find_instruction("call");
  EXPECT_TRUE(call.guard.value_or(Operand()).is_negated);
  EXPECT_EQ(call.operands.at(2).kind, Operand::kList);
  EXPECT_EQ(body.scopes.at(call.scope).variables.size(), 2);
}

TEST(PtxParser, ResolvesInlinedAtToTheLatestMatchingLocation) {
  const Body body = parse_body(R"({
    .loc 1 10 1
    .loc 2 20 1, function_name f, inlined_at 1 10 1
    .loc 3 30 1, function_name g, inlined_at 2 20 1
    ret;
    .loc 1 11 1
    .loc 2 20 1, function_name f, inlined_at 1 11 1
    .loc 3 30 1, function_name g + 4, inlined_at 2 20 1
    ret;
  })");
  const auto list_lines = [&](std::size_t instruction) {
    std::vector<unsigned> lines;
    for (auto index = body.instructions.at(instruction).location; index; index = body.locations.at(*index).inlined_at) {
      lines.push_back(body.locations.at(*index).line);
    }
    return lines;
  };
  EXPECT_THAT(list_lines(0), ElementsAre(30, 20, 10));
  EXPECT_THAT(list_lines(1), ElementsAre(30, 20, 11));
}

TEST(PtxParser, EvaluatesConstantExpressions) {
  EXPECT_EQ(evaluate_expression("0x1E+010 + 0b11 + 4U"), 45);
  EXPECT_EQ(evaluate_expression("(1 << 4) - 2 * 3 | 32"), 42);
  EXPECT_EQ(evaluate_expression("-8 >> 1"), -4ULL);
  EXPECT_EQ(evaluate_expression("(.u64)-8 >> 60"), 15);
  EXPECT_EQ(evaluate_expression("-1 < 0 ? WARP_SZ / -2 : 0"), -16ULL);
  EXPECT_EQ(evaluate_expression("-1 < 0U || !7 % 2"), 0);
  EXPECT_EQ(evaluate_expression("-0f7FA00001"), 0xFFA00001);
  EXPECT_EQ(evaluate_expression("1.5e-1 * 2.0"), std::bit_cast<std::uint64_t>(0.3));
  EXPECT_EQ(evaluate_expression("symbol - 4 + 12"), 8);
}

TEST(PtxParser, RejectsInvalidInputAndNamesTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"\n\n.bogus", "line 3, at '.bogus'"},
      {".entry k() { ret;", "unterminated block"},
      {".entry k() { mov.b32 a, 1 / 0; }", "division by zero"},
      {".entry k() { mov.b32 a, 09; }", "invalid numeric literal"},
      {".entry k() { a: a: }", "duplicate label a"},
      {".entry k() {} .entry k() {}", "duplicate definition of function k"},
      {".global .u8 a[2] = {1, 2, 3};", "more elements than the array"},
      {".global .u64 a[1 << 32][1 << 32];", "exceeds 1 TiB"},
      {".global .u8 a = " + std::string(100'000, '('), "nesting exceeds"},
      {".entry k()" + std::string(100'000, '{') + std::string(100'000, '}'), "nesting exceeds"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT([&] { parse_all_bodies(text); }, ThrowsMessage<SyntaxError>(HasSubstr(message)));
  }
}

TEST(PtxParser, ThrowsOnlySyntaxErrorForMutatedInput) {
  constexpr int kIterationCount = 4000;
  constexpr std::string_view kSyntaxCharacters = "{}[]()<>,;:.|!-+*/%\"\\@_09xfe \n";
  std::mt19937 random(1);
  int rejected_count = 0;
  for (int iteration = 0; iteration < kIterationCount; ++iteration) {
    std::string text = get_sample_text();
    for (auto mutations_left = 1 + random() % 3; mutations_left > 0 && !text.empty(); --mutations_left) {
      const std::size_t offset = random() % text.size();
      switch (random() % 5) {
        case 0:
          text[offset] = static_cast<char>(random());
          break;
        case 1:
          text[offset] = kSyntaxCharacters[random() % kSyntaxCharacters.size()];
          break;
        case 2:
          text.erase(offset, random() % 12);
          break;
        case 3:
          text.insert(offset, text.substr(random() % text.size()), 0, 24);
          break;
        default:
          text.resize(offset);
      }
    }
    const std::vector<char> unterminated(text.begin(), text.end());  // Exposes an overread to AddressSanitizer.
    try {
      parse_all_bodies({unterminated.data(), unterminated.size()});
    } catch (const SyntaxError&) {
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, kIterationCount / 2);
  EXPECT_LT(rejected_count, kIterationCount);
}

}  // namespace
}  // namespace emulator::ptx
