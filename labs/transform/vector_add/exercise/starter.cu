// For each i in [0, n), set out[i] to a[i] + b[i].
//
//   a   = [ 1,  2,  3]
//   b   = [10, 20, 30]
//   out = [11, 22, 33]
//
// All pointers are device pointers, the arrays do not overlap, and n >= 1. The outputs are uninitialized on entry. Do
// not modify the inputs.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;

// A kernel runs on the GPU, once in each thread. threadIdx.x is the thread's index within its block, blockIdx.x is the
// block's index within the grid, and blockDim.x is the number of threads per block.
__global__ void add_vectors(const float* a, const float* b, float* out, std::size_t n) {
  // TODO: compute this thread's index in the grid, and write the element of `out` at that index.
}

// This function runs on the CPU. It launches the kernel in `block_count` blocks of kThreadsPerBlock threads.
void solve(const float* a, const float* b, float* out, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  add_vectors<<<block_count, kThreadsPerBlock>>>(a, b, out, n);
}
