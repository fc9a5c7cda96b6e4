#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "bench/harness/case.h"
#include "bench/harness/host_memory.h"
#include "bench/harness/tolerance_estimate.h"

namespace bench {

// A case's inputs and expected outputs, in host memory. Variants never receive a pointer to either.
class Dataset {
 public:
  // Generates the inputs of `call` and runs its oracle. Throws UsageError if the problem's own code fails.
  explicit Dataset(Case call);

  // Returns the bytes of host memory that a Dataset of `call` allocates.
  static std::size_t compute_required_bytes(const Case& call);

  [[nodiscard]] const Case& call() const { return call_; }

  // Returns an ID that is unique within the process, even if this dataset reuses the address of a destroyed one.
  [[nodiscard]] std::uint64_t id() const { return id_; }

  // input() and expected() return the input bytes and the expected output bytes of `call().arrays[array_index]`. The
  // span is empty if the array is not an input or not an output, respectively.
  [[nodiscard]] std::span<const std::byte> input(std::size_t array_index) const;
  [[nodiscard]] std::span<const std::byte> expected(std::size_t array_index) const;

  // bytes_read() and bytes_written() return the minimum memory traffic of any correct solution, in bytes.
  [[nodiscard]] std::size_t bytes_read() const;
  [[nodiscard]] std::size_t bytes_written() const;

  // The estimate is a cache: refining it changes no verdict, so a constant Dataset allows that.
  [[nodiscard]] const ToleranceEstimate& get_estimate() const { return *estimate_; }
  [[nodiscard]] bool refine_estimate() const { return estimate_->refine(*this); }

 private:
  Case call_;
  std::uint64_t id_;
  std::vector<Allocation> inputs_;
  std::vector<Allocation> expected_;
  std::unique_ptr<ToleranceEstimate> estimate_;
};

}  // namespace bench
