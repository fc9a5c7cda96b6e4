// problem: transform/pivot_invert
// expect: compile-error
// The call operator lacks __device__. Because the caller is a __host__ __device__ template, nvcc only warns, and
// generates a kernel that does not work.
#include <cstddef>

struct UpdateElement {
  std::size_t pos;
  double value;
  double operator()(std::size_t i, double element) const { return i == pos ? 1 / element : -element / value; }
};

template <class Function>
__host__ __device__ void apply_in_place(Function function, double* elements, std::size_t i) {
  elements[i] = function(i, elements[i]);
}

__global__ void update_column(UpdateElement update, double* h, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) apply_in_place(update, h, i);
}

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  update_column<<<(n + 255) / 256, 256>>>({pos, value}, h, n);
}
