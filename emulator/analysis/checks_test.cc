// Tests the detection of races and of uninitialized values on kernels that are written in PTX.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "emulator/analysis/test_launch.h"

namespace emulator {
namespace {

// One access of `bytes` bytes by the threads in [first_thread, first_thread + thread_count) of a block.
struct RandomAccess {
  unsigned block, first_thread, thread_count, first_offset, stride, bytes;
  enum Kind : std::uint8_t { kLoad, kStore, kAtomic } kind;
  unsigned block_barrier_count;  // The barriers that precede it.
  unsigned warp_barrier_count;
};

// Compares every pair of accesses by two threads.
bool has_race(const std::vector<RandomAccess>& accesses, bool is_shared) {
  for (const RandomAccess& a : accesses) {
    for (const RandomAccess& b : accesses) {
      if ((a.kind == b.kind && a.kind != RandomAccess::kStore) || (is_shared && a.block != b.block)) continue;
      for (unsigned pair = 0; pair < a.thread_count * b.thread_count; ++pair) {
        const unsigned i = pair / b.thread_count;
        const unsigned j = pair % b.thread_count;
        const unsigned a_offset = a.first_offset + i * a.stride;
        const unsigned b_offset = b.first_offset + j * b.stride;
        if (a_offset + a.bytes <= b_offset || b_offset + b.bytes <= a_offset) continue;
        const bool is_same_warp = (a.first_thread + i) / 32 == (b.first_thread + j) / 32;
        const bool is_ordered = a.first_thread + i == b.first_thread + j ||
                                a.block_barrier_count != b.block_barrier_count ||
                                (is_same_warp && a.warp_barrier_count != b.warp_barrier_count);
        if (a.block != b.block || !is_ordered) return true;
      }
    }
  }
  return false;
}

TEST(Races, AreReportedExactlyForRandomAccessesAndBarriers) {
  unsigned race_count = 0;
  constexpr unsigned kSeedCount = 3000;
  for (unsigned seed = 0; seed < kSeedCount; ++seed) {
    std::mt19937 random(seed);
    const auto draw = [&](unsigned count) { return static_cast<unsigned>(random() % count); };
    const bool is_shared = seed % 2 == 0;
    std::string body = is_shared ? "cvta.shared.u64 %a1, tile;" : "mov.u64 %a1, %words;";
    std::vector<RandomAccess> accesses;
    unsigned block_barrier_count = 0;
    unsigned warp_barrier_count = 0;
    for (unsigned index = 0; index < 5; ++index) {
      const unsigned barrier = draw(4);
      if (barrier == 0) body += (++block_barrier_count, "bar.sync 0;");
      if (barrier == 1) body += (++warp_barrier_count, "bar.warp.sync -1;");
      const auto kind = static_cast<RandomAccess::Kind>(draw(3));
      const unsigned bytes = kind == RandomAccess::kAtomic ? 4 : 2U << draw(3);
      const RandomAccess access{draw(8) == 0 ? 1U : 0U,
                                draw(3) * 16,
                                draw(2) == 0 ? 1 + draw(3) : 32,
                                draw(4) * 8 + draw(2) * 256,
                                kind == RandomAccess::kStore ? bytes : draw(2) * bytes,
                                bytes,
                                kind,
                                block_barrier_count,
                                warp_barrier_count};
      accesses.push_back(access);
      // Every byte that a store writes has a value that no other store or atomic writes.
      const std::array instructions{fmt::format("ld.u{} %a2, [%a0];", 8 * bytes),
                                    fmt::format("st.u{} [%a0], {};", 8 * bytes, 0x0101010101010101U * (index + 1)),
                                    std::string("red.or.b32 [%a0], 0x80808080;")};
      body += fmt::format(
          "sub.u32 %r0, %thread, {}; setp.eq.u32 %p0, %block, {}; setp.lt.and.u32 %p0, %r0, {}, %p0;"
          "mad.wide.u32 %a0, %r0, {}, %a1; add.u64 %a0, %a0, {}; @%p0 {}\n",
          access.first_thread, access.block, access.thread_count, access.stride, access.first_offset,
          instructions.at(kind));
    }
    const bool is_expected = has_race(accesses, is_shared);
    ASSERT_EQ(run_test_kernel(body, 2, 64).has_finding(FindingKind::kRace), is_expected) << "seed " << seed << '\n'
                                                                                         << body;
    race_count += is_expected ? 1 : 0;
  }
  EXPECT_GT(race_count, kSeedCount / 5);
  EXPECT_LT(race_count, kSeedCount * 4 / 5);
}

struct MessagePassingCase {
  const char* writer;  // Sets the flag at [%words], after the data at [%words+4].
  const char* poll;    // Reads the flag into %r0.
  const char* reader;  // Reads the data.
  bool is_race;
};

TEST(Races, FollowTheFencesAndScopesOfMessagePassing) {
  constexpr const char* kFencedWrite = "membar.gl; st.volatile.global.u32 [%words], 1;";
  constexpr const char* kVolatilePoll = "ld.volatile.global.u32 %r0, [%words];";
  constexpr const char* kPlainRead = "ld.global.u32 %r1, [%words+4];";
  constexpr const char* kFencedRead = "membar.gl; ld.global.u32 %r1, [%words+4];";
  constexpr const char* kVolatileRead = "ld.volatile.global.u32 %r1, [%words+4];";
  for (const MessagePassingCase& test_case : std::initializer_list<MessagePassingCase>{
           {kFencedWrite, kVolatilePoll, kFencedRead, false},
           {kFencedWrite, kVolatilePoll, kVolatileRead, false},
           {kFencedWrite, kVolatilePoll, kPlainRead, true},
           {kFencedWrite, kVolatilePoll, "membar.cta; ld.global.u32 %r1, [%words+4];", true},
           {"st.volatile.global.u32 [%words], 1;", kVolatilePoll, kFencedRead, true},
           {"membar.cta; st.volatile.global.u32 [%words], 1;", kVolatilePoll, kFencedRead, true},
           {"membar.gl; red.global.add.u32 [%words], 1;", "atom.global.add.u32 %r0, [%words], 0;", kPlainRead, false},
           {"st.release.gpu.u32 [%words], 1;", "ld.acquire.gpu.u32 %r0, [%words];", kPlainRead, false},
           {"st.relaxed.gpu.u32 [%words], 1;", "ld.acquire.gpu.u32 %r0, [%words];", kPlainRead, true},
           {"st.release.cta.u32 [%words], 1;", "ld.acquire.gpu.u32 %r0, [%words];", "", true}}) {
    for (const int writer_block : {0, 1}) {
      const std::string body = fmt::format(
          "setp.ne.u32 %p0, %block, {}; @%p0 bra POLL; st.global.u32 [%words+4], 42; {} ret;"
          "POLL: {} setp.eq.u32 %p1, %r0, 0; @%p1 bra POLL; {}",
          writer_block, test_case.writer, test_case.poll, test_case.reader);
      EXPECT_EQ(run_test_kernel(body, 2, 1).has_finding(FindingKind::kRace), test_case.is_race) << body;
    }
  }
}

TEST(Races, IncludeALockThatEitherHolderTakesWithoutAFence) {
  for (const int unfenced_block : {0, 1, 2}) {
    const TestLaunch launch = run_test_kernel(fmt::format(R"(
      SPIN: atom.global.cas.b32 %r0, [%words], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra SPIN;
      setp.ne.u32 %p1, %block, {}; @%p1 membar.gl; add.u32 %r1, %block, 1; st.volatile.global.u32 [%words+4], %r1;
      membar.gl; atom.global.exch.b32 %r2, [%words], 0;)",
                                                          unfenced_block),
                                              2, 1);
    EXPECT_EQ(launch.has_finding(FindingKind::kRace), unfenced_block < 2) << unfenced_block;
  }
}

TEST(Races, AreExcludedByANamedBarrierOnlyForItsWarps) {
  const auto run_with_reader = [](int reader) {
    return run_test_kernel(fmt::format(R"(
      setp.ge.u32 %p0, %thread, 32; @!%p0 st.shared.u32 [tile], 1; @!%p0 bar.arrive 1, 64;
      setp.lt.and.u32 %p1, %thread, 64, %p0; @%p1 bar.sync 1, 64;
      setp.eq.u32 %p2, %thread, {}; @%p2 ld.shared.u32 %r0, [tile];)",
                                       reader),
                           1, 96);
  };
  EXPECT_TRUE(run_with_reader(40).findings.empty());
  EXPECT_TRUE(run_with_reader(70).has_finding(FindingKind::kRace));
}

