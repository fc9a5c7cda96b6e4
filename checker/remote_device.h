#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bench/harness/device.h"
#include "checker/runner_process.h"

namespace checker {

// A bench::Device that forwards every operation to the runner process, so that the harness verifies a submission with
// the same code as a variant.
class RemoteDevice : public bench::Device, private bench::Memory {
 public:
  explicit RemoteDevice(RunnerProcess& runner) : runner_(runner) {}

  // Resets the runner. The following calls use `options`.
  void start_case(const CallOptions& options);

  // Returns a function that calls the solver `solver_index` in the runner and stores its report in last_call().
  bench::Solve make_solver(std::size_t solver_index);
  [[nodiscard]] const CallReport& last_call() const { return last_call_; }

  bench::Memory& memory(bench::Placement /*placement*/) override { return *this; }
  bench::Timing time(const std::function<void()>& call) override;
  void record_fault(const bench::Fault& fault, const bench::Dataset& data) override { fault_handler(fault, data); }

  // Receives the fault for which bench::Trial::run throws.
  std::function<void(const bench::Fault& fault, const bench::Dataset& data)> fault_handler;

 private:
  bench::Allocation allocate(std::size_t bytes, const std::string& name) override;
  void write(std::byte* destination, std::span<const std::byte> source) override;
  void fill(std::span<std::byte> bytes, std::byte value) override;
  void read(std::span<const std::byte> bytes, const ChunkVisitor& visit) override;

  void send_command(const Command& command, std::span<const std::byte> bytes = {});

  RunnerProcess& runner_;
  std::vector<std::uint64_t> pending_releases_;  // Sent before the next command, because a deleter must not throw.
  CallOptions options_;
  CallReport last_call_;
};

}  // namespace checker
