// The interface between the harness and a processor that runs variants.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "bench/harness/dataset.h"
#include "bench/harness/host_memory.h"
#include "bench/harness/problem.h"

namespace bench {

// The allocation and copy operations of one address space. `name` identifies an allocation in error messages.
class Memory {
 public:
  using ChunkVisitor = std::function<void(std::size_t offset, std::span<const std::byte> chunk)>;

  virtual ~Memory() = default;
  virtual Allocation allocate(std::size_t bytes, const std::string& name) = 0;
  virtual void write(std::byte* destination, std::span<const std::byte> source) = 0;
  virtual void fill(std::span<std::byte> bytes, std::byte value) = 0;

  // Passes the contents of `bytes` to `visit_chunk` as consecutive host-readable chunks. No number spans two chunks.
  virtual void read(std::span<const std::byte> bytes, const ChunkVisitor& visit_chunk) = 0;
};

// A failure of the verification of one array.
struct Fault {
  enum Kind : std::uint8_t { kOutOfBoundsWrite, kInputModified, kWrongResult };
  Kind kind;
  std::string message;

  // The remaining fields apply to kWrongResult.
  std::size_t array_index = 0;
  std::size_t element_index = 0;   // That of the first wrong element.
  bool is_rounding_error = false;  // Every wrong element has a relative error that rounding could explain.
};

struct Timing {
  double seconds = 0;
  double overrun_seconds = 0;  // Time for which the device stayed busy after the timer stopped.
};

// The time to copy a case's inputs to a device and its outputs back, for each kind of host memory.
struct TransferTimes {
  double pageable_seconds = 0;
  double pinned_seconds = 0;
};

inline double measure_wall_seconds(const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Device {
 public:
  virtual ~Device() = default;
  virtual Memory& memory(Placement placement) = 0;

  // Times `call`, then waits until the device is idle.
  virtual Timing time(const std::function<void()>& call) = 0;

  // Times the transfers of `data`. Returns nullopt if this device cannot time them.
  virtual std::optional<TransferTimes> measure_transfers(const Dataset& /*data*/) { return std::nullopt; }

  // Trial::run calls this function before it throws for `fault`, which a call on `data` has caused.
  virtual void record_fault(const Fault& /*fault*/, const Dataset& /*data*/) {}
};

class HostMemory : public Memory {
 public:
  Allocation allocate(std::size_t bytes, const std::string& /*name*/) override { return allocate_host(bytes); }
  void write(std::byte* destination, std::span<const std::byte> source) override { copy_bytes(destination, source); }
  void fill(std::span<std::byte> bytes, std::byte value) override { fill_bytes(bytes, value); }
  void read(std::span<const std::byte> bytes, const ChunkVisitor& visit_chunk) override { visit_chunk(0, bytes); }
};

class HostDevice : public Device {
 public:
  Memory& memory(Placement /*placement*/) override { return memory_; }
  Timing time(const std::function<void()>& call) override { return {.seconds = measure_wall_seconds(call)}; }

 private:
  HostMemory memory_;
};

}  // namespace bench
