// Runs GPU variants on the emulator.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/harness/dataset.h"
#include "bench/harness/trial.h"
#include "emulator/emulator.h"
#include "reports/counter.h"
#include "reports/report.h"

namespace bench {

// Device memory of the emulator. It needs no guard bands or poison values, because the emulator tracks the bounds of
// each allocation and the initialization of each byte.
class EmulatedMemory : public Memory {
 public:
  Allocation allocate(std::size_t bytes, const std::string& name) override {
    return {emulator::allocate_memory(bytes, name), emulator::free_memory};
  }
  void write(std::byte* destination, std::span<const std::byte> source) override {
    std::ranges::copy(source, emulator::map_memory_for_writing({destination, source.size()}).begin());
  }
  void fill(std::span<std::byte> bytes, std::byte value) override {
    std::ranges::fill(emulator::map_memory_for_writing(bytes), value);
  }
  void read(std::span<const std::byte> bytes, const ChunkVisitor& visit) override {
    visit(0, emulator::read_memory(bytes));
  }
};

// Runs calls on the emulator. If `counts` is not null, each call overwrites it with that call's counts. Findings go to
// the handler that emulator::set_finding_handler has installed.
class EmulatedDevice : public HostDevice {
 public:
  explicit EmulatedDevice(emulator::Counts* counts) : counts_(counts) {}

  Memory& memory(Placement placement) override {
    return placement == Placement::kDevice ? device_memory_ : HostDevice::memory(placement);
  }

  // Waits for the work that `call` enqueues. Returns a zero Timing, because the duration of an emulated call does not
  // predict its duration on a GPU.
  Timing time(const std::function<void()>& call) override {
    const auto call_and_synchronize = [&] {
      call();
      emulator::synchronize_device();
    };
    counts_ != nullptr ? void(*counts_ = emulator::collect_counts(call_and_synchronize)) : call_and_synchronize();
    return {};
  }

 private:
  EmulatedMemory device_memory_;
  emulator::Counts* counts_;
};

// The value of each reports::Counter for one call.
struct CounterTotals {
  std::array<std::uint64_t, reports::kCounters.names.size()> values{};
  bool has_depth_counters = false;

  std::uint64_t& operator[](reports::Counter counter) { return values.at(static_cast<std::size_t>(counter)); }
  std::uint64_t operator[](reports::Counter counter) const { return values.at(static_cast<std::size_t>(counter)); }
};

// Convert `totals` to and from a JSON object with one field per counter, as in an emulated report row. `from_json`
// requires every field, except that the depth counters may all be absent.
void to_json(reports::Json& json, const CounterTotals& totals);
void from_json(const reports::Json& json, CounterTotals& totals);

// Sums the per-site values of `counts` over all sites.
CounterTotals sum_counts(const emulator::Counts& counts);

// The emulator's counts for one memory operation on one source line.
struct LineCounts {
  std::string file;
  unsigned line = 0;
  std::string operation;
  std::uint64_t requests = 0;
  std::uint64_t bytes = 0;
  std::uint64_t sectors = 0;
  std::uint64_t bank_conflicts = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, file, line, operation, requests, bytes, sectors, bank_conflicts)

// Sums the per-site values of `counts` for each operation and each line that `find_line` returns, in ascending order.
std::vector<LineCounts> sum_counts_by_line(const emulator::Counts& counts,
                                           const std::function<emulator::SourceLine(emulator::Site)>& find_line);

}  // namespace bench
