// Asynchronous copies and mbarriers, through libcu++ and cooperative groups.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cub/device/device_transform.cuh>

#include <cuda/barrier>
#include <cuda/pipeline>
#include <numeric>

#include "emulator/runtime/test_kernels.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace emulator::testing {

namespace cg = cooperative_groups;
using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int kTileSize = 160;
constexpr int kTileCount = 5;

// Each kernel reverses every tile of `in` through shared memory. A copy aligned to 16 bytes is a bulk copy.
template <std::size_t Alignment>
__global__ void reverse_with_barrier(const int* in, int* out) {
  __shared__ alignas(16) int tile[kTileSize];
  __shared__ BlockBarrier barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kTileSize);
  block.sync();
  for (int first = 0; first < kTileCount * kTileSize; first += kTileSize) {
    cuda::memcpy_async(block, tile, in + first, cuda::aligned_size_t<Alignment>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    out[first + threadIdx.x] = tile[kTileSize - 1 - threadIdx.x];
    barrier.arrive_and_wait();
  }
}

static __global__ void reverse_with_pipeline(const int* in, int* out) {
  __shared__ int tiles[2][kTileSize];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int index = 0, fetched_count = 0; index < kTileCount; ++index) {
    for (; fetched_count < min(kTileCount, index + 2); ++fetched_count) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched_count % 2], in + fetched_count * kTileSize, sizeof tiles[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    out[index * kTileSize + threadIdx.x] = tiles[index % 2][kTileSize - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
}

static __global__ void reverse_with_groups(const int* in, int* out) {
  __shared__ int tiles[2][kTileSize];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tiles[0], in, sizeof tiles[0]);
  for (int index = 0; index < kTileCount; ++index) {
    cg::memcpy_async(block, tiles[(index + 1) % 2], in + (index + 1) % kTileCount * kTileSize, sizeof tiles[0]);
    cg::wait_prior<1>(block);
    out[index * kTileSize + threadIdx.x] = tiles[index % 2][kTileSize - 1 - threadIdx.x];
    block.sync();
  }
  cg::wait(block);
}

static __global__ void reverse_with_bulk_store(const int* in, int* out) {
  __shared__ alignas(16) int tile[kTileSize];
  for (int first = 0; first < kTileCount * kTileSize; first += kTileSize) {
    tile[kTileSize - 1 - threadIdx.x] = in[first + threadIdx.x];
    cuda::ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 37) {
      cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out + first, tile, sizeof tile);
      cuda::ptx::cp_async_bulk_commit_group();
      cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<0>());
    }
    __syncthreads();
  }
}

inline int* allocate_sequence(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  int* const memory = allocate_zeros(count);
  EXPECT_SUCCESS(cudaMemcpy(memory, values.data(), count * sizeof(int), cudaMemcpyHostToDevice));
  return memory;
}

TEST(AsyncCopy, CompletesThroughEachMechanism) {
  constexpr int kCount = kTileCount * kTileSize;
  const int* const in = allocate_sequence(kCount);
  std::vector<int> expected(kCount);
  for (int i = 0; i < kCount; ++i) expected[i] = (i / kTileSize + 1) * kTileSize - i % kTileSize;
  for (auto* const kernel : {reverse_with_barrier<4>, reverse_with_barrier<16>, reverse_with_pipeline,
                             reverse_with_groups, reverse_with_bulk_store}) {
    int* const out = allocate_zeros(kCount);
    kernel<<<1, kTileSize>>>(in, out);
    EXPECT_EQ(read_values(out, kCount), expected);
  }
}

// Thread i copies the first i of three elements, and fills the rest of its four with zeros.
static __global__ void copy_with_zero_fill(const int* in, int4* out) {
  __shared__ int4 vectors[4];
  vectors[threadIdx.x] = {-1, -1, -1, -1};
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(&vectors[threadIdx.x]))),
               "l"(in), "r"(4 * threadIdx.x)
               : "memory");
  out[threadIdx.x] = vectors[threadIdx.x];
}

TEST(AsyncCopy, ReadsOnlyTheSourceSize) {
  int* const out = allocate_zeros(16);
  copy_with_zero_fill<<<1, 4>>>(allocate_sequence(3), reinterpret_cast<int4*>(out));
  EXPECT_EQ(read_values(out, 16), (std::vector{0, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0, 0, 1, 2, 3, 0}));
}

struct Negate {
  __device__ int operator()(int value) const { return -value; }
};

TEST(AsyncCopy, TransformsAMisalignedRangeInPlace) {
  constexpr int kCount = 30'000;
  int* const values = allocate_sequence(kCount + 1);
  EXPECT_SUCCESS(cub::DeviceTransform::Transform(cuda::std::tuple(values + 1), values + 1, kCount,
                                                 cuda::proclaim_copyable_arguments(Negate())));
  std::vector<int> expected(kCount);
  std::iota(expected.rbegin(), expected.rend(), -kCount - 1);
  EXPECT_EQ(read_values(values + 1, kCount), expected);
}

static __global__ void __cluster_dims__(2) exchange_between_blocks(int* out) {
  __shared__ alignas(16) int tiles[2][32];
  __shared__ std::uint64_t barrier;
  const cg::cluster_group cluster = cg::this_cluster();
  tiles[0][threadIdx.x] = static_cast<int>(blockIdx.x) + 1;
  if (threadIdx.x == 0) cuda::ptx::mbarrier_init(&barrier, 1);
  cuda::ptx::fence_proxy_async();
  cluster.sync();
  if (threadIdx.x == 0) {
    const auto peer = static_cast<int>(blockIdx.x ^ 1);
    cuda::ptx::mbarrier_arrive_expect_tx(cuda::ptx::sem_release, cuda::ptx::scope_cta, cuda::ptx::space_shared,
                                         &barrier, sizeof tiles[0]);
    cuda::ptx::cp_async_bulk(cuda::ptx::space_cluster, cuda::ptx::space_shared, cluster.map_shared_rank(tiles[1], peer),
                             tiles[0], sizeof tiles[0], cluster.map_shared_rank(&barrier, peer));
  }
  while (!cuda::ptx::mbarrier_try_wait_parity(&barrier, 0)) {
  }
  if (threadIdx.x == 31) out[blockIdx.x] = tiles[1][31];
  cluster.sync();
}

TEST(AsyncCopy, ReachesAnotherBlockOfTheCluster) {
  int* const out = allocate_zeros(2);
  exchange_between_blocks<<<2, 32>>>(out);
  EXPECT_EQ(read_values(out, 2), (std::vector{2, 1}));
}

// In each phase every remaining thread adds its successor's value. Threads from 40 on leave after the first phase.
static __global__ void accumulate_in_phases(int* values) {
  __shared__ BlockBarrier barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  values[threadIdx.x] = 1;
  if (threadIdx.x >= 40) return barrier.arrive_and_drop();
  barrier.arrive_and_wait();
  for (int phase = 0; phase < 3; ++phase) {
    const int successor = values[(threadIdx.x + 1) % 40];
    barrier.wait(barrier.arrive());
    values[threadIdx.x] += successor;
    static_cast<void>(barrier.arrive());
    barrier.wait_parity(false);
  }
}

TEST(MemoryBarrier, OrdersPhasesAndDropsThreads) {
  int* const values = allocate_zeros(70);
  accumulate_in_phases<<<1, 70>>>(values);
  std::vector<int> expected(40, 8);
  expected.resize(70, 1);
  EXPECT_EQ(read_values(values, 70), expected);
}

}  // namespace emulator::testing
