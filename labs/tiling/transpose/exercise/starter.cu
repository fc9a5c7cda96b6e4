// Write the transpose of `in`, which has row_count rows and column_count columns, to `out`, which has column_count rows
// and row_count columns. Both are row-major: out[column * row_count + row] = in[row * column_count + column].
//
//   in = [1, 2, 3,   gives   out = [1, 4,
//         4, 5, 6]                  2, 5,
//                                   3, 6]
//
// All pointers are device pointers, the arrays do not overlap, and both dimensions are at least 1. The outputs are
// uninitialized on entry. Do not modify the inputs.
#include <cstddef>

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  // TODO
}
