#include "emulator/runtime/stream_order.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <random>
#include <set>
#include <vector>

#include "emulator/runtime/pending_accesses.h"

namespace emulator::runtime {
namespace {

constexpr AccessMode kRead{};
constexpr AccessMode kWrite{.is_write = true};
constexpr AccessMode kAtomic{.is_write = true, .is_atomic = true};

// One region, and the queues that access it.
struct Device {
  StreamOrder order;
  PendingAccesses pending;

  // Issues a kernel, and returns its conflicts. `is_early` puts its accesses before its wait for the previous kernel.
  std::vector<Conflict> launch(Queue& queue, AccessMode mode, const std::vector<ByteRange>& ranges = {{0, 8}},
                               bool is_early = false) {
    const OperationOrder operation = order.enqueue(queue, true);
    pending.discard_completed();
    auto conflicts =
        pending.find_conflicts(ranges, mode, is_early ? operation.early_predecessors : operation.predecessors);
    pending.record(ranges, mode, operation.epoch, {.site = ++launch_count});
    return conflicts;
  }

  Site launch_count = 0;
};

TEST(StreamOrder, ReportsTheOverlapAndTheSiteOfTheEarlierAccess) {
  Device device;
  Queue first;
  Queue second;
  device.launch(first, kWrite, {{0, 100}});
  device.launch(first, kWrite, {{40, 60}});
  const std::vector<Conflict> conflicts = device.launch(second, kRead, {{50, 70}});
  ASSERT_EQ(conflicts.size(), 1);
  EXPECT_EQ(conflicts[0].range, (ByteRange{50, 60}));
  EXPECT_EQ(conflicts[0].accessor.site, 2);
}

TEST(StreamOrder, TheLegacyStreamOrdersOnlyBlockingStreams) {
  Device device;
  Queue legacy{.type = QueueType::kLegacy};
  Queue first;
  Queue second;
  Queue non_blocking{.type = QueueType::kNonBlocking};
  device.launch(first, kWrite);
  EXPECT_TRUE(device.launch(legacy, kWrite).empty());
  EXPECT_TRUE(device.launch(second, kWrite).empty());
  EXPECT_EQ(device.launch(non_blocking, kRead).size(), 3);
}

TEST(StreamOrder, AnEarlyAccessRacesOnlyWithThePrecedingKernel) {
  Device device;
  Queue queue;
  device.launch(queue, kWrite, {{0, 8}});
  device.launch(queue, kWrite, {{8, 16}});
  EXPECT_TRUE(device.launch(queue, kWrite, {{0, 8}}, true).empty());
  EXPECT_EQ(device.launch(queue, kRead, {{0, 8}}, true).size(), 1);
}

TEST(StreamOrder, NodeQueuesShareATimelineOnlyIfTheyAreOrdered) {
  Device device;
  Queue root = device.order.make_node_queue({});
  device.launch(root, kWrite);
  Queue left = device.order.make_node_queue(root.clock);
  EXPECT_TRUE(device.launch(left, kWrite).empty());
  Queue right = device.order.make_node_queue(root.clock);
  EXPECT_EQ(device.launch(right, kRead).size(), 1);
  EXPECT_EQ(left.timeline, root.timeline);
  EXPECT_NE(right.timeline, root.timeline);
}

TEST(PendingAccesses, StayBoundedWithoutSynchronization) {
  Device device;
  Queue queue;
  for (std::size_t i = 0; i < 10'000; ++i) device.launch(queue, i % 2 == 0 ? kRead : kWrite, {{i % 7, i % 7 + 9}});
  EXPECT_LE(device.pending.count_segments(), 2 * 15);
  device.order.synchronize(queue);
  device.pending.discard_completed();
  EXPECT_EQ(device.pending.count_segments(), 0);
}

// The reference model stores the complete set of each operation's predecessors, and every access.
struct Model {
  static constexpr std::size_t kMaxOperations = 64;
  static constexpr std::size_t kRegionBytes = 48;
  using Operations = std::bitset<kMaxOperations>;
  using Bytes = std::bitset<kRegionBytes>;
  static constexpr std::array kQueueTypes{QueueType::kLegacy, QueueType::kBlocking, QueueType::kBlocking,
                                          QueueType::kNonBlocking, QueueType::kNonBlocking};

  std::array<Operations, kQueueTypes.size()> queues;
  std::array<Operations, 2> events;
  Operations completed;
  std::vector<std::pair<AccessMode, Bytes>> accesses;

  // Returns the operations that a new command of queue `index` follows.
  Operations& begin_command(std::size_t index) {
    for (std::size_t other = 0; other < queues.size(); ++other) {
      if (std::set{kQueueTypes[index], kQueueTypes[other]} == std::set{QueueType::kLegacy, QueueType::kBlocking}) {
        queues[index] |= queues[other];
      }
    }
    return queues[index];
  }

  // Returns the operations that race with the launch.
  Operations launch(std::size_t index, AccessMode mode, Bytes bytes) {
    const Operations predecessors = begin_command(index) | completed;
    Operations races;
    for (std::size_t i = 0; const auto& [other_mode, other_bytes] : accesses) {
      races[i] = !predecessors[i] && (bytes & other_bytes).any() && (mode.is_write || other_mode.is_write) &&
                 !(mode.is_atomic && other_mode.is_atomic);
      ++i;
    }
    queues[index].set(accesses.size());
    accesses.emplace_back(mode, bytes);
    return races;
  }

  [[nodiscard]] std::set<std::size_t> list_pages(bool is_write, std::size_t page_bytes, std::size_t offset) const {
    std::set<std::size_t> pages;
    for (std::size_t i = 0; i < accesses.size(); ++i) {
      if (completed[i] || accesses[i].first.is_write != is_write) continue;
      for (std::size_t byte = 0; byte < kRegionBytes; ++byte) {
        if (accesses[i].second[byte]) pages.insert((byte + offset) / page_bytes);
      }
    }
    return pages;
  }
};

std::vector<ByteRange> make_random_ranges(std::mt19937& random, Model::Bytes& bytes) {
  std::vector<ByteRange> ranges;
  for (std::size_t begin = random() % Model::kRegionBytes; begin < Model::kRegionBytes; begin += random() % 60) {
    ranges.push_back({begin, std::min(begin + 1 + random() % 8, Model::kRegionBytes)});
    while (begin < ranges.back().end) bytes.set(begin++);
  }
  return ranges;
}

void expect_same_pages(Device& device, const Model& model) {
  device.pending.discard_completed();
  for (const bool is_write : {false, true}) {
    std::set<std::size_t> pages;
    for (const auto& [begin, end] : device.pending.list_pages(is_write, 4, 3)) {
      for (std::size_t page = begin; page < end; ++page) pages.insert(page);
    }
    EXPECT_EQ(pages, model.list_pages(is_write, 4, 3));
  }
}

TEST(StreamOrder, AgreesWithABruteForceModelOnRandomPrograms) {
  std::array<unsigned, 2> launch_counts{};  // Without and with a race.
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Model model;
    Device device;
    std::vector<Queue> queues;
    queues.reserve(Model::kQueueTypes.size());
    for (const QueueType type : Model::kQueueTypes) queues.push_back({.type = type});
    std::array<VectorClock, 2> events;
    while (model.accesses.size() < Model::kMaxOperations) {
      const std::size_t queue = random() % queues.size();
      const std::size_t event = random() % events.size();
      const std::size_t command = random() % 40;
      if (command < 6) {
        events[event] = device.order.record_event(queues[queue]);
        model.events[event] = model.begin_command(queue);
      } else if (command < 12) {
        device.order.wait_for_event(queues[queue], events[event]);
        model.begin_command(queue) |= model.events[event];
      } else if (command < 15) {
        device.order.synchronize(queues[queue]);
        model.completed |= queue == 0 ? model.begin_command(queue) : model.queues[queue];
      } else if (command < 17) {
        events[event].mark_completed();
        model.completed |= model.events[event];
      } else if (command < 18) {
        device.order.synchronize_device();
        for (const Model::Operations& operations : model.queues) model.completed |= operations;
      } else {
        const AccessMode mode = std::array{kRead, kWrite, kAtomic}[random() % 3];
        Model::Bytes bytes;
        const std::vector<Conflict> conflicts = device.launch(queues[queue], mode, make_random_ranges(random, bytes));
        const Model::Operations races = model.launch(queue, mode, bytes);
        ASSERT_EQ(!conflicts.empty(), races.any());
        for (const Conflict& conflict : conflicts) ASSERT_TRUE(races[conflict.accessor.site - 1]);
        ++launch_counts[races.any() ? 1 : 0];
      }
    }
    expect_same_pages(device, model);
  }
  EXPECT_GT(std::ranges::min(launch_counts), 5000);
}

}  // namespace
}  // namespace emulator::runtime
