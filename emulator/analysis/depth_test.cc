// Tests the counts of work, depth and atomic contention on kernels that are written in PTX.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "emulator/analysis/test_launch.h"
#include "emulator/core/counts.h"
#include "emulator/core/settings.h"

namespace emulator {
namespace {

DepthCounts count_depth(const std::string& body, unsigned block_count, unsigned thread_count,
                        unsigned launch_count = 1) {
  return collect_counts([&] {
           for (unsigned launch = 0; launch < launch_count; ++launch) {
             EXPECT_EQ(run_test_kernel(body, block_count, thread_count).status, LaunchStatus::kCompleted);
           }
         })
      .depth_counts.value_or(DepthCounts{});
}

double measure_parallelism(const std::string& body, unsigned block_count, unsigned thread_count) {
  const DepthCounts counts = count_depth(body, block_count, thread_count);
  return static_cast<double>(counts.work) / static_cast<double>(counts.depth);
}

// Returns code that leaves a value in %r1 after a loop of `iteration_count` iterations, with 4 instructions in each.
std::string make_loop(unsigned iteration_count) {
  return fmt::format(R"({{ mov.u32 %r0, 0; mov.u32 %r1, %thread;
    LOOP: mad.lo.u32 %r1, %r1, 3, %r0; add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, {}; @%p0 bra LOOP; }})",
                     iteration_count);
}

const std::string kSelectFirstThread = "or.b32 %r2, %thread, %block; setp.eq.u32 %p1, %r2, 0;";
const std::string kIncrementWord =
    "ld.volatile.global.u32 %r3, [%words+4]; add.u32 %r3, %r3, 1; st.volatile.global.u32 [%words+4], %r3;";

TEST(Depth, WorkGrowsWithThreadsAndDepthWithIterationsAndLaunches) {
  std::mt19937 random_engine(1);
  const auto draw_count = [&](unsigned max_count) {
    return std::uniform_int_distribution(1U, max_count)(random_engine);
  };
  const std::string store = "st.global.u32 [%own], %r1;";
  const DepthCounts base = count_depth(make_loop(1) + store, 1, 1);
  for (int trial = 0; trial < 20; ++trial) {
    const unsigned iteration_count = draw_count(50);
    const unsigned block_count = draw_count(8);
    const unsigned thread_count = draw_count(200);
    const unsigned launch_count = draw_count(3);
    const DepthCounts counts = count_depth(make_loop(iteration_count) + store, block_count, thread_count, launch_count);
    const std::uint64_t extra_instructions = std::uint64_t{4} * (iteration_count - 1);
    EXPECT_EQ(counts.depth, (base.depth + extra_instructions) * launch_count);
    // The memory of a test launch is freed, and a later one may overwrite its outputs.
    if (launch_count > 1) continue;
    EXPECT_EQ(counts.work, (base.work + extra_instructions) * block_count * thread_count);
  }
}

TEST(Depth, ChainsPassThroughBarriersShufflesAndMemory) {
  // Thread 0 runs a loop of 400 instructions before `link`, and thread `last_thread` runs another after it.
  const auto count_chain = [](const std::string& link, unsigned last_thread) {
    return count_depth(fmt::format(R"(setp.ne.u32 %p2, %thread, 0; setp.ne.u32 %p3, %thread, {}; mov.u32 %r1, 0;
        @%p2 bra LINK; {} LINK: {} @%p3 bra END; {} END: st.global.u32 [%own+16], %r1;)",
                                   last_thread, make_loop(100), link, make_loop(100)),
                       1, 64)
        .depth;
  };
  EXPECT_LT(count_chain("", 1), 450U);
  EXPECT_LT(count_chain("bar.warp.sync -1;", 32), 450U);
  EXPECT_GT(count_chain("bar.warp.sync -1;", 1), 800U);
  EXPECT_GT(count_chain("shfl.sync.idx.b32 %r1, %r1, 0, 31, -1;", 1), 800U);
  EXPECT_GT(count_chain("bar.sync 0;", 32), 800U);
  EXPECT_GT(count_chain("barrier.cluster.arrive; barrier.cluster.wait;", 32), 800U);
  EXPECT_GT(count_chain(R"(@!%p2 st.volatile.global.u32 [%words], 1;
      POLL: ld.volatile.global.u32 %r4, [%words]; setp.eq.u32 %p4, %r4, 0; @%p4 bra POLL;)",
                        32),
            800U);
}

