// Tests the findings about asynchronous copies, mbarriers, matrix instructions and surfaces.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include <string>

#include "emulator/emulator.h"
#include "emulator/runtime/test_kernels.cuh"

namespace emulator::testing {
namespace {

// Expects that `kernel` has exactly one finding, of `kind` and with `text` in its message, in one block of 64 threads.
void expect_finding(void (*kernel)(int*), FindingKind kind, const std::string& text) {
  std::vector<Finding> findings;
  set_finding_handler([&](const Finding& finding) { findings.push_back(finding); });
  kernel<<<1, 64>>>(allocate_zeros(64));
  reset_state();
  set_finding_handler({});
  ASSERT_EQ(findings.size(), 1) << text;
  EXPECT_EQ(findings[0].kind, kind);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, text, findings[0].message);
}

__global__ void read_latest_group(int* data) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &data[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(1);
  data[threadIdx.x] = tile[threadIdx.x];
}

__global__ void synchronize_before_wait(int* data) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &data[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  data[threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void overwrite_bulk_source(int* data) {
  __shared__ alignas(16) int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;" ::"l"(data),
               "r"(static_cast<unsigned>(__cvta_generic_to_shared(tile)))
               : "memory");
  *static_cast<volatile int*>(tile) = 2;
}

TEST(AsyncCopyFindings, AnAccessMustFollowTheWait) {
  expect_finding(read_latest_group, FindingKind::kRace, "an asynchronous copy may still be writing it");
  expect_finding(synchronize_before_wait, FindingKind::kRace, "with no synchronization between them");
  expect_finding(overwrite_bulk_source, FindingKind::kRace, "an asynchronous copy may still be reading it");
}

template <unsigned Count, bool SynchronizesInitialization>
__global__ void wait_at_memory_barrier(int* /*data*/) {
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0) __mbarrier_init(&barrier, Count);
  SynchronizesInitialization ? __syncthreads() : __syncwarp();
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
}

TEST(MemoryBarrierFindings, TheCountAndTheInitializationAreChecked) {
  expect_finding(wait_at_memory_barrier<65, true>, FindingKind::kDivergentBarrier, "with 1 pending arrivals");
  expect_finding(wait_at_memory_barrier<64, false>, FindingKind::kRace, "writes barrier");
}

__global__ void transpose_in_partial_warp(int* data) {
  if (threadIdx.x == 5) return;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(data[threadIdx.x]));
}

__global__ void use_null_surface(int* data) { data[threadIdx.x] = surf1Dread<int>(0, 0); }

TEST(InstructionFindings, InvalidWarpsAndHandlesAbortTheLaunch) {
  expect_finding(transpose_in_partial_warp, FindingKind::kCudaError, "fewer than 32 live threads");
  expect_finding(use_null_surface, FindingKind::kOutOfBounds, "invalid surface object");
}

}  // namespace
}  // namespace emulator::testing
