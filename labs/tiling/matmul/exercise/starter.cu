// Write the product of the m by k matrix `a` and the k by n matrix `b` to the m by n matrix `c`. All three are row-
// major: c[row * n + column] is the sum of a[row * k + i] * b[i * n + column] for all i < k.
//
//   m = 1, n = 3, k = 2
//   a = [1, 10]   b = [1, 2, 3,   gives   c = [41, 52, 63]
//                      4, 5, 6]
//
// All pointers are device pointers, the arrays do not overlap, and m, n and k are at least 1. The outputs are
// uninitialized on entry. Do not modify the inputs.
#include <cstddef>

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  // TODO
}
