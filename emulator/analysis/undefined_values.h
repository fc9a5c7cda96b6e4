// Follows uninitialized values from where they are read to where they matter: an address, a branch, an atomic operation
// or a store to global memory.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "emulator/analysis/undefined_origin.h"
#include "emulator/interpreter/execution_state.h"

namespace emulator {

class UndefinedValueTracker : public Observer {
 public:
  // If `keeps_tracing`, another observer needs Warp::is_traced, so it is never cleared.
  explicit UndefinedValueTracker(bool keeps_tracing) : keeps_tracing_(keeps_tracing) {}

  void on_block_start(Block& block) override;
  void on_frame_start(Warp& warp, Frame& frame) override;
  void on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void on_access(Warp& warp, const MemoryRequest& request) override;
  void on_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes,
                  const LaneArray<std::uint32_t>& source_lanes, LaneMask undefined_lanes) override;

 private:
  // The lanes of a register that hold an uninitialized value.
  struct Taint {
    LaneMask lanes = 0;
    LaneMask partial_lanes = 0;  // Only some bytes are uninitialized, which may be the padding of a struct.
    bool is_computed = false;    // It is the result of arithmetic, not only a copy.
    std::uint32_t origin = 0;    // An index in `origins_`.

    [[nodiscard]] bool is_empty() const { return (lanes | partial_lanes) == 0; }
  };

  struct WarpState {
    std::vector<std::vector<Taint>> frames;  // By Frame::index, then by the register's slot.
    std::size_t tainted_register_count = 0;
    Taint shuffle_source;
  };

  Taint read_taint(const Warp& warp, Slot slot, const Instruction& reader, LaneMask lanes);
  void write_taint(Warp& warp, Slot slot, LaneMask lanes, Taint taint);
  Taint combine_sources(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void check_load(Warp& warp, const MemoryRequest& request);
  void check_store(Warp& warp, const MemoryRequest& request);
  void check_use(const Warp& warp, const Instruction& instruction, const Taint& taint, LaneMask lanes,
                 std::string_view use);
  std::uint32_t add_origin(const UndefinedOrigin& origin);

  bool keeps_tracing_;
  std::vector<WarpState> warps_;             // By resident index.
  std::vector<UndefinedOrigin> origins_{1};  // Element 0 is an unassigned register that has not been read.
  boost::unordered_flat_map<std::pair<const Instruction*, const Warp*>, std::uint32_t> origin_indices_;
  boost::unordered_flat_map<const std::byte*, std::uint32_t> stored_origins_;  // Of the values copied to memory.
  boost::unordered_flat_set<const Instruction*> reported_origins_;
};

}  // namespace emulator
