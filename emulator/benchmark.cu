// Prints the CPU time that the emulator needs for four common kernels. docs/emulator.md has the commands.
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <ctime>
#include <vector>

namespace {

constexpr int kBlockThreads = 256;
constexpr int kTileWidth = 16;

__global__ void add_vectors(const float* a, const float* b, float* sums, int count) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < count) sums[index] = a[index] + b[index];
}

__global__ void multiply_matrices(const float* a, const float* b, float* product, unsigned width) {
  __shared__ float tile_a[kTileWidth][kTileWidth];
  __shared__ float tile_b[kTileWidth][kTileWidth];
  const unsigned row = blockIdx.y * kTileWidth + threadIdx.y;
  const unsigned column = blockIdx.x * kTileWidth + threadIdx.x;
  float sum = 0;
  for (unsigned first = 0; first < width; first += kTileWidth) {
    tile_a[threadIdx.y][threadIdx.x] = a[row * width + first + threadIdx.x];
    tile_b[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * width + column];
    __syncthreads();
    for (int k = 0; k < kTileWidth; ++k) sum += tile_a[threadIdx.y][k] * tile_b[k][threadIdx.x];
    __syncthreads();
  }
  product[row * width + column] = sum;
}

__global__ void sum_blocks(const float* in, float* sums) {
  __shared__ float tile[kBlockThreads];
  tile[threadIdx.x] = in[blockIdx.x * kBlockThreads + threadIdx.x];
  for (unsigned stride = kBlockThreads / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) tile[threadIdx.x] += tile[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = tile[0];
}

__global__ void count_samples(const unsigned* samples, unsigned* bins) {
  atomicAdd(&bins[samples[blockIdx.x * blockDim.x + threadIdx.x]], 1U);
}

// Returns a device array of `count` pseudorandom integers below 256.
template <class T>
T* make_device_array(int count) {
  std::vector<T> values(count);
  for (unsigned index = 0; index < values.size(); ++index) values[index] = static_cast<T>(index * 2654435761U >> 24);
  T* array = nullptr;
  cudaMalloc(&array, values.size() * sizeof(T));
  cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

template <class Launch>
void print_cpu_time(const char* name, Launch launch) {
  const std::clock_t start = std::clock();
  launch();
  cudaDeviceSynchronize();
  std::printf("%-12s %.4f s\n", name, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

}  // namespace

int main() {
  constexpr int kVectorSize = 1 << 24;
  constexpr int kMatrixWidth = 512;
  constexpr int kSampleCount = 1 << 20;
  const float* const a = make_device_array<float>(kVectorSize);
  const float* const b = make_device_array<float>(kVectorSize);
  const unsigned* const samples = make_device_array<unsigned>(kSampleCount);
  unsigned* const bins = make_device_array<unsigned>(256);
  float* out = nullptr;
  cudaMalloc(&out, kVectorSize * sizeof(float));

  print_cpu_time("vector add",
                 [&] { add_vectors<<<kVectorSize / kBlockThreads, kBlockThreads>>>(a, b, out, kVectorSize); });
  const dim3 tile_grid(kMatrixWidth / kTileWidth, kMatrixWidth / kTileWidth);
  print_cpu_time("matmul",
                 [&] { multiply_matrices<<<tile_grid, dim3(kTileWidth, kTileWidth)>>>(a, b, out, kMatrixWidth); });
  print_cpu_time("reduction", [&] { sum_blocks<<<kSampleCount / kBlockThreads, kBlockThreads>>>(a, out); });
  print_cpu_time("histogram", [&] { count_samples<<<kSampleCount / kBlockThreads, kBlockThreads>>>(samples, bins); });
  return cudaDeviceReset();
}
