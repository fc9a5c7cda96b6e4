#pragma once

#include "emulator/interpreter/observer.h"

namespace emulator {

// An observer that ignores the padding lanes of each request.
class UnpaddedAccessObserver : public Observer {
 public:
  void on_access(Warp& warp, const MemoryRequest& request) final {
    if (request.padding_lanes == 0) [[likely]] {
      on_unpadded_access(warp, request);
    } else if ((request.lanes & ~request.padding_lanes) != 0) {
      on_unpadded_access(warp, request.remove_padding());
    }
  }

  // Precedes the access. `request` has at least one lane, and no padding lanes.
  virtual void on_unpadded_access(Warp& warp, const MemoryRequest& request) = 0;
};

}  // namespace emulator
