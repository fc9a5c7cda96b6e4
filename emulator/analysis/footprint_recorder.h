// Records which bytes of global memory a launch accesses, so that the runtime can detect races between streams.
#pragma once

#include <boost/unordered/unordered_node_map.hpp>

#include <utility>
#include <vector>

#include "emulator/analysis/footprint.h"
#include "emulator/analysis/unpadded_access_observer.h"

namespace emulator {

class FootprintRecorder : public UnpaddedAccessObserver {
 public:
  void on_unpadded_access(Warp& warp, const MemoryRequest& request) override;

  // Returns the footprints, in the order of their first accesses. Call it once.
  std::vector<Footprint> take_footprints();

 private:
  struct Entry {
    std::size_t index = 0;  // In `footprints_`.
    ByteSet bytes;          // It is used only when the footprint has too many ranges to list.
  };

  std::vector<Footprint> footprints_;
  boost::unordered_node_map<std::pair<const Region*, unsigned>, Entry> entries_;
};

}  // namespace emulator
