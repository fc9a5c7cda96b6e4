#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <type_traits>
#include <utility>

#include "emulator/runtime/api_call.h"
#include "emulator/runtime/stream_order.h"

namespace emulator::runtime {

// A command that a stream executes at once, or that a graph node holds. The current API call constructs it.
struct Work {
  Work() = default;
  Work(const Work&) = default;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  [[nodiscard]] virtual cudaGraphNodeType get_node_type() const { return cudaGraphNodeTypeEmpty; }

  // Performs the command as the next one of `queue`. Managed and pinned memory is unprotected during the call.
  virtual void execute(Queue& /*queue*/) const {}

  const char* call_name = get_call_name();
  Site site = get_call_site();
};

using SharedWork = std::shared_ptr<const Work>;

template <class T>
SharedWork share_work(T&& work) {
  return SharedWork(static_cast<const Work*>(new std::remove_cvref_t<T>(std::forward<T>(work))));
}

// Calls a host function on the issuing thread.
struct HostWork : Work {
  explicit HostWork(const cudaHostNodeParams& node_parameters);

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return cudaGraphNodeTypeHost; }
  void execute(Queue& queue) const override;

  cudaHostNodeParams parameters;
};

// Executes `work` in `queue`. Fails if the sticky error is set.
void execute_work(const Work& work, Queue& queue);

// Adds `nanoseconds` to the clock that events read. It only makes elapsed times positive and grow with the work.
void advance_event_clock(double nanoseconds);
double read_event_clock();

}  // namespace emulator::runtime
