#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "bench/harness/dataset.h"
#include "bench/harness/device.h"
#include "bench/harness/gpu_info.h"

namespace bench {

class PinnedMemory : public HostMemory {
 public:
  Allocation allocate(std::size_t bytes, const std::string& name) override;
};

// Global memory. Transfers use a pinned staging buffer, which is several times faster than pageable memory.
class GpuMemory : public Memory {
 public:
  GpuMemory();
  Allocation allocate(std::size_t bytes, const std::string& name) override;
  void write(std::byte* destination, std::span<const std::byte> source) override;
  void fill(std::span<std::byte> bytes, std::byte value) override;
  void read(std::span<const std::byte> bytes, const ChunkVisitor& visit_chunk) override;

  // Copies `input_bytes` from the staging buffer to `device_buffer` and `output_bytes` back, as a program whose arrays
  // are in pinned memory would.
  void copy_pinned_round_trip(std::byte* device_buffer, std::size_t input_bytes, std::size_t output_bytes);

 private:
  Allocation staging_;
};

// Times calls with CUDA events on the default stream, each from a cold L2 cache.
class GpuDevice : public Device {
 public:
  explicit GpuDevice(const GpuInfo& gpu);

  Memory& memory(Placement placement) override;
  Timing time(const std::function<void()>& call) override;

  // Measures the copy, read and write bandwidths on buffers of `bytes` bytes, and the FP32 throughput.
  reports::Ceilings measure_ceilings(std::size_t bytes);

  // Times cudaMemcpy from and to pageable memory, such as a std::vector's, and from and to pinned memory.
  std::optional<TransferTimes> measure_transfers(const Dataset& data) override;

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;
  static Event make_event();

  void flush_l2_cache();
  double measure_fp32_ceiling();

  GpuMemory device_memory_;
  HostMemory pageable_memory_;
  PinnedMemory pinned_memory_;
  std::size_t flush_bytes_;
  Allocation flush_buffer_;
  bool supports_persisting_l2_ = false;
  Event start_event_ = make_event();
  Event stop_event_ = make_event();
};

// Returns query_gpu_info() plus the fields that need a CUDA context: `built_for`, `free_bytes` and `ceilings`.
GpuInfo characterize_gpu();

}  // namespace bench
