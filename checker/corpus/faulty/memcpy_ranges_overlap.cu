// problem: zip/weighted_scan
// expect: cuda-error
// An inclusive scan is shifted right in place by cudaMemcpy, whose source and destination must not overlap.
#include <cstddef>

__global__ void scan_products(const int* a, const int* b, int* out, std::size_t n) {
  int sum = 0;
  for (std::size_t i = 0; i < n; ++i) out[i] = sum += a[i] * b[i];
}

void solve(const int* a, const int* b, int* out, std::size_t n) {
  scan_products<<<1, 1>>>(a, b, out, n);
  cudaMemcpy(out + 1, out, (n - 1) * sizeof(int), cudaMemcpyDeviceToDevice);  // <- here
  cudaMemset(out, 0, sizeof(int));
}
