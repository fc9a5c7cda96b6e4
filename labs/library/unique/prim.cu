// One call of the library.
#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const unsigned* in, unsigned* out, std::size_t* count, std::size_t n) { prim::unique(in, out, count, n); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
