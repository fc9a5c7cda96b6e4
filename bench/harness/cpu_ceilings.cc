#include "bench/harness/cpu_ceilings.h"

#include <benchmark/benchmark.h>
#include <omp.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <span>

#include "bench/harness/device.h"
#include "bench/harness/host_memory.h"
#include "bench/harness/pinned_threads.h"

namespace bench {
namespace {

// Returns the minimum time of several calls of `call`. The first calls also warm the caches.
double measure_min_seconds(const std::function<void()>& call) {
  constexpr int kMinCallCount = 2;
  constexpr int kMaxCallCount = 10;
  constexpr double kBudgetSeconds = 0.02;
  constexpr double kClockResolutionSeconds = 1e-9;
  double min_seconds = measure_wall_seconds(call);
  double total_seconds = min_seconds;
  for (int count = 1; count < kMinCallCount || (count < kMaxCallCount && total_seconds < kBudgetSeconds); ++count) {
    const double seconds = measure_wall_seconds(call);
    min_seconds = std::min(min_seconds, seconds);
    total_seconds += seconds;
  }
  return std::max(min_seconds, kClockResolutionSeconds);
}

// Returns `amount` per second. `process_part(part_index, part_count)` processes one of `part_count` equal parts of it.
reports::CpuCeiling measure_cpu_rates(double amount,
                                      const std::function<void(std::size_t, std::size_t)>& process_part) {
  const double one_core_seconds = measure_min_seconds([&] { process_part(0, 1); });
  const PinnedThreads pinned_threads;
  const double all_core_seconds = measure_min_seconds([&] {
#pragma omp parallel
    process_part(static_cast<std::size_t>(omp_get_thread_num()), static_cast<std::size_t>(omp_get_num_threads()));
  });
  // For a small amount, starting the threads takes longer than they save.
  return {.one_core = amount / one_core_seconds, .all_cores = amount / std::min(one_core_seconds, all_core_seconds)};
}

// Reads all of `source`, which must contain no zero byte, and writes all of `destination`.
void stream_bytes(std::span<const std::byte> source, std::span<std::byte> destination) {
  const std::size_t copied_bytes = std::min(source.size(), destination.size());
  std::memcpy(destination.data(), source.data(), copied_bytes);
  std::memset(destination.data() + copied_bytes, 1, destination.size() - copied_bytes);
  const void* zero_byte = std::memchr(source.data() + copied_bytes, 0, source.size() - copied_bytes);
  benchmark::DoNotOptimize(zero_byte);
}

// Reads and rewrites each of `bytes`. The C library has no function that does so.
[[gnu::target_clones("default", "avx2", "arch=x86-64-v4")]] void update_bytes(std::span<std::byte> bytes) {
  for (std::byte& byte : bytes) byte = ~byte;
}

// Executes at least `fma_count` scalar FMAs, on vectors of the type `Vector`.
template <class Vector>
[[gnu::always_inline]] inline void run_fma_chains(std::size_t fma_count) {
  constexpr std::size_t kChainCount = 12;  // Enough to fill two pipelines, and few enough for 16 registers.
  constexpr std::size_t kLaneCount = sizeof(Vector) / sizeof(float);
  const volatile float opaque_one = 1;  // GCC can lose the value of a float that is passed to DoNotOptimize.
  const Vector one = Vector{} + float{opaque_one};
  Vector chains[kChainCount];
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kChainCount; ++i) chains[i] = one + static_cast<float>(i);
  for (std::size_t executed_count = 0; executed_count < fma_count; executed_count += kChainCount * kLaneCount) {
#pragma GCC unroll 12
    for (Vector& chain : chains) chain = chain * one + one;
  }
  Vector sum{};
#pragma GCC unroll 12
  for (const Vector& chain : chains) sum += chain;
  benchmark::DoNotOptimize(sum);
}

using Float4 [[gnu::vector_size(16)]] = float;
using Float8 [[gnu::vector_size(32)]] = float;
using Float16 [[gnu::vector_size(64)]] = float;

// Function multiversioning: the loader selects the widest version that the CPU supports.
[[gnu::target("default")]] void run_fmas(std::size_t fma_count) { run_fma_chains<Float4>(fma_count); }
[[gnu::target("fma")]] void run_fmas(std::size_t fma_count) { run_fma_chains<Float8>(fma_count); }
[[gnu::target("avx512f")]] void run_fmas(std::size_t fma_count) { run_fma_chains<Float16>(fma_count); }

}  // namespace

reports::CpuCeiling measure_cpu_bandwidth(const reports::Workload& workload, std::size_t in_place_bytes) {
  constexpr double kMaxBytes = 1 << 30;  // A larger workload exceeds every cache too, and has the same bandwidth.
  const double scale = std::min(1.0, kMaxBytes / workload.total_bytes());
  struct Buffer {
    std::size_t bytes;
    Allocation memory;
  };
  const auto make_buffer = [&](std::size_t unscaled_bytes) {
    const auto bytes = static_cast<std::size_t>(scale * static_cast<double>(unscaled_bytes));
    Buffer buffer{bytes, allocate_host(bytes + 1)};  // The additional byte keeps the pointer non-null.
    fill_bytes({buffer.memory.get(), bytes}, std::byte{1});
    return buffer;
  };
  in_place_bytes = std::min({in_place_bytes, workload.bytes_read, workload.bytes_written});
  const Buffer source = make_buffer(workload.bytes_read - in_place_bytes);
  const Buffer destination = make_buffer(workload.bytes_written - in_place_bytes);
  const Buffer updated = make_buffer(in_place_bytes);
  return measure_cpu_rates(scale * workload.total_bytes(), [&](std::size_t part_index, std::size_t part_count) {
    const auto get_part = [&](const Buffer& buffer) {
      return std::span(buffer.memory.get() + buffer.bytes * part_index / part_count,
                       buffer.memory.get() + buffer.bytes * (part_index + 1) / part_count);
    };
    stream_bytes(get_part(source), get_part(destination));
    update_bytes(get_part(updated));
  });
}

reports::CpuCeiling measure_cpu_fp32_throughput() {
  const std::size_t fma_count = static_cast<std::size_t>(omp_get_max_threads()) << 25;  // About 1 ms for each core.
  return measure_cpu_rates(2 * static_cast<double>(fma_count), [&](std::size_t /*part_index*/, std::size_t part_count) {
    run_fmas(fma_count / part_count);
  });
}

}  // namespace bench
