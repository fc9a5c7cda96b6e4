// Writes the source lines that one thread executes, and the values that it loads and stores.
#pragma once

#include <optional>

#include "emulator/core/settings.h"
#include "emulator/interpreter/observer.h"

namespace emulator {

// Formats the value of `type` at `data`.
std::string format_element(const std::byte* data, ptx::Type type);

class ThreadTracer : public Observer {
 public:
  explicit ThreadTracer(ThreadIndex thread) : thread_(thread) {}

  void on_block_start(Block& block) override;
  void on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void on_access(Warp& warp, const MemoryRequest& request) override;

 private:
  [[nodiscard]] bool is_traced(const Warp& warp, LaneMask lanes) const;

  ThreadIndex thread_;
  SourceLine current_line_;
};

}  // namespace emulator
