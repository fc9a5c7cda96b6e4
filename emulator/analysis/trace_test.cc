#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "emulator/analysis/launch_trace.h"
#include "emulator/analysis/test_launch.h"

namespace emulator {
namespace {

class LaunchTraceTest : public ::testing::Test {
 protected:
  LaunchTraceTest() {
    set_launch_trace_handler([this](const LaunchTrace& trace) { traces.push_back(trace); });
  }
  ~LaunchTraceTest() override { set_launch_trace_handler(nullptr); }

  // Returns the threads of the nodes without sources on which `node` of the first trace depends.
  std::set<unsigned> find_leaf_threads(const FlowNode& node) const {
    std::set<unsigned> threads;
    if (node.sources.empty()) threads.insert(node.thread);
    for (const std::uint32_t source : node.sources) threads.merge(find_leaf_threads(traces[0].graph.nodes[source]));
    return threads;
  }

  std::vector<LaunchTrace> traces;
};

// Sets %r1 to the address of the thread's word of `tile`.
constexpr const char* kOwnTileWord = "mov.u32 %r1, tile; mad.lo.u32 %r1, %thread, 4, %r1;";

TEST_F(LaunchTraceTest, RecordsActiveAndInvalidLanesOfFirstMiddleAndLastBlock) {
  // Thread t < 17 loads word 256 * t + block, so thread 16 is out of bounds.
  run_test_kernel(
      "setp.lt.u32 %p0, %thread, 17; mad.lo.u32 %r0, %thread, 256, %block;"
      "mad.wide.u32 %a0, %r0, 4, %words; @%p0 ld.global.u32 %r1, [%a0];",
      9, 32);
  ASSERT_EQ(traces.size(), 1U);
  std::vector<std::uint64_t> block_indices;
  for (const BlockTrace& block : traces[0].blocks) {
    block_indices.push_back(block.index);
    ASSERT_EQ(block.events.size(), 1U);
    EXPECT_EQ(block.events[0].lanes, 0xffffU);
    EXPECT_EQ(block.events[0].invalid_lanes, 0x10000U);
    EXPECT_EQ(block.events[0].offsets[3], (768 + block.index) * 4);
    EXPECT_EQ(block.events[0].counts.sectors, 16U);
  }
  EXPECT_EQ(block_indices, (std::vector<std::uint64_t>{0, 4, 8}));
}

TEST_F(LaunchTraceTest, LimitsLaunchesAndExecutions) {
  for (int launch = 0; launch < 10; ++launch) {
    run_test_kernel(
        "mov.u32 %r0, 0; LOOP: st.global.u32 [%own], %r0; add.u32 %r0, %r0, 1;"
        "setp.lt.u32 %p0, %r0, 1000; @%p0 bra LOOP;",
        1, 32);
  }
  ASSERT_EQ(traces.size(), kMaxTracedLaunchesPerKernel);
  EXPECT_EQ(traces[0].blocks.at(0).events.size(), kMaxTracedExecutions);
  EXPECT_EQ(traces[0].blocks.at(0).omitted_event_count, 1000 - kMaxTracedExecutions);
  EXPECT_TRUE(traces[0].graph.nodes.empty());
}

TEST_F(LaunchTraceTest, RetainsRaceInUnsampledBlockOfUnsampledLaunch) {
  for (unsigned launch = 0; launch <= kMaxTracedLaunchesPerKernel; ++launch) run_test_kernel("", 1, 1);
  run_test_kernel(std::string(kOwnTileWord) +
                      "bar.sync 0; st.shared.u32 [%r1], %thread; setp.eq.u32 %p0, %block, 13;"
                      "@%p0 ld.shared.u32 %r0, [tile+160]; bar.sync 0;",
                  60, 64);
  const LaunchTrace& trace = traces.back();
  EXPECT_EQ(trace.index, kMaxTracedLaunchesPerKernel + 1);
  ASSERT_EQ(trace.races.size(), 1U);
  EXPECT_EQ(trace.races[0].element, "tile[40]");
  EXPECT_EQ(trace.races[0].later.thread, 40U);
  EXPECT_EQ(trace.races[0].barrier_count, 1U);
  ASSERT_EQ(trace.blocks.size(), 1U);
  EXPECT_EQ(trace.blocks[0].index, 13U);
  EXPECT_EQ(trace.blocks[0].barriers.size(), 2U);
}

TEST_F(LaunchTraceTest, DetectsUninitializedValueInUnsampledBlock) {
  EXPECT_TRUE(run_test_kernel("setp.eq.u32 %p0, %block, 2; mov.u32 %r0, 0; @%p0 ld.shared.u32 %r0, [tile];"
                              "add.u32 %r0, %r0, 1; st.global.u32 [%own], %r0;",
                              9, 32)
                  .has_finding(FindingKind::kUninitializedRead));
}

// In each round, every thread adds the value of a random other thread, which it receives by a shuffle or through shared
// memory. Each output must depend on exactly the threads that a simulation of the rounds predicts.
TEST_F(LaunchTraceTest, GraphHasTheDependenciesOfRandomExchanges) {
  constexpr unsigned kThreadCount = 64;
  std::mt19937 random(7);
  for (int trial = 0; trial < 20; ++trial) {
    std::string body = std::string(kOwnTileWord) + "ld.global.u32 %r0, [%own];";
    std::vector<std::set<unsigned>> expected(kThreadCount);
    for (unsigned thread = 0; thread < kThreadCount; ++thread) expected[thread] = {thread};
    const std::size_t round_count = 1 + random() % 5;
    for (std::size_t round = 0; round < round_count; ++round) {
      const bool uses_shuffle = random() % 2 == 0;
      const auto mask = static_cast<unsigned>(1 + random() % (uses_shuffle ? 31 : 63));
      body += uses_shuffle ? fmt::format("shfl.sync.bfly.b32 %r2, %r0, {}, 31, -1;", mask)
                           : fmt::format(
                                 "st.shared.u32 [%r1], %r0; bar.sync 0; xor.b32 %r3, %thread, {}; mov.u32 %r4, tile;"
                                 "mad.lo.u32 %r3, %r3, 4, %r4; ld.shared.u32 %r2, [%r3]; bar.sync 0;",
                                 mask);
      body += "add.u32 %r0, %r0, %r2;";
      const std::vector previous = expected;
      for (unsigned thread = 0; thread < kThreadCount; ++thread) expected[thread].insert_range(previous[thread ^ mask]);
    }
    traces.clear();
    set_launch_trace_handler([this](const LaunchTrace& trace) { traces.push_back(trace); });
    run_test_kernel(body + "st.global.u32 [%own], %r0;", 1, kThreadCount);
    const FlowGraph& graph = traces.at(0).graph;
    ASSERT_EQ(graph.steps.size(), round_count + 1) << body;
    ASSERT_EQ(graph.nodes.size(), graph.steps.size() * kThreadCount) << body;
    for (const FlowNode& node : graph.nodes) {
      EXPECT_TRUE(node.has_input);
      if (node.step != round_count) continue;
      EXPECT_EQ(find_leaf_threads(node), expected[node.thread]) << body;
    }
  }
}

}  // namespace
}  // namespace emulator
