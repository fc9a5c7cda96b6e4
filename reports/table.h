#pragma once

#include <span>
#include <string>

#include "reports/lower_bound.h"
#include "reports/summary.h"

namespace reports {

// Formats `variants`, which all belong to one case and must not be empty, as a text table. If `recorded_gpu` is not
// null, the table ends with that GPU's lower bound.
std::string format_table(std::span<const Summary> variants, const RecordedGpu* recorded_gpu = nullptr);

}  // namespace reports
