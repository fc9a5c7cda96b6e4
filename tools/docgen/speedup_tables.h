// Formats the GPU's speedups over the CPU, and its break-even sizes. A `query` selects a series: it names a problem,
// and no variant or size.
#pragma once

#include <string>

#include "reports/speedup.h"
#include "tools/docgen/baselines.h"
#include "tools/docgen/split.h"

namespace docgen {

// Formats the sizes at which the fastest GPU variant in `mode` is faster than `baseline`, as "from 2^16".
std::string format_break_even(Baselines& baselines, const std::string& query, reports::CpuBaseline baseline,
                              reports::TransferMode mode);

// Tabulates the break-even size and the speedup at the maximum size, for each CPU baseline and transfer mode.
std::string format_break_even_grid(Baselines& baselines, const std::string& query);

// Tabulates the break-even size of each of `queries`, for each CPU baseline and transfer mode.
std::string format_break_even_sizes(Baselines& baselines, const StringList& queries);

// Tabulates the speedup at the maximum size of each of `queries`, for each CPU baseline and transfer mode.
std::string format_gpu_speedups(Baselines& baselines, const StringList& queries);

}  // namespace docgen
