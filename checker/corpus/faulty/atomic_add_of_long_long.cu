// problem: reduce/sum
// expect: compile-error
// atomicAdd has an overload for unsigned long long, but none for long long.
#include <cooperative_groups.h>

#include <cstddef>

__global__ void reduce_sum(const int* in, long long* out, std::size_t n) {
  std::size_t i = cooperative_groups::this_grid().thread_rank();
  if (i < n) atomicAdd(out, static_cast<long long>(in[i]));  // <- here
}

void solve(const int* in, long long* out, std::size_t n) {
  cudaMemset(out, 0, sizeof *out);
  reduce_sum<<<(n + 255) / 256, 256>>>(in, out, n);
}
