// Kernels whose sectors and bank conflicts are known, both by calculation and from Nsight Compute.
// Each runs as 4 blocks of 256 threads, which is 32 warps, on two arrays of kCountedFloats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace emulator::testing {

inline constexpr std::size_t kCountedFloats = 1 << 16;

__device__ inline unsigned get_thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): these index products cannot overflow.
__global__ void copy_coalesced(const float* in, float* out) { out[get_thread_index()] = in[get_thread_index()]; }
__global__ void copy_with_offset(const float* in, float* out) { out[get_thread_index()] = in[get_thread_index() + 1]; }
__global__ void copy_strided(const float* in, float* out) { out[get_thread_index() * 2] = in[get_thread_index() * 8]; }
__global__ void broadcast_element(const float* in, float* out) { out[get_thread_index()] = in[blockIdx.x]; }

__global__ void copy_vectorized(const float* in, float* out) {
  reinterpret_cast<float4*>(out)[get_thread_index()] = reinterpret_cast<const float4*>(in)[get_thread_index()];
}

__global__ void sum_struct_members(const float* in, float* out) {
  struct Point {
    float x, y, z;
  };
  const Point& point = reinterpret_cast<const Point*>(in)[get_thread_index()];
  out[get_thread_index()] = point.x + point.y + point.z;
}

__global__ void copy_with_partial_tail(const float* in, float* out) {
  for (unsigned i = get_thread_index(); i < 3000; i += 1024) out[i] = in[i];
}

template <int Padding>
__global__ void transpose_tile(const float* in, float* out) {
  __shared__ float tile[32][32 + Padding];
  const unsigned first_index = blockIdx.x * 1024 + threadIdx.x % 32;
  for (unsigned row = threadIdx.x / 32; row < 32; row += 8) tile[row][threadIdx.x % 32] = in[first_index + row * 32];
  __syncthreads();
  for (unsigned row = threadIdx.x / 32; row < 32; row += 8) out[first_index + row * 32] = tile[threadIdx.x % 32][row];
}

// A tree reduction with interleaved addressing. `volatile` prevents nvcc from merging adjacent loads.
__global__ void reduce_interleaved(const float* in, float* out) {
  __shared__ volatile float sums[256];
  sums[threadIdx.x] = in[get_thread_index()];
  for (unsigned stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    const unsigned i = 2 * stride * threadIdx.x;
    if (i < 256) sums[i] = sums[i] + sums[i + stride];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void reverse_shared_doubles(const float* in, float* out) {
  __shared__ double values[512];
  values[2 * threadIdx.x] = in[get_thread_index()];
  __syncthreads();
  out[get_thread_index()] = static_cast<float>(values[2 * (255 - threadIdx.x)]);
}

// Each lane adds to the word `Stride * (lane % WordCount)` of its block's shared memory.
template <unsigned WordCount, unsigned Stride>
__global__ void add_to_shared_words(const float* in, float* out) {
  __shared__ int sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&sums[threadIdx.x % WordCount * Stride], static_cast<int>(in[get_thread_index()]));
  __syncthreads();
  out[get_thread_index()] = static_cast<float>(sums[threadIdx.x]);
}

// Only the lanes of each warp that have the parity of the iteration load in it.
__global__ void sum_alternate_rows(const float* in, float* out) {
  float sum = 0;
#pragma unroll 1
  for (unsigned row = 0; row < 4; ++row) {
    if ((threadIdx.x + row) % 2 == 0) sum += in[row * 1024 + get_thread_index()];
  }
  out[get_thread_index()] = sum;
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

struct CountedKernel {
  const char* name;
  void (*kernel)(const float*, float*);
  std::uint64_t load_sectors;
  std::uint64_t store_sectors;
  std::uint64_t load_conflicts;
  std::uint64_t store_conflicts;
  std::uint64_t atomic_conflicts = 0;
};

// The expected counts of each kernel. A warp's 32 consecutive floats occupy 4 sectors, so 32 warps access 128 sectors.
inline const std::array<CountedKernel, 15> kCountedKernels{{
    {"copy_coalesced", copy_coalesced, 128, 128, 0, 0},
    {"copy_with_offset", copy_with_offset, 160, 128, 0, 0},
    {"copy_strided", copy_strided, 1024, 256, 0, 0},
    {"broadcast_element", broadcast_element, 32, 128, 0, 0},
    {"copy_vectorized", copy_vectorized, 512, 512, 0, 0},
    {"sum_struct_members", sum_struct_members, 1152, 128, 0, 0},  // Three loads, each over all 12 sectors.
    {"copy_with_partial_tail", copy_with_partial_tail, 375, 375, 0, 0},
    {"transpose_tile", transpose_tile<0>, 512, 512, 3968, 0},  // 128 requests, each with 32 words in one bank.
    {"transpose_padded_tile", transpose_tile<1>, 512, 512, 0, 0},
    // In each block, each of the three shared-memory accesses has 4 + 6 + 7 + 7 + 7 + 3 + 1 = 35 bank conflicts.
    {"reduce_interleaved", reduce_interleaved, 128, 4, 280, 140},
    {"reverse_shared_doubles", reverse_shared_doubles, 128, 128, 64,
     64},  // Each half-warp has a two-way bank conflict.
    {"add_to_distinct_words", add_to_shared_words<32, 1>, 128, 128, 0, 0, 0},
    {"add_to_strided_words", add_to_shared_words<32, 4>, 128, 128, 0, 0, 96},
    {"add_to_four_words", add_to_shared_words<4, 1>, 128, 128, 0, 0, 224},  // Eight lanes update each word.
    {"sum_alternate_rows", sum_alternate_rows, 512, 128, 0, 0},
}};

}  // namespace emulator::testing
