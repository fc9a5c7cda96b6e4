// Times a correct submission on a GPU. Each timing function returns report rows.
#pragma once

#include <cstddef>
#include <string_view>

#include "bench/harness/device.h"
#include "bench/harness/gpu_info.h"
#include "reports/report.h"

namespace checker {

// The variant name of a submission in report rows.
inline constexpr std::string_view kSubmittedVariant = "yours";

// Returns 2^24, or `problem.largest_size` if that is smaller.
std::size_t get_timed_size(const bench::Problem& problem);

// Times `solve` on `device` for the dtype, layout and seed of `spec`. Every sample has new inputs and is verified, so
// a submission cannot reuse a cached result.
reports::Json time_submission(const bench::Problem& problem, bench::CaseSpec spec, const bench::Solve& solve,
                              bench::Device& device, const bench::GpuInfo& gpu);

// Times the `prim` and `kernel` variants of `problem`, if this program has them. A variant that does not
// support `spec.dtype` is timed with the problem's default dtype.
reports::Json time_lab_variants(const bench::Problem& problem, bench::CaseSpec spec, const bench::GpuInfo& gpu);

}  // namespace checker
