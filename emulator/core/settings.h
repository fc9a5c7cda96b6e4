// What the emulator checks, and how much work it may do.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "emulator/core/sites.h"

namespace emulator {

inline constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// Identifies a thread by the linear index of its block in the grid and its own linear index in the block.
struct ThreadIndex {
  std::uint64_t block = 0;
  unsigned thread = 0;

  bool operator==(const ThreadIndex&) const = default;
};

// An instruction here is one PTX instruction that one warp executes.
struct Settings {
  // If false, only bounds, alignment and API arguments are checked. If true, races, uninitialized values and barriers
  // are checked too.
  bool checks_all = true;

  // With `checks_all`, each kernel is fully checked for this many instructions, over all its launches. Only its bounds
  // are checked afterwards.
  std::uint64_t max_checked_instructions_per_kernel = kUnlimited;

  // A launch is aborted, without a finding, when Statistics::instruction_count exceeds this value.
  std::uint64_t instruction_limit = kUnlimited;

  // The number of host threads that may execute the blocks of a launch of which only bounds are checked.
  unsigned worker_count = 1;

  // If true, a kernel whose result could depend on the order of its blocks uses one host thread.
  bool is_deterministic = true;

  // If false, Counts::depth_counts is omitted for code that is too long or too large to analyze quickly. If true, the
  // analysis has no limit on instructions, and approximates the counts beyond its limits on memory.
  bool always_counts_depth = false;

  // If set, this thread is traced in the kernels whose demangled name contains `traced_kernel`. `write_trace` receives
  // the thread's name with no `line` when it starts, each source line that it enters with an empty `text`, and a `text`
  // for each value that it loads or stores.
  std::optional<ThreadIndex> traced_thread;
  std::string traced_kernel;
  std::function<void(const SourceLine& line, std::string_view text)> write_trace;

  // If set, it is called every few milliseconds during a launch, from one thread at a time.
  std::function<void(std::string_view kernel, std::uint64_t finished_blocks, std::uint64_t block_count)>
      report_progress;
};

// Cumulative totals since the process started. They do not depend on the machine or on Settings::worker_count.
struct Statistics {
  std::uint64_t instruction_count = 0;
  std::uint64_t launch_count = 0;
  std::uint64_t fully_checked_launch_count = 0;
  std::uint64_t block_count = 0;
  std::uint64_t fully_checked_block_count = 0;
  Site limit_site = 0;  // What was executing when Settings::instruction_limit last aborted a launch.
};

// The settings may change between API calls.
Settings& get_settings();
Statistics& get_statistics();

}  // namespace emulator
