// Tests that each mistake of a problem's author gets a message that names it.
#include <cstdlib>
#include <stdexcept>

#include "bench/harness/declaration_fixture.h"

namespace bench::testing::validation {
namespace {

using ::testing::HasSubstr;
using Oracle = void (*)(const int* in, int* out, std::size_t n);

void copy_ints(const int* in, int* out, std::size_t n) { std::copy_n(in, n, out); }

Oracle current_oracle = copy_ints;

Case make_copy_case(const CaseSpec& spec) {
  return make_case(spec, current_oracle, Input<int>{"in", spec.size, between<int>(0, 9)}, Output<int>{"out", spec.size},
                   Value{"n", spec.size});
}

TEST(Validation, NamesEachMistakeOfAnOracle) {
  const std::vector<std::pair<Oracle, std::string>> oracles{
      {[](auto in, auto out, auto n) { std::fill_n(out, n + 1, *in); },
       "local/draft (size 1, uniform input): the oracle accesses out[1], but out is declared with 1 element"},
      {[](auto in, auto out, auto n) { std::fill_n(out, n, in[n]); }, "accesses in[1]"},
      {[](auto in, auto out, auto n) { std::fill_n(out, n, in[-1]); }, "before the start of in"},
      {[](auto in, auto out, auto n) { std::fill_n(out, n, ++*const_cast<int*>(in)); }, "changes its input in[0]"},
      {[](auto in, auto out, auto /*n*/) { *out = *in; }, "(size 2, uniform input): the oracle does not write out[1]"},
      {[](auto /*in*/, auto out, auto /*n*/) { ++*out; }, "reads out[0] before it writes it"},
      {[](auto /*in*/, auto out, auto /*n*/) {
         static int call_count = 0;
         *out = ++call_count;
       },
       "computes different values of out[0]"},
      {[](auto in, auto out, auto n) { *out = (*in + 2) / static_cast<int>(n - 1); }, "divides an integer by zero"},
      {[](auto /*in*/, auto /*out*/, auto /*n*/) { std::abort(); }, "aborts"},
      {[](auto /*in*/, auto out, auto n) { out[n << 45] = 0; }, "crashes"},
      {[](auto /*in*/, auto /*out*/, auto /*n*/) { throw std::runtime_error("odd"); }, "throws an exception: odd"}};
  for (const auto& [oracle, message] : oracles) {
    current_oracle = oracle;
    EXPECT_THAT(find_mistake(declare_problem(make_copy_case)), HasSubstr(message));
  }
  current_oracle = copy_ints;
  EXPECT_EQ(find_mistake(declare_problem(make_copy_case)), "");
}

TEST(Validation, NamesEachMistakeOfADeclaration) {
  const std::vector<std::pair<void (*)(Problem&), std::string>> edits{
      {[](Problem& p) { p.make_case.clear(); }, "set .make_case"},
      {[](Problem& p) { p.default_dtype = "float"; }, R"(default_dtype is "float", but its arrays hold i32)"},
      {[](Problem& p) { p.default_dtype = "f32"; }, "its arrays hold i32"},
      {[](Problem& p) { p.exercise.dtype = "f32"; }, "exercise.dtype"},
      {[](Problem& p) { p.dimensions = {{"n"}, {"n"}}; }, R"(two dimensions are named "n")"},
      {[](Problem& p) { p.dimensions = {{.name = "n", .min = 9, .max = 3}}; }, "allow no extent"},
      {[](Problem& p) { p.dimensions = {{.name = "bins", .typical = 9}}; }, "no dimension is a factor"},
      {[](Problem& p) { p.exercise.shapes = {{1, 2}}; }, "one extent for each"},
      {[](Problem& p) { p.exercise.sizes = {1U << 30}; }, "largest_size"},
      {[](Problem& p) { p.other_inputs = {"sorted", "sorted"}; }, "two inputs"},
      {[](Problem& p) { p.other_inputs = {"sorted"}; }, R"(the input "sorted" equals "uniform")"},
      {[](Problem& p) { p.headers = {"types.h"}; }, R"(the file "types.h" does not exist)"},
      {[](Problem& p) { p.files = {"../data.csv"}; }, "within the problem's directory"},
      {[](Problem& p) { p.files = {"./solution.cu"}; }, "students receive"},
      {[](Problem& p) { p.example = {1, {{"input", {1}}}, {}}; }, R"(unknown name "input")"},
      {[](Problem& p) { p.example = {1, {{"in", {1, 2}}}, {}}; }, "has 2 numbers for in"},
      {[](Problem& p) { p.example = {1, {{"in", {1}}}, {{"out", {2}}}}; }, "the example: out[0] should be 2 but is 1"}};
  for (const auto& [edit, message] : edits) {
    Problem problem = declare_problem(make_copy_case);
    edit(problem);
    EXPECT_THAT(find_mistake(problem), HasSubstr(message));
  }
}

struct Opaque {
  int value;
};

TEST(Validation, NamesEachMistakeOfAnArgument) {
  static constexpr auto kFill = +[](int* /*out*/) {};
  const std::vector<std::pair<MakeCase, std::string>> cases{
      {[](auto& spec) { return make_case(spec, kFill, Output<int>{"out", "row"}); }, "did you mean 'rows'"},
      {[](auto& spec) { return make_case(spec, kFill, Output<int>{"out", spec.size - 2}); }, "negative extent -1"},
      {[](auto& spec) { return make_case(spec, kFill, Output<int>{"out", 7 % (spec.size - 1)}); }, "make_case divides"},
      {[](auto& spec) { return make_case(spec, kFill, Output<int>{"out", 1, {}, "count"}); }, "is counted_by"},
      {[](auto& spec) { return make_case(spec, +[](const int*) {}, Input<int>{"in", 1}); }, "has no Output"},
      {[](auto& spec) { return make_case(spec, +[](Opaque*) {}, Output<Opaque>{"out", 1}); }, "add PRIMLAB_FIELDS("},
      {[](auto& spec) { return make_case(spec, copy_ints, Input<int>{"a", 1}, Output<int>{"a", 1}, Extent{"rows"}); },
       R"(two arguments are named "a")"}};
  for (const auto& [make, message] : cases) {
    EXPECT_THAT(find_mistake(declare_problem(make, {{"rows"}})), HasSubstr(message));
  }
}

}  // namespace
}  // namespace bench::testing::validation
