// Tests control flow, reconvergence, scheduling and limits on kernels that are written in PTX.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <numeric>
#include <random>

#include "emulator/analysis/test_launch.h"
#include "emulator/core/settings.h"

namespace emulator {
namespace {

// A random control-flow graph, which may be irreducible. Each block updates one of four registers, and branches on a
// bit of the result. A thread ends after kStepCount blocks.
struct RandomGraph {
  static constexpr unsigned kStepCount = 40;

  struct Node {
    unsigned destination, source, factor, bit, taken, not_taken;
  };
  std::vector<Node> nodes;

  explicit RandomGraph(std::mt19937& random) : nodes(2 + random() % 9) {
    const auto draw = [&](std::size_t count) { return static_cast<unsigned>(random() % count); };
    for (Node& node : nodes)
      node = {draw(4), draw(4), 2 * draw(1000) + 1, 1U << draw(8), draw(nodes.size()), draw(nodes.size())};
  }

  [[nodiscard]] std::string format_ptx() const {
    std::string text = "mov.u32 %r0, %thread; mov.u32 %r1, 1; mov.u32 %r2, 2; mov.u32 %r3, 3; mov.u32 %r4, 0;\n";
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const Node& node = nodes[index];
      text += fmt::format(
          "N{0}: {{ .reg .b64 wide; .reg .b32 low; mul.wide.u32 wide, %r{2}, {3}; cvt.u32.u64 low, wide;"
          "add.u32 %r{1}, %r{1}, low; add.u32 %r4, %r4, 1; setp.eq.u32 %p0, %r4, {7}; @%p0 bra END;"
          "and.b32 low, %r{1}, {4}; setp.ne.u32 %p1, low, 0; }} @%p1 bra N{5}; bra N{6};\n",
          index, node.destination, node.source, node.factor, node.bit, node.taken, node.not_taken, kStepCount);
    }
    return text +
           "END: xor.b32 %r0, %r0, %r1; xor.b32 %r0, %r0, %r2; xor.b32 %r0, %r0, %r3; st.global.u32 [%own], %r0;";
  }

  [[nodiscard]] std::uint32_t evaluate(std::uint32_t thread) const {
    std::array<std::uint32_t, 4> values{thread, 1, 2, 3};
    for (unsigned step = 0, index = 0; step < kStepCount; ++step) {
      const Node& node = nodes[index];
      values.at(node.destination) += values.at(node.source) * node.factor;
      index = (values.at(node.destination) & node.bit) != 0 ? node.taken : node.not_taken;
    }
    return values[0] ^ values[1] ^ values[2] ^ values[3];
  }
};

TEST(ControlFlow, EachThreadOfARandomGraphComputesWhatItWouldAlone) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const RandomGraph graph(random);
    const TestLaunch launch = run_test_kernel(graph.format_ptx(), 1, 45);
    ASSERT_TRUE(launch.findings.empty()) << "seed " << seed << ": " << launch.findings.front().message;
    for (unsigned thread = 0; thread < 45; ++thread)
      ASSERT_EQ(launch.words[thread], graph.evaluate(thread)) << "seed " << seed;
  }
}

TEST(ControlFlow, LanesReconvergeAfterABlockThatIsPlacedAtTheEnd) {
  const TestLaunch launch = run_test_kernel(R"(
    setp.lt.u32 %p0, %thread, 5; @%p0 bra COLD;
    JOIN: activemask.b32 %r0; st.global.u32 [%own], %r0; ret;
    COLD: st.shared.u32 [tile], 1; bra JOIN;)",
                                            1, 32);
  EXPECT_EQ(std::ranges::count(launch.words, 0xffffffff), 32);
}

TEST(ControlFlow, LanesAtDifferentShufflesExchangeValues) {
  const TestLaunch launch = run_test_kernel(R"(
    add.u32 %r1, %thread, 100; setp.lt.u32 %p0, %thread, 16; @%p0 bra LOW;
    shfl.sync.bfly.b32 %r0, %thread, 16, 31, -1; st.global.u32 [%own], %r0; ret;
    LOW: shfl.sync.bfly.b32 %r2, %r1, 16, 31, -1; st.global.u32 [%own], %r2;)",
                                            1, 32);
  EXPECT_EQ(launch.words[1], 17);
  EXPECT_EQ(launch.words[17], 101);
}

TEST(Calls, RecurseToADifferentDepthInEachLane) {
  const std::string sum_to = R"(.func (.param .b32 result) sum_to(.param .b32 limit) {
    .reg .b32 %r<3>; .reg .pred %p; ld.param.u32 %r0, [limit]; setp.eq.u32 %p, %r0, 0; @%p bra DONE;
    { .param .b32 argument, partial; sub.u32 %r1, %r0, 1; st.param.b32 [argument], %r1;
      call (partial), sum_to, (argument); ld.param.b32 %r2, [partial]; add.u32 %r0, %r0, %r2; }
    DONE: st.param.b32 [result], %r0; ret; })";
  const auto make_call = [](const char* argument) {
    return fmt::format(
        ".param .b32 in, out; st.param.b32 [in], {}; call (out), sum_to, (in); ld.param.b32 %r0, [out];"
        "st.global.u32 [%own], %r0;",
        argument);
  };
  const TestLaunch launch = run_test_kernel(make_call("%thread"), 1, 64, sum_to);
  for (unsigned thread = 0; thread < 64; ++thread) EXPECT_EQ(launch.words[thread], thread * (thread + 1) / 2);
  EXPECT_EQ(run_test_kernel(make_call("-1"), 1, 1, sum_to).status, LaunchStatus::kIllegalAddress);
}

