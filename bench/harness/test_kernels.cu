#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/scan.h>

#include "bench/harness/test_kernels.h"
#include "bench/harness/variant.h"

namespace bench::testing {
namespace {

__global__ void scan_serially(const float* in, float* out, std::size_t n) {
  double sum = 0;
  for (std::size_t i = 0; i < n; ++i) out[i] = static_cast<float>(sum += in[i]);
}

struct AddProduct {
  using Pair = cuda::std::tuple<int, int>;

  __device__ Pair operator()(const Pair& left, const Pair& right) const {
    return {cuda::std::get<0>(left) + cuda::std::get<0>(right) * cuda::std::get<1>(right), cuda::std::get<1>(left)};
  }
};

}  // namespace

void launch_serial_scan(const float* in, float* out, std::size_t n, unsigned thread_count, cudaStream_t stream) {
  scan_serially<<<1, thread_count, 0, stream>>>(in, out, n);
}

void scan_with_product_operator(const int* a, const int* b, int* out, std::size_t n) {
  thrust::exclusive_scan(thrust::device, thrust::make_zip_iterator(a, b), thrust::make_zip_iterator(a + n, b + n),
                         thrust::make_zip_iterator(out, scratch<int>(n)), AddProduct::Pair{0, 0}, AddProduct{});
}

}  // namespace bench::testing
