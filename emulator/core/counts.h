// The memory traffic and the parallelism of emulated code.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emulator/core/sites.h"
#include "support/enum_names.h"

namespace emulator {

struct AccessCounts {
  std::uint64_t requests = 0;        // A request is one memory instruction executed by one warp.
  std::uint64_t bytes = 0;           // The bytes that the threads requested.
  std::uint64_t sectors = 0;         // Global memory: the distinct 32-byte sectors of each request, summed.
  std::uint64_t bank_conflicts = 0;  // Shared memory: the replays that bank conflicts cause.

  AccessCounts& operator+=(const AccessCounts& other);
};

enum class Operation : std::uint8_t {
  kGlobalLoad,
  kGlobalStore,
  kGlobalAtomic,
  kSharedLoad,
  kSharedStore,
  kSharedAtomic,
};

inline constexpr support::EnumNames<Operation, 6> kOperations{
    {"global load", "global store", "global atomic", "shared load", "shared store", "shared atomic"}};

constexpr bool is_shared(Operation operation) { return operation >= Operation::kSharedLoad; }

struct SiteKey {
  std::string kernel;  // The demangled name.
  Site site;
  Operation operation;

  auto operator<=>(const SiteKey&) const = default;
};

// An instruction here is one that one thread executes. docs/emulator.md defines each count.
struct DepthCounts {
  std::uint64_t work = 0;   // The instructions that contribute to the result.
  std::uint64_t depth = 0;  // The length of the longest chain of dependent instructions.
  std::uint64_t atomic_contention = 0;
};

struct Counts {
  std::map<std::string, std::uint64_t> launches_by_kernel;
  std::uint64_t transfers = 0;  // The number of copies between host and device.
  std::uint64_t transfer_bytes = 0;
  std::uint64_t device_copy_bytes = 0;  // Bytes read and written by cudaMemset and device-to-device cudaMemcpy.
  std::map<SiteKey, AccessCounts> sites;
  std::optional<DepthCounts> depth_counts;  // It is set when counting stops; see Settings::always_counts_depth.
};

// Makes the emulator add every launch, transfer and memory access to `counts`, or stop counting if it is null.
void set_active_counts(Counts* counts);
Counts* get_active_counts();

// Invokes `call`, and returns the counts of the launches, transfers and memory accesses that it performs.
Counts collect_counts(const std::function<void()>& call);

}  // namespace emulator
