#include "emulator/runtime/capture.h"

#include <algorithm>
#include <thread>
#include <unordered_set>
#include <utility>

#include "emulator/runtime/graph.h"
#include "emulator/runtime/instance.h"

namespace emulator::runtime {

struct Capture {
  std::shared_ptr<Graph> graph;  // Null once the capture has ended.
  unsigned long long id = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  std::vector<Stream*> streams;  // The first one began the capture.
  bool is_invalidated = false;
};

namespace {

constexpr std::string_view kCaptureCause =
    "Between cudaStreamBeginCapture and cudaStreamEndCapture, work is recorded and does not run. Use only asynchronous "
    "calls in the captured streams, and move the others outside the capture.";

struct CaptureState {
  std::vector<std::shared_ptr<Capture>> active_captures;
  unsigned long long last_id = 0;
};

thread_local cudaStreamCaptureMode thread_capture_mode = cudaStreamCaptureModeGlobal;

[[noreturn]] void invalidate_capture(Capture& capture, cudaError_t error, const char* message) {
  capture.is_invalidated = true;
  fail_call(error, message, kCaptureCause);
}

Capture& get_capture(const Stream& stream) {
  if (!stream.position.capture) fail_call(cudaErrorIllegalState, "the stream is not being captured", kCaptureCause);
  return *stream.position.capture;
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode, Graph* graph, std::span<const cudaGraphNode_t> nodes) {
  if (stream.queue.type == QueueType::kLegacy) {
    fail_call(cudaErrorStreamCaptureUnsupported, "the legacy default stream cannot be captured",
              "Capture a stream from cudaStreamCreate.");
  }
  if (stream.position.capture) fail_call(cudaErrorIllegalState, "the stream is already being captured", kCaptureCause);
  auto& state = get_instance<CaptureState>();
  stream.position = {std::make_shared<Capture>(share_object(graph != nullptr ? *graph : create_object<Graph>()),
                                               ++state.last_id, mode),
                     {nodes.begin(), nodes.end()}};
  stream.position.capture->streams.push_back(&stream);
  state.active_captures.push_back(stream.position.capture);
}

// Returns the graph.
std::shared_ptr<Graph> end_capture(Capture& capture) {
  std::shared_ptr<Graph> graph = std::move(capture.graph);
  auto& captures = get_instance<CaptureState>().active_captures;
  for (Stream* stream : capture.streams) stream->position = {};
  std::erase_if(captures, [&](const auto& other) { return other.get() == &capture; });
  return graph;
}

// Returns whether the stream that began `capture` has waited for the work of the other streams.
bool is_joined(const Capture& capture) {
  std::vector<cudaGraphNode_t> unvisited = capture.streams.front()->position.dependencies;
  std::unordered_set<cudaGraphNode_t> ancestors;
  while (!unvisited.empty()) {
    const auto& node = get_object<GraphNode>(unvisited.back());
    unvisited.pop_back();
    if (!ancestors.insert(get_handle(node)).second) continue;
    for (const GraphNode* dependency : node.dependencies) unvisited.push_back(get_handle(*dependency));
  }
  return std::ranges::all_of(capture.streams, [&](const Stream* stream) {
    return std::ranges::all_of(stream->position.dependencies, [&](auto node) { return ancestors.contains(node); });
  });
}

void add_capture_dependencies(Stream& stream, std::span<const cudaGraphNode_t> nodes) {
  std::vector<cudaGraphNode_t>& dependencies = stream.position.dependencies;
  for (cudaGraphNode_t node : nodes) {
    if (!std::ranges::contains(dependencies, node)) dependencies.push_back(node);
  }
}

Capture* find_implicit_capture(const Stream& stream) {
  if (stream.queue.type != QueueType::kLegacy) return nullptr;
  for (const auto& capture : get_instance<CaptureState>().active_captures) {
    for (const Stream* captured : capture->streams) {
      if (captured->queue.type == QueueType::kBlocking) return capture.get();
    }
  }
  return nullptr;
}

cudaStreamCaptureStatus get_capture_status(const Stream& stream) {
  if (find_implicit_capture(stream) != nullptr) fail_call_silently(cudaErrorStreamCaptureImplicit);
  if (!stream.position.capture) return cudaStreamCaptureStatusNone;
  return stream.position.capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

}  // namespace

void capture_work(Stream& stream, const SharedWork& work) {
  if (get_capture(stream).is_invalidated) fail_call_silently(cudaErrorStreamCaptureInvalidated);
  stream.position.dependencies = {get_handle(get_capture(stream).graph->add_node(work, stream.position.dependencies))};
}

void join_capture(Stream& stream, const Event& event) {
  const std::shared_ptr<Capture>& capture = event.position.capture;
  if (!capture) {
    if (!event.nanoseconds) return;
    invalidate_capture(get_capture(stream), cudaErrorStreamCaptureIsolation,
                       "a captured stream waits for an event that was recorded outside the capture");
  }
  if (!capture->graph) {
    fail_call(cudaErrorInvalidValue, "the event was last recorded in a capture that has ended", kCaptureCause);
  }
  if (stream.queue.type == QueueType::kLegacy) {
    invalidate_capture(*capture, cudaErrorStreamCaptureImplicit, "the legacy default stream cannot join a capture");
  }
  if (!stream.position.capture) {
    stream.position.capture = capture;
    capture->streams.push_back(&stream);
  } else if (stream.position.capture != capture) {
    invalidate_capture(*capture, cudaErrorStreamCaptureMerge, "the stream and the event are in different captures");
  }
  add_capture_dependencies(stream, event.position.dependencies);
}

void abort_capture(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.position.capture;
  if (!capture) return;
  if (capture->streams.front() == &stream) return destroy_object(end_capture(*capture)->handle);
  std::erase(capture->streams, &stream);
}

void abort_all_captures() {
  const auto& captures = get_instance<CaptureState>().active_captures;
  while (!captures.empty()) abort_capture(*captures.back()->streams.front());
}

void check_implicit_capture_dependency(const Stream& stream) {
  if (Capture* const capture = find_implicit_capture(stream)) {
    invalidate_capture(*capture, cudaErrorStreamCaptureImplicit,
                       "the legacy default stream is used while a blocking stream is being captured");
  }
}

void check_not_captured(const Stream& stream) {
  check_implicit_capture_dependency(stream);
  if (stream.position.capture) {
    invalidate_capture(get_capture(stream), cudaErrorStreamCaptureUnsupported, "the stream is being captured");
  }
}

void check_not_captured(const Event& event) {
  if (const std::shared_ptr<Capture>& capture = event.position.capture) {
    invalidate_capture(*capture, capture->graph ? cudaErrorCapturedEvent : cudaErrorInvalidValue,
                       "the event was last recorded in a capture");
  }
}

void check_no_capture() {
  for (const auto& capture : get_instance<CaptureState>().active_captures) {
    invalidate_capture(*capture, cudaErrorStreamCaptureUnsupported, "a stream is being captured");
  }
}

void check_unsafe_call() {
  if (thread_capture_mode == cudaStreamCaptureModeRelaxed) return;
  for (const auto& capture : get_instance<CaptureState>().active_captures) {
    const bool is_prohibited =
        capture->thread == std::this_thread::get_id()
            ? capture->mode != cudaStreamCaptureModeRelaxed
            : capture->mode == cudaStreamCaptureModeGlobal && capture->mode == thread_capture_mode;
    if (is_prohibited) invalidate_capture(*capture, cudaErrorStreamCaptureUnsupported, "a stream is being captured");
  }
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return run_api_call([&] { begin_capture(get_stream(stream), mode, nullptr, {}); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*edges*/, std::size_t count,
                                          cudaStreamCaptureMode mode) {
  return run_api_call(
      [&] { begin_capture(get_stream(stream), mode, &get_object<Graph>(graph), view_nodes(dependencies, count)); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return run_api_call([&] {
    store_if_requested(graph, nullptr);
    Stream& origin = get_stream(stream);
    Capture& capture = get_capture(origin);
    if (capture.streams.front() != &origin) {
      invalidate_capture(capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
    }
    if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id()) {
      invalidate_capture(capture, cudaErrorStreamCaptureWrongThread, "the capture began in another thread");
    }
    const bool is_invalidated = capture.is_invalidated;
    if (!is_invalidated && is_joined(capture)) return store_if_requested(graph, get_handle(*end_capture(capture)));
    abort_capture(origin);
    if (is_invalidated) fail_call_silently(cudaErrorStreamCaptureInvalidated);
    fail_call(cudaErrorStreamCaptureUnjoined, "a stream that joined the capture has work that the capture omits",
              "Record an event in each other stream, and make the stream that began the capture wait for it.");
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return run_api_call([&] { dereference(status, "pCaptureStatus") = get_capture_status(get_stream(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edges, std::size_t* count) {
  return run_api_call([&] {
    const CapturePosition& position = get_stream(stream).position;
    dereference(status, "captureStatus_out") = get_capture_status(get_stream(stream));
    if (*status != cudaStreamCaptureStatusActive) return;
    auto& default_edges = get_instance<std::vector<cudaGraphEdgeData>>();
    default_edges.resize(std::max(default_edges.size(), position.dependencies.size()));
    store_if_requested(id, position.capture->id);
    store_if_requested(graph, get_handle(*position.capture->graph));
    store_if_requested(dependencies, position.dependencies.data());
    store_if_requested(edges, default_edges.data());
    store_if_requested(count, position.dependencies.size());
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* /*edges*/, std::size_t count, unsigned flags) {
  return run_api_call([&] {
    Stream& captured = get_stream(stream);
    get_capture(captured);
    check_flags(flags, cudaStreamSetCaptureDependencies);
    const auto nodes = std::vector(std::from_range, view_nodes(dependencies, count));
    if (flags == cudaStreamSetCaptureDependencies) captured.position.dependencies.clear();
    add_capture_dependencies(captured, nodes);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return run_api_call([&] { std::swap(thread_capture_mode, dereference(mode, "mode")); });
}
}

}  // namespace emulator::runtime