TEST(Depth, ThreadsThatDoNotContributeAddNoWork) {
  const std::string loop = make_loop(1000);
  const std::string store_result = "@%p1 st.global.u32 [%words], %r1;";
  const std::vector<std::string> bodies{
      "@!%p1 ret;" + loop + store_result,
      loop + store_result,
      loop + "st.global.u32 [%words], 7;",
      "@%p1 bra WORK;" + loop + "red.shared.add.u32 [tile], %r1; ret; WORK:" + loop + store_result,
      "@%p1 bra WORK; POLL: ld.volatile.global.u32 %r4, [%words]; setp.eq.u32 %p4, %r4, 0; @%p4 bra POLL;"
      "st.global.u32 [%own], 1; ret; WORK:" +
          loop + "st.volatile.global.u32 [%words], 1;",
  };
  for (const std::string& body : bodies) {
    EXPECT_LT(measure_parallelism(kSelectFirstThread + body, 4, 128), 4) << body;
  }
}

TEST(Depth, AThreadThatOnlyReadsAnInputContributes) {
  EXPECT_GT(measure_parallelism("ld.global.u32 %r1, [%own]; setp.ne.u32 %p0, %r1, 0; @%p0 st.global.u32 [%words], 1;",
                                4, 128),
            128);
}

TEST(Depth, OneWarpThatReloadsAValueAfterABarrierHasFullParallelism) {
  EXPECT_GT(measure_parallelism(R"(mov.u32 %r0, 0;
      LOOP: ld.global.u32 %r1, [%own]; bar.warp.sync -1; ld.global.u32 %r2, [%own]; add.u32 %r1, %r1, %r2;
      st.global.u32 [%own], %r1; add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 100; @%p0 bra LOOP;)",
                                1, 32),
            31.5);
}

TEST(Depth, LocksAndWaitingThreadsAreSerial) {
  const std::string index = "mad.lo.u32 %r5, %block, %ntid.x, %thread; add.u32 %r6, %r5, 1;";
  for (const std::string& body : {
           "LOCK: atom.global.cas.b32 %r4, [%words], 0, 1; setp.ne.u32 %p4, %r4, 0; @%p4 bra LOCK;" + kIncrementWord +
               "atom.global.exch.b32 %r7, [%words], 0;",
           index + "POLL: atom.global.add.u32 %r4, [%words], 0; setp.ne.u32 %p4, %r4, %r5; @%p4 bra POLL;"
                   "red.global.add.u32 [%words], 1;",
           index + "POLL: atom.global.cas.b32 %r4, [%words], %r5, %r6; setp.ne.u32 %p4, %r4, %r5; @%p4 bra POLL;",
           "mov.u32 %r5, 0; STEP: setp.ne.u32 %p4, %r5, %thread; @%p4 bra WAIT;" + kIncrementWord +
               "WAIT: bar.sync 0; add.u32 %r5, %r5, 1; setp.lt.u32 %p5, %r5, %ntid.x; @%p5 bra STEP;",
       }) {
    EXPECT_LT(measure_parallelism(body, 2, 128), 10) << body;
  }
}

TEST(Depth, AtomicUpdatesAreContentionAndNotAChain) {
  const std::string add = "red.global.add.u32 [%words], 1;";
  EXPECT_GT(measure_parallelism(add, 4, 128), 256);
  EXPECT_GT(measure_parallelism(R"(RETRY: ld.volatile.global.u32 %r3, [%words]; add.u32 %r4, %r3, 1;
      atom.global.cas.b32 %r5, [%words], %r3, %r4; setp.ne.u32 %p4, %r5, %r3; @%p4 bra RETRY;)",
                                4, 128),
            128);
  EXPECT_EQ(count_depth(add, 4, 128, 3).atomic_contention, 3U * 4 * 128);
  EXPECT_EQ(count_depth("red.global.add.u32 [%own], 1;", 4, 128).atomic_contention, 1U);
  EXPECT_EQ(count_depth("red.shared.add.u32 [tile], 1;", 4, 128).atomic_contention, 128U);
  EXPECT_EQ(count_depth("st.global.u32 [%own], 1;", 4, 128).atomic_contention, 0U);
}

TEST(Depth, NeighboringBytesAreIndependent) {
  EXPECT_GT(measure_parallelism(R"(ld.global.u32 %r2, [%words+1020]; mad.lo.u32 %r1, %block, 33, %thread;
      mad.wide.u32 %a0, %r1, 1, %words; ld.global.u8 %r3, [%a0]; add.u32 %r3, %r3, %r2; st.global.u8 [%a0], %r3;)",
                                16, 33),
            400);
}

TEST(Depth, IsOmittedForLongCodeUnlessRequired) {
  const std::string body = make_loop(1'000'001);
  EXPECT_EQ(count_depth(body, 1, 32).depth, 0U);
  get_settings().always_counts_depth = true;
  EXPECT_GT(count_depth(body, 1, 32).depth, 4'000'000U);
  get_settings().always_counts_depth = false;
}

}  // namespace
}  // namespace emulator
