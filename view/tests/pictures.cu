// Kernels whose pictures browser-test checks. The program's argument selects them.
// This comment must stay text: </script><img src=x><b>bold &amp; {data} <!--
#include <string>

constexpr unsigned kThreadCount = 64;

// Loads with every stride from 0 to 33 elements, from global and from shared memory.
template <class T>
__global__ void load_strided(const T* in, T* out) {
  __shared__ T tile[34 * 32];
  for (unsigned i = threadIdx.x; i < 34 * 32; i += blockDim.x) tile[i] = in[i];
  __syncthreads();
  const unsigned stride = blockIdx.x * 11 + threadIdx.x / 32;
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x % 32 * stride];
  if (threadIdx.x % 3 == 0) out[blockIdx.x * blockDim.x + threadIdx.x] = in[threadIdx.x % 32UL * stride];
}

// Blelloch's exclusive scan of two elements for each thread.
__global__ void scan_work_efficient(const int* in, int* out) {
  extern __shared__ int sums[];
  const unsigned count = 2 * blockDim.x;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) sums[i] = in[i];
  for (unsigned stride = 1; stride < count; stride *= 2) {
    __syncthreads();
    const unsigned right = 2 * stride * (threadIdx.x + 1) - 1;
    if (right < count) sums[right] += sums[right - stride];
  }
  if (threadIdx.x == 0) sums[count - 1] = 0;
  for (unsigned stride = count / 2; stride > 0; stride /= 2) {
    __syncthreads();
    const unsigned right = 2 * stride * (threadIdx.x + 1) - 1;
    if (right >= count) continue;
    const int left_sum = sums[right - stride];
    sums[right - stride] = sums[right];
    sums[right] += left_sum;
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) out[i] = sums[i];
}

__device__ __noinline__ double add_values(double a, double b) { return a + b; }

__global__ void sum_with_shuffles(const double* in, double* out) {
  double sum = in[threadIdx.x];
  for (unsigned offset = 16; offset > 0; offset /= 2) sum = add_values(sum, __shfl_down_sync(~0U, sum, offset));
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

__global__ void rotate_with_warp_barrier(int* out) {
  __shared__ int tile[kThreadCount];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = static_cast<int>(threadIdx.x);
  __syncwarp();
  out[threadIdx.x] = tile[(threadIdx.x + 1) % kThreadCount];
  __syncthreads();
}

__global__ void read_previous_block(int* values) {
  values[blockIdx.x] = static_cast<int>(blockIdx.x);
  __syncthreads();
  if (blockIdx.x == 50) values[100] = values[49];
}

__global__ void fill_without_bounds_check(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = '<'; }

template <class T>
T* allocate_ones(unsigned count) {
  T* values = nullptr;
  cudaMallocManaged(&values, count * sizeof(T));
  for (unsigned i = 0; i < count; ++i) values[i] = T{1};
  return values;
}

template <class T>
void launch_load_strided() {
  load_strided<<<3, 12 * 32>>>(allocate_ones<T>(2000), allocate_ones<T>(2000));
}

int main(int, char** argv) {
  const std::string scenario = argv[1];
  int* const in = allocate_ones<int>(1000);
  int* const out = allocate_ones<int>(1000);
  if (scenario == "strides") {
    launch_load_strided<char>();
    launch_load_strided<float>();
    launch_load_strided<double>();
    launch_load_strided<float4>();
  } else if (scenario == "trees") {
    scan_work_efficient<<<1, 8, 16 * sizeof(int)>>>(in, out);
    sum_with_shuffles<<<1, kThreadCount>>>(allocate_ones<double>(kThreadCount), allocate_ones<double>(1));
  } else if (scenario == "races") {
    for (int launch = 0; launch < 100; ++launch) read_previous_block<<<2, 1>>>(in);
    rotate_with_warp_barrier<<<1, kThreadCount>>>(out);
    read_previous_block<<<64, 1>>>(in);
  } else {
    fill_without_bounds_check<<<4, 256>>>(out);
  }
  cudaDeviceSynchronize();
}