TEST(UninitializedValues, AreReportedOnlyWhereTheyMatter) {
  for (const auto& [use, is_reported] : std::initializer_list<std::pair<const char*, bool>>{
           {"add.u32 %r1, %r0, 1;", false},
           {"st.shared.u32 [tile+4], %r0;", false},
           {"setp.eq.u32 %p0, %thread, 0; selp.b32 %r1, 5, %r0, %p0; st.global.u32 [%own], %r1;", false},
           {"setp.ne.u32 %p0, %thread, 0; setp.eq.u32 %p1, %r0, 1; and.pred %p0, %p0, %p1; @%p0 ret;", false},
           {"st.global.v2.u32 [%own], {%thread, %r0};", false},
           {"st.global.u32 [%own], %r0;", true},
           {"st.shared.u32 [tile+4], %r0; ld.shared.u32 %r1, [tile+4]; st.global.u32 [%own], %r1;", true},
           {"setp.eq.u32 %p0, %r0, 1; @%p0 ret;", true},
           {"and.b32 %r0, %r0, 1; mad.wide.u32 %a0, %r0, 4, %words; ld.global.u32 %r1, [%a0];", true},
           {"add.u32 %r9, %r9, 1; red.global.add.u32 [%own], %r9;", true}}) {
    const TestLaunch launch = run_test_kernel(std::string("ld.shared.u32 %r0, [tile];") + use, 1, 1);
    EXPECT_EQ(launch.has_finding(FindingKind::kUninitializedRead), is_reported) << use;
  }
}

}  // namespace
}  // namespace emulator
