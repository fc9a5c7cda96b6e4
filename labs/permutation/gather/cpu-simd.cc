#include <cstddef>

#include "labs/common/simd/registration.h"
#include "labs/common/simd/threads.h"

namespace problems {
namespace {

// The loads are independent, so the core already keeps as many in flight as it can. A gather instruction performs one
// load for each lane, so vectors would not help, and a software prefetch makes this loop slower.
template <class T>
void solve(const T* in, const unsigned* map, T* out, std::size_t n) {
  for_each_thread_range(n, sizeof(T) + sizeof(unsigned), [=](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) out[i] = in[map[i]];
  });
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
