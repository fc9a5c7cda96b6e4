// Explains a failure of verification.
#pragma once

#include <cstddef>

#include "bench/harness/device.h"
#include "checker/finding.h"

namespace checker {

// Returns the finding for `fault`, which a call on `data` has caused. Its `size` and `input` are not set. `is_large`
// states that every fully checked size has passed.
Finding make_fault_finding(const bench::Fault& fault, const bench::Dataset& data, bool is_large);

// Changes the wrong-result `finding` to state that rounding is the only difference.
void attribute_to_rounding(Finding& finding);

}  // namespace checker
