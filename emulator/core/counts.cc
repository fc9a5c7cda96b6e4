#include "emulator/core/counts.h"

#include <memory>
#include <utility>

#include "emulator/core/dependency_graph.h"

namespace emulator {
namespace {

Counts* active_counts = nullptr;
DependencyGraph* active_graph = nullptr;  // It has no destructor, because an exit handler may stop the counting.

}  // namespace

AccessCounts& AccessCounts::operator+=(const AccessCounts& other) {
  requests += other.requests;
  bytes += other.bytes;
  sectors += other.sectors;
  bank_conflicts += other.bank_conflicts;
  return *this;
}

void set_active_counts(Counts* counts) {
  if (DependencyGraph* const graph = get_active_dependency_graph())
    active_counts->depth_counts = graph->compute_counts();
  delete std::exchange(active_graph, counts != nullptr ? new DependencyGraph : nullptr);
  active_counts = counts;
}

DependencyGraph* get_active_dependency_graph() {
  return active_graph != nullptr && !active_graph->is_abandoned() ? active_graph : nullptr;
}

Counts* get_active_counts() { return active_counts; }

Counts collect_counts(const std::function<void()>& call) {
  Counts counts;
  set_active_counts(&counts);
  std::unique_ptr<Counts, void (*)(Counts*)> guard(&counts, [](Counts*) { set_active_counts(nullptr); });
  call();
  guard.reset();
  return counts;
}

}  // namespace emulator
