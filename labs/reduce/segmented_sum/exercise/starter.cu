// Set out[s] to the sum of in[offsets[s]] to in[offsets[s + 1] - 1], for each s < segment_count. `offsets` has
// segment_count + 1 non-decreasing elements, from 0 to n. The sum of an empty segment is 0.
//
//   in = [1, 2, 3, 4, 5, 6], offsets = [0, 2, 2, 5, 6]   gives   out = [3, 0, 12, 6]
//
// All pointers are device pointers, the arrays do not overlap, and n >= 1. The outputs are uninitialized on entry. Do
// not modify the inputs.
#include <cstddef>

void solve(const float* in, const int* offsets, float* out, std::size_t n, std::size_t segment_count) {
  // TODO
}
