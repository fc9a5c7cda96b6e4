// Convolve the row-major matrix `in` with the 5 by 5 matrix `filter`. `in` and `out` have row_count rows and
// column_count columns. out[row][column] is the sum of filter[i][j] * in[row + i - 2][column + j - 2] for all i < 5 and
// j < 5, where an element outside `in` counts as 0. For example, if filter[1][2] = 100, filter[2][2] = 1, filter[2][3]
// = 10, and all other weights are 0:
//
//   in = [1, 2, 3,   gives   out = [ 21,  32,   3,
//         4, 5, 6]                  154, 265, 306]
//
// All pointers are device pointers, the arrays do not overlap, and both dimensions are at least 1. The outputs are
// uninitialized on entry. Do not modify the inputs.
#include <cstddef>

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  // TODO
}
