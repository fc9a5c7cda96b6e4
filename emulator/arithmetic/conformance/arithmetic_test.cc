#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <string>

#include "emulator/arithmetic/conformance/emulated_form.h"
#include "emulator/arithmetic/conformance/forms.h"
#include "emulator/arithmetic/conformance/samples.h"
#include "emulator/arithmetic/half.h"

namespace emulator::conformance {
namespace {

// Maps the text of each form to the summary of its results.
std::map<std::string, std::string> read_recorded_results() {
  std::map<std::string, std::string> summaries;
  std::ifstream file("emulator/arithmetic/conformance/recorded_results.txt");
  for (std::string line; std::getline(file, line);) {
    const std::size_t separator = line.find("; ");
    if (!line.starts_with('#')) summaries[line.substr(0, separator)] = line.substr(separator + 2);
  }
  return summaries;
}

// Calls `check` with each form, its emulation and its samples.
template <class Check>
void check_each_form(Check check) {
  for (const InstructionForm& form : list_forms()) {
    SCOPED_TRACE(form.text);
    EXPECT_NO_THROW({
      EmulatedForm emulated(form);
      check(form, emulated, make_samples(form));
    });
  }
}

double decode_result(std::uint64_t bits, std::string_view type) {
  if (type == "f64") return std::bit_cast<double>(bits);
  if (type == "f32") return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return decode_float(bits, type.starts_with("bf16") ? kBfloatLayout : kHalfLayout);
}

// NaNs, infinities and the sign of a zero must match exactly.
bool is_within_tolerance(const InstructionForm& form, std::uint64_t actual_bits, std::uint64_t expected_bits) {
  const std::string& type = form.destinations[0].type;
  const double actual = decode_result(actual_bits, type);
  const double expected = decode_result(expected_bits, type);
  if (!std::isfinite(expected) || (expected == 0 && actual == 0)) return actual_bits == expected_bits;
  return std::fabs(actual - expected) <= form.tolerance.absolute + form.tolerance.relative * std::fabs(expected);
}

void expect_approximate_results(const InstructionForm& form, const Samples& results, const std::string& summary) {
  std::istringstream recorded(summary);
  for (std::size_t i = 0; i < kApproximateSampleCount; ++i) {
    std::uint64_t expected = 0;
    ASSERT_TRUE(recorded >> std::hex >> expected);
    const std::uint64_t actual = results[i];
    const bool matches = form.destinations[0].type.ends_with("x2")
                             ? is_within_tolerance(form, actual & 0xffff, expected & 0xffff) &&
                                   is_within_tolerance(form, actual >> 16, expected >> 16)
                             : is_within_tolerance(form, actual, expected);
    ASSERT_TRUE(matches) << "sample " << i << std::hex << ": actual " << actual << ", expected " << expected;
  }
}

TEST(Arithmetic, MatchesTheResultsRecordedOnAGpu) {
  const auto recorded = read_recorded_results();
  EXPECT_EQ(recorded.size(), list_forms().size());
  check_each_form([&](const InstructionForm& form, EmulatedForm& emulated, const Samples& sources) {
    ASSERT_TRUE(recorded.contains(form.text));
    const Samples results = emulated.execute_samples(sources);
    if (form.is_exact()) {
      EXPECT_EQ(summarize_results(form, sources, results), recorded.at(form.text));
    } else {
      expect_approximate_results(form, results, recorded.at(form.text));
    }
  });
}

// Executes a random warp of `sources` twice: with all lanes, and in three disjoint masks with `alias`.
void expect_mask_independence(const InstructionForm& form, EmulatedForm& emulated, const Samples& sources,
                              std::optional<Alias> alias, std::mt19937& random_engine) {
  const std::size_t first_sample = random_engine() % (kSampleCount / kLanes) * kLanes;
  Samples expected(form.destinations.size() * kSampleCount);
  Samples actual = expected;
  emulated.execute_warp(sources, first_sample, kAllLanes, std::nullopt, expected);
  const LaneMask one_lane = 1U << random_engine() % kLanes;
  const auto some_lanes = static_cast<LaneMask>(random_engine());
  for (const LaneMask lanes : {one_lane, some_lanes & ~one_lane, ~some_lanes & ~one_lane}) {
    if (lanes != 0) emulated.execute_warp(sources, first_sample, lanes, alias, actual);
  }
  EXPECT_TRUE(normalize_nans(form, sources, actual) == normalize_nans(form, sources, expected))
      << "first_sample " << first_sample;
}

TEST(Arithmetic, NeitherReadsNorWritesInactiveLanes) {
  std::mt19937 random_engine(static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed)));
  check_each_form([&](const InstructionForm& form, EmulatedForm& emulated, const Samples& sources) {
    expect_mask_independence(form, emulated, sources, std::nullopt, random_engine);
  });
}

