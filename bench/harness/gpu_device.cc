#include "bench/harness/gpu_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "bench/harness/ceiling_kernels.h"
#include "reports/statistics.h"
#include "support/errors.h"

namespace bench {
namespace {

constexpr std::size_t kStagingBytes = std::size_t{64} << 20;
constexpr std::size_t kMinFlushBytes = std::size_t{256} << 20;
constexpr std::size_t kCeilingBytes = std::size_t{1} << 30;

double measure_median(int sample_count, const std::function<double()>& measure) {
  std::vector<double> values(static_cast<std::size_t>(sample_count));
  std::ranges::generate(values, measure);
  return reports::compute_median(values);
}

void synchronize_device() { check(cudaDeviceSynchronize()); }

}  // namespace

Allocation PinnedMemory::allocate(std::size_t bytes, const std::string& /*name*/) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes));
  return {static_cast<std::byte*>(memory), [](void* pinned) { cudaFreeHost(pinned); }};
}

GpuMemory::GpuMemory() : staging_(PinnedMemory().allocate(kStagingBytes, "staging")) {}

Allocation GpuMemory::allocate(std::size_t bytes, const std::string& /*name*/) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {static_cast<std::byte*>(memory), [](void* device) { cudaFree(device); }};
}

void GpuMemory::write(std::byte* destination, std::span<const std::byte> source) {
  for (std::size_t offset = 0; offset < source.size(); offset += kStagingBytes) {
    const auto chunk = source.subspan(offset, std::min(kStagingBytes, source.size() - offset));
    copy_bytes(staging_.get(), chunk);
    check(cudaMemcpy(destination + offset, staging_.get(), chunk.size(), cudaMemcpyHostToDevice));
  }
}

void GpuMemory::fill(std::span<std::byte> bytes, std::byte value) {
  check(cudaMemset(bytes.data(), std::to_integer<int>(value), bytes.size()));
}

void GpuMemory::read(std::span<const std::byte> bytes, const ChunkVisitor& visit_chunk) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += kStagingBytes) {
    const std::size_t size = std::min(kStagingBytes, bytes.size() - offset);
    check(cudaMemcpy(staging_.get(), &bytes[offset], size, cudaMemcpyDeviceToHost));
    visit_chunk(offset, {staging_.get(), size});
  }
}

void GpuMemory::copy_pinned_round_trip(std::byte* device_buffer, std::size_t input_bytes, std::size_t output_bytes) {
  for (std::size_t offset = 0; offset < input_bytes; offset += kStagingBytes) {
    const std::size_t size = std::min(kStagingBytes, input_bytes - offset);
    check(cudaMemcpy(device_buffer + offset, staging_.get(), size, cudaMemcpyHostToDevice));
  }
  read({device_buffer, output_bytes}, [](std::size_t /*offset*/, std::span<const std::byte> /*chunk*/) {});
}

GpuDevice::GpuDevice(const GpuInfo& gpu)
    : flush_bytes_(std::max(kMinFlushBytes, 4 * gpu.l2_bytes)),
      flush_buffer_(device_memory_.allocate(flush_bytes_, "flush")) {
  device_memory_.fill({flush_buffer_.get(), flush_bytes_}, std::byte{0});
  int persisting_bytes = 0;
  check(cudaDeviceGetAttribute(&persisting_bytes, cudaDevAttrMaxPersistingL2CacheSize, 0));
  supports_persisting_l2_ = persisting_bytes > 0;
}

GpuDevice::Event GpuDevice::make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

Memory& GpuDevice::memory(Placement placement) {
  if (placement == Placement::kPageable) return pageable_memory_;
  if (placement == Placement::kPinned) return pinned_memory_;
  return device_memory_;
}

// Flushes L2 with a read kernel, which leaves clean cache lines. A write kernel would leave dirty lines, whose
// write-back would add to the time of the next call.
void GpuDevice::flush_l2_cache() {
  synchronize_device();
  if (supports_persisting_l2_) check(cudaCtxResetPersistingL2Cache());
  launch_read_kernel({flush_buffer_.get(), flush_bytes_});
}

