// The operand values on which each form is executed, and the summary of its results that is recorded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "emulator/arithmetic/conformance/forms.h"

namespace emulator::conformance {

inline constexpr std::size_t kSampleCount = 1280;

// The number of leading samples whose results are recorded for an approximate form.
inline constexpr std::size_t kApproximateSampleCount = 256;

// kSampleCount zero-extended values for each operand in turn.
using Samples = std::vector<std::uint64_t>;

// Returns the values of the sources of `form`: every edge value, seeded random values, and then every pair of edge
// values in the first two sources.
Samples make_samples(const InstructionForm& form);

// Returns the first `count` values of `results`, in hexadecimal.
std::string format_values(const Samples& results, std::size_t count);

// Returns `results` with one fixed NaN for each NaN that .f64 arithmetic produced from several NaNs in `sources`. Which
// of those is propagated depends on the operand order that ptxas chooses.
Samples normalize_nans(const InstructionForm& form, const Samples& sources, Samples results);

// Returns a digest of the `results` of an exact `form` for `sources`, and the leading values of those of an approximate
// one.
std::string summarize_results(const InstructionForm& form, const Samples& sources, const Samples& results);

}  // namespace emulator::conformance
