#pragma once

#include <string>

#include "reports/lower_bound.h"
#include "tools/docgen/baselines.h"

namespace docgen {

// Returns the maximum rates and the minimum latencies in those `baselines` that have the GPU of kDefaultReport. The
// name in the result refers to `baselines`.
reports::RecordedGpu derive_recorded_gpu(Baselines& baselines);

// Returns the text of reports/recorded_gpu.cc, which defines reports::kRecordedGpu as `gpu`.
std::string format_recorded_gpu_source(const reports::RecordedGpu& gpu);

// Tabulates the rates and latencies of `gpu`.
std::string format_recorded_gpu_table(const reports::RecordedGpu& gpu);

}  // namespace docgen
