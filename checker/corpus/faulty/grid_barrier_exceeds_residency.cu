// problem: transform/pivot_invert
// expect: timeout
// Every block spins until all blocks have arrived. This deadlocks when the grid has more blocks than can be resident,
// because the remaining blocks never start.
#include <cstddef>

__device__ void synchronize_grid(unsigned* arrived_block_count) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived_block_count, 1);
    while (atomicAdd(arrived_block_count, 0) < gridDim.x) continue;  // <- here
    __threadfence();
  }
  __syncthreads();
}

__global__ void update_column(double* h, std::size_t n, std::size_t pos, double value, unsigned* arrived_block_count) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  double pivot = h[pos];
  synchronize_grid(arrived_block_count);
  if (i < n) h[i] = i == pos ? 1 / pivot : -h[i] / value;
}

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  unsigned* arrived_block_count;
  cudaMalloc(&arrived_block_count, sizeof(unsigned));
  cudaMemset(arrived_block_count, 0, sizeof(unsigned));
  update_column<<<(n + 1023) / 1024, 1024>>>(h, n, pos, value, arrived_block_count);
  cudaFree(arrived_block_count);
}
