#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "emulator/analysis/launch_trace.h"
#include "emulator/core/region.h"

namespace emulator {

// Numbers the regions that a trace refers to. A shared variable has one index for all blocks.
class RegionTable {
 public:
  std::size_t get_index(const Region& region) {
    const auto [entry, is_new] = indices_.try_emplace(region.address, regions_.size());
    if (is_new) regions_.push_back({region.describe(), region.kind == MemoryKind::kShared, region.address});
    return entry->second;
  }

  [[nodiscard]] const std::vector<TracedRegion>& regions() const { return regions_; }

 private:
  std::map<std::uint64_t, std::size_t> indices_;  // By address.
  std::vector<TracedRegion> regions_;
};

}  // namespace emulator