Timing GpuDevice::time(const std::function<void()>& call) {
  // `call` is enqueued while the flush kernel runs, which hides the launch latency.
  flush_l2_cache();
  check(cudaEventRecord(start_event_.get()));
  call();
  check(cudaGetLastError());
  check(cudaEventRecord(stop_event_.get()));
  check(cudaStreamSynchronize(nullptr));

  // The first synchronization waits for work on other streams. The second measures the overhead of synchronizing.
  const double first_sync_seconds = measure_wall_seconds(synchronize_device);
  const double idle_sync_seconds = measure_wall_seconds(synchronize_device);
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_event_.get(), stop_event_.get()));
  return {.seconds = milliseconds / 1e3, .overrun_seconds = first_sync_seconds - idle_sync_seconds};
}

double GpuDevice::measure_fp32_ceiling() {
  constexpr std::size_t kThreadCount = std::size_t{1} << 22;  // At least 15 waves, so that the last has little effect.
  const Allocation results = device_memory_.allocate(kThreadCount * sizeof(float), "results");
  const auto launch_kernel = [&] { launch_fma_kernel({reinterpret_cast<float*>(results.get()), kThreadCount}); };
  return 2.0 * kFmasPerThread * kThreadCount / measure_median(9, [&] { return time(launch_kernel).seconds; });
}

reports::Ceilings GpuDevice::measure_ceilings(std::size_t bytes) {
  const Allocation source = device_memory_.allocate(bytes, "source");
  const Allocation destination = device_memory_.allocate(bytes, "destination");
  device_memory_.fill({source.get(), bytes}, std::byte{0});
  const auto measure_bandwidth = [&](const std::function<void()>& operation) {
    return static_cast<double>(bytes) / measure_median(9, [&] { return time(operation).seconds; });
  };
  return {.copy = 2 * measure_bandwidth([&] {
                    check(cudaMemcpyAsync(destination.get(), source.get(), bytes, cudaMemcpyDeviceToDevice));
                  }),
          .read = measure_bandwidth([&] { launch_read_kernel({source.get(), bytes}); }),
          .write = measure_bandwidth([&] { check(cudaMemsetAsync(destination.get(), 1, bytes)); }),
          .fp32 = measure_fp32_ceiling()};
}

std::optional<TransferTimes> GpuDevice::measure_transfers(const Dataset& data) {
  TransferTimes times;
  for (std::size_t array_index = 0; array_index < data.call().arrays.size(); ++array_index) {
    const std::span<const std::byte> input = data.input(array_index);
    const std::size_t output_bytes = data.expected(array_index).size();
    const std::size_t bytes = std::max({input.size(), output_bytes, std::size_t{1}});
    const Allocation device_buffer = device_memory_.allocate(bytes, "transfer");
    const Allocation host_buffer = allocate_host(output_bytes);
    device_memory_.fill({device_buffer.get(), bytes}, std::byte{0});
    fill_bytes({host_buffer.get(), output_bytes}, std::byte{0});  // Keeps page faults out of the timed copy.
    const auto measure_copies = [&](const std::function<void()>& copy) {
      const auto copy_and_synchronize = [&] {
        copy();
        synchronize_device();
      };
      return measure_median(bytes > kStagingBytes ? 1 : 3, [&] { return measure_wall_seconds(copy_and_synchronize); });
    };
    times.pageable_seconds += measure_copies([&] {
      check(cudaMemcpy(device_buffer.get(), input.data(), input.size(), cudaMemcpyHostToDevice));
      check(cudaMemcpy(host_buffer.get(), device_buffer.get(), output_bytes, cudaMemcpyDeviceToHost));
    });
    times.pinned_seconds +=
        measure_copies([&] { device_memory_.copy_pinned_round_trip(device_buffer.get(), input.size(), output_bytes); });
  }
  return times;
}

GpuInfo characterize_gpu() {
  GpuInfo gpu = query_gpu_info();
  check(cudaSetDevice(0));
  gpu.built_for = query_read_kernel_arch();
  if (gpu.built_for == 0) {
    throw support::EnvironmentError(
        fmt::format("this build has no code for the {}; create one with ./primlab bundle --arch {}", gpu.name,
                    gpu.compute_capability));
  }
  GpuDevice device(gpu);
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&gpu.free_bytes, &total_bytes));
  gpu.ceilings = device.measure_ceilings(std::min(kCeilingBytes, gpu.free_bytes / 3));
  return gpu;
}

}  // namespace bench
