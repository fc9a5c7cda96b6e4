// Set counts[b] to the number of the n samples in `in` that equal b, for each b < bin_count. Every sample is at least 0
// and less than bin_count. bin_count is usually 256, but may be too large for shared memory.
//
//   in = [1, 0, 3, 3, 1, 3], bin_count = 4   gives   counts = [1, 2, 0, 3]
//
// All pointers are device pointers, the arrays do not overlap, and n >= 1. The outputs are uninitialized on entry. Do
// not modify the inputs.
#include <cstddef>

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  // TODO
}
