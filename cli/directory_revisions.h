// Resolves the two sides of `ab` when its targets are problem directories.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "cli/benchmark_binary.h"
#include "support/cache.h"

namespace cli {

// Returns an executable for each of `names`, which runs one version of `directories`. A name is a git revision of their
// repository, a directory that selects the working tree, or a bundle, which runs the working tree too. The working
// trees of revisions are locked for as long as the elements added to `revision_trees` exist.
std::vector<BenchmarkBinary> resolve_directory_sides(const std::vector<std::string>& names,
                                                     const std::vector<std::string>& directories,
                                                     std::list<support::CacheEntry>& revision_trees);

}  // namespace cli
