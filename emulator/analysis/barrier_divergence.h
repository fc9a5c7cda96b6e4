// Detects threads of a block that wait at different __syncthreads() calls, which a GPU may still release together.
#pragma once

#include "emulator/interpreter/observer.h"

namespace emulator {

class BarrierDivergenceDetector : public Observer {
 public:
  void on_block_barrier(Block& block) override;
};

}  // namespace emulator
