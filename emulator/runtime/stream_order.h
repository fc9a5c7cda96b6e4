// The happens-before relation among the operations in streams. The emulator executes an operation when it is issued,
// and uses this relation to judge what a GPU could have done. All host threads count as one, because their own
// synchronization is not observed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace emulator::runtime {

// A totally ordered sequence of operations, which are numbered by ticks from 1.
struct Timeline {
  std::uint64_t last_tick = 0;
  std::uint64_t completed_tick = 0;  // The host has waited for the operations up to this one.
};

// Identifies an operation.
struct Epoch {
  std::shared_ptr<Timeline> timeline;
  std::uint64_t tick = 0;
};

// A set of operations that includes the predecessors of its members, and every operation that the host has waited for.
class VectorClock {
 public:
  // Returns the tick of the last operation of `timeline` in the set.
  [[nodiscard]] std::uint64_t get_tick(const Timeline& timeline) const;

  void add(const Epoch& epoch);
  void join(const VectorClock& other);

  // Records that the host has waited for the operations in the set.
  void mark_completed();

 private:
  std::vector<Epoch> epochs_;  // Sorted by timeline.
};

enum class QueueType : std::uint8_t { kLegacy, kBlocking, kNonBlocking, kGraphNode, kHost };

// The ordering state of a stream, or of one execution of a graph node.
struct Queue {
  QueueType type = QueueType::kBlocking;
  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();
  VectorClock clock;
  std::optional<VectorClock> clock_before_kernel;  // Set if the queue's last command is a kernel.
};

struct OperationOrder {
  Epoch epoch;
  VectorClock predecessors;

  // The predecessors of what a programmatic dependent launch does before it waits for the preceding kernel.
  VectorClock early_predecessors;
};

class StreamOrder {
 public:
  // Appends an operation to `queue`.
  OperationOrder enqueue(Queue& queue, bool is_kernel);

  // Returns the operations that an event captures if it is recorded in `queue`.
  VectorClock record_event(Queue& queue);

  // Orders the later operations of `queue` after those in `clock`.
  void wait_for_event(Queue& queue, const VectorClock& clock);

  // Returns a queue for at most one operation, which follows those in `predecessors` and no others.
  Queue make_node_queue(VectorClock predecessors);

  // Record that the host has waited for `queue`, or for all queues.
  void synchronize(Queue& queue);
  void synchronize_device() { device_clock_.mark_completed(); }

 private:
  // The legacy default stream and the blocking streams wait for each other.
  void join_implicit_predecessors(QueueType type, VectorClock& clock) const;
  void publish_clock(const Queue& queue);

  VectorClock legacy_clock_;
  VectorClock blocking_clock_;
  VectorClock device_clock_;
  std::vector<std::shared_ptr<Timeline>> node_timelines_;  // Reused, so that clocks do not grow with each graph launch.
};

}  // namespace emulator::runtime
