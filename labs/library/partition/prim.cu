// One call of the library.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/scan/compact/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

// CUB writes the rejected elements backwards from the end of its one output. This index map gives the same layout.
struct ReverseIndex {
  std::size_t size;
  __host__ __device__ std::size_t operator()(std::size_t index) const { return size - 1 - index; }
};

void solve(const float* in, float* out, std::size_t* count, std::size_t n) {
  prim::partition(in, out, prim::permuted(out, prim::transformed(prim::counting(), ReverseIndex{n})), count, n,
                  IsPositive{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
