// One call of the library.
#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const unsigned* a, const unsigned* b, unsigned* out, std::size_t a_size, std::size_t b_size) {
  prim::merge(a, b, out, a_size, b_size);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
