// Multiply a sparse matrix by the vector x. The matrix has n nonzero elements, in compressed sparse row (CSR) format:
// row r has values[i] in column columns[i], for offsets[r] <= i < offsets[r + 1]. Set y[r] to the sum of
// values[i] * x[columns[i]] over row r, for each r < row_count. A row may be empty, and may repeat a column.
//
//   offsets = [0, 2, 2, 4]           1 0 2       1       201
//   columns = [0, 2, 1, 2]   means   0 0 0   *   10   =  0
//   values  = [1, 2, 3, 4]           0 3 4       100     430
//
// All pointers are device pointers, the arrays do not overlap, and n >= 1. The outputs are uninitialized on entry. Do
// not modify the inputs.
#include <cstddef>

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t n,
           std::size_t row_count) {
  // TODO
}
