#include "emulator/runtime/work.h"

#include "emulator/runtime/host_protection.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

constexpr double kNanosecondsPerCommand = 1000;

double event_clock_nanoseconds = 0;

}  // namespace

HostWork::HostWork(const cudaHostNodeParams& node_parameters) : parameters(node_parameters) {
  if (parameters.fn == nullptr) reject_null_argument("fn");
}

// The function can tell another host thread, unobserved, that the queue's earlier work is complete.
void HostWork::execute(Queue& queue) const {
  get_stream_order().wait_for_event(queue, {});
  complete_queue(queue);
  call_host_function(parameters.fn, parameters.userData);
}

void execute_work(const Work& work, Queue& queue) {
  check_sticky_error();
  unprotect_host_memory();
  advance_event_clock(kNanosecondsPerCommand);
  work.execute(queue);
}

void advance_event_clock(double nanoseconds) { event_clock_nanoseconds += nanoseconds; }
double read_event_clock() { return event_clock_nanoseconds; }

}  // namespace emulator::runtime
