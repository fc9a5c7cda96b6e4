// problem: zip/pair_max
// expect: passed
// The function of a transformed sequence returns a tuple of references to its arguments.
#include <climits>
#include <cstddef>

#include "lib/prim.cuh"

using Row = cuda::std::tuple<int, char>;

struct SwapColumns {
  __host__ __device__ auto operator()(const char& b, const int& a) const { return cuda::std::tie(a, b); }
};

struct SelectMaxRow {
  __host__ __device__ Row operator()(const Row& left, const Row& right) const { return left < right ? right : left; }
};

void solve(const int* a, const char* b, int* out_a, char* out_b, std::size_t n) {
  const auto rows = prim::transformed(prim::zip(b, a), SwapColumns{});
  prim::reduce(rows, prim::zip(out_a, out_b), n, Row{INT_MIN, CHAR_MIN}, SelectMaxRow{});
}
