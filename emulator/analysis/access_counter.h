// Counts the requests, sectors and bank conflicts of each memory instruction.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <utility>

#include "emulator/core/counts.h"
#include "emulator/interpreter/launch.h"
#include "emulator/interpreter/observer.h"

namespace emulator {

// Returns the counts of `request`, which accesses global or shared memory.
AccessCounts count_request(const MemoryRequest& request);

class AccessCounter : public Observer {
 public:
  void on_access(Warp& warp, const MemoryRequest& request) override;

  // Adds the accesses, which belong to one launch of `kernel` with `config`, to `counts`.
  void add_counts(const Kernel& kernel, const LaunchConfig& config, Counts& counts) const;

 private:
  boost::unordered_flat_map<std::pair<Site, Operation>, AccessCounts> counts_;
};

}  // namespace emulator
