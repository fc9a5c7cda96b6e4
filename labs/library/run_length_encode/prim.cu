// One call of the library.
#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const unsigned* in, unsigned* out_keys, unsigned* out_lengths, std::size_t* count, std::size_t n) {
  prim::run_length_encode(in, out_keys, out_lengths, count, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
