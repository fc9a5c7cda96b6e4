// problem: zip/pair_max
// expect: wrong-result
// The packed key holds column `b` as an unsigned char, so a negative char compares greater than a positive one.
#include <climits>
#include <cstddef>

__global__ void find_max_row(const int* a, const char* b, int* out_a, char* out_b, std::size_t n) {
  long long max_key = LLONG_MIN;
  for (std::size_t i = threadIdx.x; i < n; i += 32) {
    max_key = max(max_key, a[i] * 256LL + static_cast<unsigned char>(b[i]));
  }
  for (int offset = 16; offset > 0; offset /= 2) max_key = max(max_key, __shfl_xor_sync(0xffffffff, max_key, offset));
  if (threadIdx.x != 0) return;
  *out_a = static_cast<int>(max_key >> 8);
  *out_b = static_cast<char>(max_key);
}

void solve(const int* a, const char* b, int* out_a, char* out_b, std::size_t n) {
  find_max_row<<<1, 32>>>(a, b, out_a, out_b, n);
}
