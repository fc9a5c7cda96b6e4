// The events of streams.h.
#include <atomic>

#include "emulator/emulator.h"
#include "emulator/runtime/capture.h"
#include "emulator/runtime/stream_races.h"
#include "emulator/runtime/streams.h"

namespace emulator::runtime {
namespace {

std::atomic<bool> was_elapsed_time_read = false;

void create_event(cudaEvent_t* handle, unsigned flags) {
  cudaEvent_t& result = dereference(handle, "event");
  check_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
  auto& event = create_object<Event>();
  event.flags = flags;
  result = get_handle(event);
}

void synchronize_event(Event& event) {
  check_not_captured(event);
  check_unsafe_call();
  complete_operations(event.clock);
  check_sticky_error();
}

double read_event_nanoseconds(Event& event) {
  synchronize_event(event);
  if ((event.flags & cudaEventDisableTiming) != 0 || !event.nanoseconds) {
    fail_call(cudaErrorInvalidResourceHandle, "an event has no time stamp",
              "Both events must have been recorded, and created without cudaEventDisableTiming.");
  }
  return *event.nanoseconds;
}

}  // namespace

EventWork::EventWork(cudaGraphNodeType node_type, cudaEvent_t handle)
    : type(node_type), event(share_object(get_object<Event>(handle))) {}

void EventWork::execute(Queue& queue) const {
  if (type == cudaGraphNodeTypeWaitEvent) return get_stream_order().wait_for_event(queue, event->clock);
  event->clock = get_stream_order().record_event(queue);
  event->nanoseconds = read_event_clock();
  event->position = {};
}

void record_event(Stream& stream, cudaEvent_t event) {
  if (stream.position.capture) {
    get_object<Event>(event).position = stream.position;
  } else {
    submit_work(stream, share_work(EventWork(cudaGraphNodeTypeEventRecord, event)));
  }
}

extern "C" {

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return run_api_call([&] { create_event(event, 0); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return run_api_call([&] { create_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return run_api_call([&] { destroy_object(get_object<Event>(event).handle); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return run_api_call([&] { record_event(get_stream(stream), event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return run_api_call([&] {
    check_flags(flags, cudaEventRecordExternal);
    if (flags == 0) return record_event(get_stream(stream), event);
    submit_work(get_stream(stream), share_work(EventWork(cudaGraphNodeTypeEventRecord, event)));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return run_api_call([&] {
    check_flags(flags, cudaEventWaitExternal);
    Stream& waiting_stream = get_stream(stream);
    const auto& awaited_event = get_object<Event>(event);
    if (flags == 0 && (waiting_stream.position.capture || awaited_event.position.capture)) {
      return join_capture(waiting_stream, awaited_event);
    }
    submit_work(waiting_stream, share_work(EventWork(cudaGraphNodeTypeWaitEvent, event)));
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return run_api_call([&] { synchronize_event(get_object<Event>(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return run_api_call([&] { synchronize_event(get_object<Event>(event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return run_api_call([&] {
    const double nanoseconds =
        read_event_nanoseconds(get_object<Event>(end)) - read_event_nanoseconds(get_object<Event>(start));
    dereference(milliseconds, "ms") = static_cast<float>(nanoseconds / 1e6);
    was_elapsed_time_read = true;
  });
}
}

}  // namespace emulator::runtime

bool emulator::has_measured_event_time() { return runtime::was_elapsed_time_read; }
