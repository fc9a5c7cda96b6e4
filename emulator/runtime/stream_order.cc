#include "emulator/runtime/stream_order.h"

#include <algorithm>
#include <utility>

namespace emulator::runtime {
namespace {

bool is_completed(const Epoch& epoch) { return epoch.tick <= epoch.timeline->completed_tick; }

const Timeline* get_timeline(const Epoch& epoch) { return epoch.timeline.get(); }

}  // namespace

std::uint64_t VectorClock::get_tick(const Timeline& timeline) const {
  const auto entry = std::ranges::lower_bound(epochs_, &timeline, {}, get_timeline);
  const bool has_entry = entry != epochs_.end() && entry->timeline.get() == &timeline;
  return std::max(has_entry ? entry->tick : 0, timeline.completed_tick);
}

void VectorClock::add(const Epoch& epoch) {
  if (is_completed(epoch)) return;
  const auto entry = std::ranges::lower_bound(epochs_, epoch.timeline.get(), {}, get_timeline);
  if (entry != epochs_.end() && entry->timeline == epoch.timeline) {
    entry->tick = std::max(entry->tick, epoch.tick);
    return;
  }
  epochs_.insert(entry, epoch);
  if (epochs_.size() == epochs_.capacity()) std::erase_if(epochs_, is_completed);
}

void VectorClock::join(const VectorClock& other) {
  for (const Epoch& epoch : other.epochs_) add(epoch);
}

void VectorClock::mark_completed() {
  for (const auto& [timeline, tick] : epochs_) timeline->completed_tick = std::max(timeline->completed_tick, tick);
  epochs_.clear();
}

void StreamOrder::join_implicit_predecessors(QueueType type, VectorClock& clock) const {
  if (type == QueueType::kLegacy) clock.join(blocking_clock_);
  if (type == QueueType::kBlocking) clock.join(legacy_clock_);
}

void StreamOrder::publish_clock(const Queue& queue) {
  if (queue.type == QueueType::kLegacy) legacy_clock_.join(queue.clock);
  if (queue.type == QueueType::kBlocking) blocking_clock_.join(queue.clock);
}

OperationOrder StreamOrder::enqueue(Queue& queue, bool is_kernel) {
  join_implicit_predecessors(queue.type, queue.clock);
  OperationOrder order{.epoch = {queue.timeline, ++queue.timeline->last_tick},
                       .predecessors = queue.clock,
                       .early_predecessors = queue.clock_before_kernel.value_or(queue.clock)};
  join_implicit_predecessors(queue.type, order.early_predecessors);
  queue.clock_before_kernel = is_kernel ? std::optional(queue.clock) : std::nullopt;
  queue.clock.add(order.epoch);
  device_clock_.add(order.epoch);
  publish_clock(queue);
  return order;
}

VectorClock StreamOrder::record_event(Queue& queue) {
  wait_for_event(queue, {});
  return queue.clock;
}

void StreamOrder::wait_for_event(Queue& queue, const VectorClock& clock) {
  join_implicit_predecessors(queue.type, queue.clock);
  queue.clock.join(clock);
  queue.clock_before_kernel.reset();
  publish_clock(queue);
}

Queue StreamOrder::make_node_queue(VectorClock predecessors) {
  const auto is_reusable = [&](const std::shared_ptr<Timeline>& timeline) {
    return predecessors.get_tick(*timeline) == timeline->last_tick;
  };
  auto timeline = std::ranges::find_if(node_timelines_, is_reusable);
  if (timeline == node_timelines_.end()) timeline = node_timelines_.insert(timeline, std::make_shared<Timeline>());
  return {.type = QueueType::kGraphNode, .timeline = *timeline, .clock = std::move(predecessors)};
}

void StreamOrder::synchronize(Queue& queue) {
  if (queue.type == QueueType::kLegacy) blocking_clock_.mark_completed();
  queue.clock.mark_completed();
}

}  // namespace emulator::runtime
