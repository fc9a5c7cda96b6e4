// Describes the sizes at which the GPU is faster than the CPU, for the terminal and for the documents.
#pragma once

#include <span>
#include <string>

#include "reports/lower_bound.h"
#include "reports/speedup.h"

namespace reports {

// Returns the sizes of `points` at which the speedup exceeds 1, without extrapolation: "from 2^16", "only at 2^12 to
// 2^14", "at every size" or "at no size". Returns "not measured" if `points` is empty.
std::string format_winning_sizes(std::span<const SpeedupPoint> points);

// Formats a text table of the break-even sizes of each series of `rows` that was timed at several sizes. Returns an
// empty string if there is none. If `recorded_gpu` is not null, its lower bounds stand in for the GPU rows.
std::string format_break_even_table(std::span<const Summary> rows, const RecordedGpu* recorded_gpu);

}  // namespace reports
