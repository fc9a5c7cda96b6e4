// Describes where an uninitialized value came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

struct UndefinedOrigin {
  enum Kind : std::uint8_t { kRegister, kMemory, kShuffle } kind = kRegister;
  const Instruction* instruction = nullptr;
  const Warp* warp = nullptr;
  std::uint64_t block = 0;  // The linear index.
  unsigned lane = 0;
  const Region* region = nullptr;  // For kMemory.
  std::size_t offset = 0;          // In `region`, or for kShuffle the source lane.
  unsigned bytes = 0;

  [[nodiscard]] bool is_global_memory() const { return kind == kMemory && region->kind < MemoryKind::kShared; }
};

// Reports that `instruction` of `warp` uses the value from `origin`. `use` completes "the value is used", as in "in an
// address", and is empty if the instruction is the origin's.
void report_undefined_value(const UndefinedOrigin& origin, const Warp& warp, const Instruction& instruction,
                            std::string_view use);

}  // namespace emulator
