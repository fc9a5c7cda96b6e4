// Generates the inputs of a case and runs its oracle, in memory that exposes the oracle's invalid accesses.
#pragma once

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/harness/case.h"
#include "bench/harness/host_memory.h"

namespace bench {

// The end of an array that adjoins inaccessible pages. The other end is less than a page away from them.
enum class GuardedEnd : std::uint8_t { kBack, kFront };

struct OracleOptions {
  GuardedEnd guarded_end = GuardedEnd::kBack;
  std::byte initial_output{};  // The value of each byte of an output before the call.
  int rounding_mode = FE_TONEAREST;
  unsigned timeout_seconds = 0;  // 0 for no limit.
};

// Returns `bytes` of zeroed memory between inaccessible pages.
Allocation allocate_guarded(std::size_t bytes, GuardedEnd guarded_end = GuardedEnd::kBack);

// Returns one allocation for each array of `call`, which is null unless the array is an input. Throws UsageError if a
// distribution crashes.
std::vector<Allocation> generate_inputs(const Case& call, const OracleOptions& options = {});

// Runs the oracle of `call` on `inputs`, which has a pointer from allocate_guarded() for each array that is an input.
// Returns one allocation for each array, which is null unless the array is an output. Throws UsageError if the oracle
// crashes, throws, writes to an input or accesses an element outside an array.
std::vector<Allocation> run_oracle(const Case& call, std::span<const std::byte* const> inputs,
                                   const OracleOptions& options = {});

std::vector<const std::byte*> list_pointers(const std::vector<Allocation>& allocations);

// Returns the number of valid elements of the output `array` of `call`, given the result `outputs` of run_oracle().
std::size_t get_valid_count(const Case& call, const Array& array, const std::vector<Allocation>& outputs);

}  // namespace bench
