// Runs a kernel that is written in PTX, for the engine's tests.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "emulator/analysis/checked_launch.h"
#include "emulator/core/address_space.h"
#include "emulator/core/findings.h"

namespace emulator {

struct TestLaunch {
  LaunchStatus status = LaunchStatus::kCompleted;
  std::vector<std::uint32_t> words;
  std::vector<Finding> findings;

  [[nodiscard]] bool has_finding(FindingKind kind) const {
    return std::ranges::contains(findings, kind, &Finding::kind);
  }
};

inline constexpr std::size_t kTestWordCount = 4096;

// Runs a kernel with `body` on `block_count` blocks of `thread_count` threads. The body may use the registers %r0 to
// %r15, %a0 to %a3 and %p0 to %p7, and the shared array `tile` of 256 words. %thread and %block hold its indices,
// %words the address of kTestWordCount zeroed words, and %own that of the word with the thread's index in the grid.
inline TestLaunch run_test_kernel(const std::string& body, unsigned block_count, unsigned thread_count,
                                  const std::string& functions = "") {
  Module module(".version 9.0\n.target sm_90\n.address_size 64\n" + functions + R"(
    .entry kernel(.param .u64 words) {
      .reg .b32 %r<16>, %thread, %block; .reg .b64 %a<4>, %words, %own; .reg .pred %p<8>;
      .shared .align 16 .b8 tile[1024];
      ld.param.u64 %words, [words]; mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x;
      { .reg .b32 index; mad.lo.u32 index, %block, %ntid.x, %thread; mad.wide.u32 %own, index, 4, %words; }
    )" + body + "\n}");
  Region& region = *allocate_region(kTestWordCount * sizeof(std::uint32_t), MemoryKind::kDevice, "words");
  const std::span words(reinterpret_cast<std::uint32_t*>(region.data), kTestWordCount);
  std::ranges::fill(words, 0);
  region.initialized_bytes.fill();
  TestLaunch launch;
  set_finding_handler([&](const Finding& finding) { launch.findings.push_back(finding); });
  launch.status =
      run_checked_launch(*module.find_kernel("kernel"), {.grid = {block_count, 1, 1},
                                                         .block = {thread_count, 1, 1},
                                                         .parameters = std::as_bytes(std::span(&region.address, 1)),
                                                         .max_resident_blocks = 16})
          .status;
  set_finding_handler(nullptr);
  launch.words.assign(words.begin(), words.end());
  free_region(region);
  return launch;
}

}  // namespace emulator