TEST(Scheduling, LanesOfOneWarpTakeASpinLockInSequence) {
  const TestLaunch launch = run_test_kernel(R"(
    SPIN: atom.global.cas.b32 %r0, [%words], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra SPIN;
    membar.gl; ld.global.u32 %r1, [%words+4]; add.u32 %r1, %r1, 1; st.global.u32 [%words+4], %r1;
    membar.gl; atom.global.exch.b32 %r2, [%words], 0;)",
                                            3, 64);
  EXPECT_TRUE(launch.findings.empty());
  EXPECT_EQ(launch.words[1], 192);
}

TEST(Scheduling, AGridBarrierCompletesOnlyIfEveryBlockIsResident) {
  const std::string barrier = R"(
    atom.global.add.u32 %r0, [%words], 1;
    SPIN: ld.volatile.global.u32 %r0, [%words]; setp.lt.u32 %p0, %r0, %nctaid.x; @%p0 bra SPIN;)";
  EXPECT_TRUE(run_test_kernel(barrier, 16, 1).findings.empty());
  EXPECT_TRUE(run_test_kernel(barrier, 17, 1).has_finding(FindingKind::kTimeout));
}

TEST(Limits, AnEndlessLoopEndsAtTheInstructionLimit) {
  get_settings().instruction_limit = get_statistics().instruction_count + 1'000'000;
  const TestLaunch launch = run_test_kernel("LOOP: bar.sync 0; bra LOOP;", 2, 64);
  get_settings().instruction_limit = kUnlimited;
  EXPECT_EQ(launch.status, LaunchStatus::kInstructionLimit);
  EXPECT_TRUE(launch.findings.empty());
}

TEST(Limits, ResultsAndInstructionCountsDoNotDependOnTheWorkerCount) {
  const auto run_on_workers = [](unsigned worker_count) {
    get_settings() = {.checks_all = false, .worker_count = worker_count, .is_deterministic = false};
    const std::uint64_t initial_count = get_statistics().instruction_count;
    const TestLaunch launch = run_test_kernel(R"(
      and.b32 %r0, %thread, 7; mad.wide.u32 %a0, %r0, 4, %words;
      red.global.add.u32 [%a0], %block; atom.global.max.u32 %r1, [%a0+32], %block;)",
                                              20'000, 64);
    get_settings() = {};
    return std::pair(launch.words, get_statistics().instruction_count - initial_count);
  };
  const auto serial_result = run_on_workers(1);
  EXPECT_EQ(serial_result.first[0], 8U * (19'999U * 20'000U / 2));
  EXPECT_EQ(run_on_workers(3), serial_result);
}

TEST(Accesses, GiveTheSameResultsAndFindingsWithAndWithoutChecks) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    std::mt19937 random(seed);
    const auto draw = [&](std::initializer_list<int> values) { return values.begin()[random() % values.size()]; };
    const int bytes = draw({4, 8});
    const std::string body = fmt::format(
        "{{ .reg .b32 index, word, address; .reg .b64 offset, element, value; setp.lt.u32 %p0, %thread, {0};"
        "mad.lo.s32 index, %thread, {1}, {2}; mul.wide.{3}32 offset, index, {4}; add.s64 element, %words, offset;"
        "mov.u32 address, tile; mad.lo.s32 address, %thread, {5}, address; mov.u32 word, 9; cvt.u64.u32 value, index;"
        "@%p0 st.shared.u32 [address+{6}], index; @%p0 ld.shared.u32 word, [address+{6}];"
        "@%p0 st.global.u{7} [element+{8}], value; @%p0 ld.global.u{7} value, [element+{8}];"
        "cvt.u32.u64 %r0, value; add.u32 %r0, %r0, word; st.global.u32 [%own+4096], %r0; }}",
        draw({96, 96, 50}), draw({1, 1, 2, -1}), draw({0, 3, -40, 2000, 4040}), random() % 3 == 0 ? 'u' : 's', bytes,
        draw({4, 4, 8, 12}), draw({0, 0, 700}), 8 * bytes, draw({0, 160}));
    const auto run_with_checks = [&](bool checks_all) {
      get_settings().checks_all = checks_all;
      const TestLaunch launch = run_test_kernel(body, 1, 96);
      get_settings() = {};
      return std::tuple(launch.status, launch.words, launch.has_finding(FindingKind::kOutOfBounds));
    };
    ASSERT_EQ(run_with_checks(false), run_with_checks(true)) << body;
  }
}

TEST(Unsupported, AnUnknownInstructionIsReportedOnlyIfItIsExecuted) {
  const std::string body = "setp.eq.u32 %p0, %thread, 40; @%p0 frobnicate.b32 %r0, %thread;";
  EXPECT_TRUE(run_test_kernel(body, 1, 40).findings.empty());
  EXPECT_EQ(run_test_kernel(body, 1, 41).findings.at(0).message,
            "the emulator does not implement the PTX instruction frobnicate.b32");
}

TEST(Bounds, EveryInvalidLaneIsSkippedAndEveryValidOneIsNot) {
  const TestLaunch launch = run_test_kernel(fmt::format("st.global.u32 [%own+{}], 7;", 4 * kTestWordCount - 20), 1, 32);
  EXPECT_EQ(std::ranges::count(launch.words, 7), 5);
  EXPECT_EQ(launch.findings.at(0).message,
            "thread 5 of block 0 writes words[4096], which is past its end: it has 4096 elements of 4 bytes each");
  EXPECT_TRUE(run_test_kernel("st.shared.u32 [tile+-4], 0;", 1, 1).has_finding(FindingKind::kOutOfBounds));
  EXPECT_EQ(run_test_kernel("ld.global.u64 %a0, [%own];", 1, 2).status, LaunchStatus::kMisalignedAddress);
}

}  // namespace
}  // namespace emulator