TEST(Arithmetic, AllowsADestinationToAliasASource) {
  std::mt19937 random_engine(static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed)));
  const auto get_layout_bits = [](const Register& operand) {
    const unsigned bit_count = count_type_bits(operand.type);
    return bit_count == 8 || bit_count == 16 ? 32 : bit_count;
  };
  check_each_form([&](const InstructionForm& form, EmulatedForm& emulated, const Samples& sources) {
    for (std::size_t destination = 0; destination < form.destinations.size(); ++destination) {
      for (std::size_t source = 0; source < form.sources.size(); ++source) {
        if (get_layout_bits(form.destinations[destination]) != get_layout_bits(form.sources[source])) continue;
        expect_mask_independence(form, emulated, sources, Alias{destination, source}, random_engine);
      }
    }
  });
}

TEST(Arithmetic, RejectsOtherInstructionsAndMalformedOnes) {
  for (const char* text : {"ret",
                           "ld.global.u32 %0, [%1]",
                           "cvta.to.global.u64 %0, %1",
                           "vote.sync.any.pred %0, %1, -1",
                           "add %0, %1, %2",
                           "add.s32 %0, %1",
                           "add.s32 %0, %1, %2, %3",
                           "add.s32 1, %1, %2",
                           "add.s32 %0, [%1], %2",
                           "add.s32 %0, _, %2",
                           "add.f32x2 %0, %1, %2",
                           "add.pred %0, %1, %2",
                           "mul.s32 %0, %1, %2",
                           "mul.wide.s64 %0, %1, %2",
                           "fma.rn.oob.f16 %0, %1, %2, %3",
                           "cvt.rs.f16x2.f32 %0, %1, %2, %3",
                           "cvt.u32 %0, %1",
                           "setp.s32 %0, %1, %2",
                           "setp.gt.s32 %0",
                           "selp.pred %0, %1, %2, %3",
                           "mov.b32 %0, {%1, %2, %3}",
                           "vadd.s32 %0, %1, %2"}) {
    std::string body_text;
    EXPECT_FALSE(select_from_text(text, body_text).has_value()) << text;
  }
}

TEST(Arithmetic, RejectsVideoFormsInWhichTheGpuContradictsTheManual) {
  for (const char* text : {"vadd.u32.u32.u32.sat %0, %1, %2", "vadd.s32.s32.s32 %0.h1, %1, %2, %3",
                           "vshl.s32.s32.u32.sat.clamp %0, %1, %2", "vmad.u32.u32.u32.shr7 %0, %1, %2, %3",
                           "vmad.s32.u32.s32.sat %0, %1, %2, %3", "vset.s32.u32.lt.max %0, %1, %2, %3"}) {
    std::string body_text;
    EXPECT_FALSE(select_from_text(text, body_text).has_value()) << text;
  }
}

TEST(Arithmetic, ClassifiesTheDataflow) {
  using enum Dataflow;
  const std::pair<const char*, Dataflow> cases[] = {{"mov.u32 %0, %1", kCopy},
                                                    {"mov.pred %0, %1", kCopy},
                                                    {"cvt.u64.u32 %0, %1", kCopy},
                                                    {"cvt.u32.u64 %0, %1", kBitwise},
                                                    {"mov.b64 %0, {%1, %2}", kBitwise},
                                                    {"mov.b64 {%0, %1}, %2", kBitwise},
                                                    {"and.b32 %0, %1, 255", kBitwise},
                                                    {"shr.u32 %0, %1, 8", kBitwise},
                                                    {"prmt.b32 %0, %1, %2, 16", kBitwise},
                                                    {"and.pred %0, %1, %2", kAnd},
                                                    {"or.pred %0, %1, %2", kOr},
                                                    {"selp.f32 %0, %1, %2, %3", kSelect},
                                                    {"add.f32 %0, %1, %2", kArithmetic},
                                                    {"cvt.rn.f32.s32 %0, %1", kArithmetic}};
  for (const auto& [text, dataflow] : cases) {
    std::string body_text;
    EXPECT_EQ(select_from_text(text, body_text).value().dataflow, dataflow) << text;
  }
}

TEST(Half, EncodesEveryDecodedValue) {
  for (unsigned value = 0; value <= 0xffff; ++value) {
    const auto bits = static_cast<std::uint16_t>(value);
    ASSERT_EQ(encode_half(decode_half(bits)), (bits & 0x7fff) > 0x7c00 ? 0x7fff : bits);
    ASSERT_EQ(encode_bfloat(decode_bfloat(bits)), (bits & 0x7fff) > 0x7f80 ? 0x7fff : bits);
  }
}

TEST(Half, RoundsTiesToEven) {
  EXPECT_EQ(encode_half(1 + 0x1p-11), 0x3c00);
  EXPECT_EQ(encode_half(1 + 0x3p-11), 0x3c02);
  EXPECT_EQ(encode_half(0x1p-25), 0);
  EXPECT_EQ(encode_half(65520), 0x7c00);
  EXPECT_EQ(encode_bfloat(1 + 0x1p-8 + 0x1p-40), 0x3f81);
}

}  // namespace
}  // namespace emulator::conformance
