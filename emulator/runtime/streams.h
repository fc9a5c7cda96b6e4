// Streams, events and stream capture.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "emulator/runtime/handles.h"
#include "emulator/runtime/stream_order.h"
#include "emulator/runtime/work.h"

namespace emulator::runtime {

struct Capture;

// A position in a capture: the nodes on which the next node depends.
struct CapturePosition {
  std::shared_ptr<Capture> capture;  // Null outside a capture.
  std::vector<cudaGraphNode_t> dependencies;
};

using LaunchAttributes = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

struct Stream : Object {
  using Handle = cudaStream_t;
  static constexpr std::string_view kTypeName = "stream";
  static constexpr cudaError_t kInvalidHandleError = cudaErrorInvalidResourceHandle;

  Queue queue;
  LaunchAttributes attributes;
  CapturePosition position;
};

struct Event : Object {
  using Handle = cudaEvent_t;
  static constexpr std::string_view kTypeName = "event";
  static constexpr cudaError_t kInvalidHandleError = cudaErrorInvalidResourceHandle;

  unsigned flags = 0;
  VectorClock clock;
  std::optional<double> nanoseconds;  // Set once the event has been recorded.
  CapturePosition position;
};

// Records `event`, or waits for it.
struct EventWork : Work {
  EventWork(cudaGraphNodeType node_type, cudaEvent_t handle);

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return type; }
  void execute(Queue& queue) const override;

  cudaGraphNodeType type;
  std::shared_ptr<Event> event;
};

// Returns the stream of `handle`, which may denote a default stream.
Stream& get_stream(cudaStream_t handle);

// Executes `work` in `stream`, or adds it to the graph that the stream is captured into.
void submit_work(Stream& stream, const SharedWork& work);

// Records `event` in `stream`.
void record_event(Stream& stream, cudaEvent_t event);

// Wait for `stream` or for all streams. They fail if the sticky error is set, or if a capture forbids the wait.
void synchronize_stream(Stream& stream);
void synchronize_all_streams();

}  // namespace emulator::runtime
