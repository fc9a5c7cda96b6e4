// Tests the emulator's counters, its schedule and its thread traces, on code that nvcc compiled.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "emulator/counted_kernels.cuh"
#include "emulator/emulator.h"

namespace emulator::testing {
namespace {

template <class T>
T* allocate_managed(std::size_t count) {
  T* memory = nullptr;
  cudaMallocManaged(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}

TEST(Counts, MatchExpectedSectorsAndBankConflicts) {
  auto* const in = allocate_managed<float>(kCountedFloats);
  auto* const out = allocate_managed<float>(kCountedFloats);
  for (const CountedKernel& counted_kernel : kCountedKernels) {
    SCOPED_TRACE(counted_kernel.name);
    std::map<Operation, AccessCounts> totals;
    const Counts counts = collect_counts([&] { counted_kernel.kernel<<<4, 256>>>(in, out); });
    for (const auto& [key, site_counts] : counts.sites) totals[key.operation] += site_counts;
    EXPECT_EQ(totals[Operation::kGlobalLoad].sectors, counted_kernel.load_sectors);
    EXPECT_EQ(totals[Operation::kGlobalStore].sectors, counted_kernel.store_sectors);
    EXPECT_EQ(totals[Operation::kSharedLoad].bank_conflicts, counted_kernel.load_conflicts);
    EXPECT_EQ(totals[Operation::kSharedStore].bank_conflicts, counted_kernel.store_conflicts);
    EXPECT_EQ(totals[Operation::kSharedAtomic].bank_conflicts, counted_kernel.atomic_conflicts);
  }
}

// Appends the index of each thread to `queue`, whose element 0 is the number of entries.
__global__ void append_thread_index(int* queue) {
  queue[1 + atomicAdd(queue, 1)] = static_cast<int>(get_thread_index());
}

std::vector<int> record_execution_order() {
  int* const queue = allocate_managed<int>(513);
  append_thread_index<<<4, 128>>>(queue);
  cudaDeviceSynchronize();
  return {queue + 1, queue + 513};
}

TEST(Schedule, IsReproducibleAndIsNotInIndexOrder) {
  const std::vector<int> order = record_execution_order();
  EXPECT_EQ(record_execution_order(), order);
  EXPECT_FALSE(std::is_sorted(order.begin(), order.begin() + 128));
  EXPECT_GT(order[128], order[256]);
}

__global__ void negate_element(float* values) { values[get_thread_index()] = -values[get_thread_index()]; }

TEST(Trace, HasTheValuesOfOneThread) {
  auto* const values = allocate_managed<float>(128);
  cudaDeviceSynchronize();
  values[69] = 1.5F;
  std::string trace;
  get_settings().traced_thread = ThreadIndex{1, 5};
  get_settings().write_trace = [&](const SourceLine& /*line*/, std::string_view text) { trace += text; };
  negate_element<<<2, 64>>>(values);
  get_settings() = {};
  EXPECT_THAT(trace, ::testing::MatchesRegex("thread 5 of block 1 of .*negate_element"
                                             "loads 1.5 from element 69 [^.]*stores -1.5 to element 69 [^.]*"));
}

}  // namespace
}  // namespace emulator::testing
