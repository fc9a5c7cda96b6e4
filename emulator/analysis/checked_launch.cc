#include "emulator/analysis/checked_launch.h"

#include <algorithm>
#include <optional>

#include "emulator/analysis/access_counter.h"
#include "emulator/analysis/barrier_divergence.h"
#include "emulator/analysis/depth_counter.h"
#include "emulator/analysis/footprint_recorder.h"
#include "emulator/analysis/launch_recorder.h"
#include "emulator/analysis/race_detector.h"
#include "emulator/analysis/thread_tracer.h"
#include "emulator/analysis/undefined_values.h"
#include "emulator/core/settings.h"
#include "emulator/interpreter/grid_execution.h"

namespace emulator {

LaunchResult run_checked_launch(Kernel& kernel, const LaunchConfig& config) {
  const Settings& settings = get_settings();
  LaunchObservers observers;
  // The recorder precedes the other observers that set Warp::is_traced, because it also clears that flag.
  const std::unique_ptr<LaunchRecorder> recorder = LaunchRecorder::create(kernel, config);
  const bool is_sampled = recorder && recorder->is_sampled();
  if (is_sampled) observers.others.push_back(recorder.get());
  std::optional<ThreadTracer> tracer;
  if (settings.traced_thread && kernel.name.contains(settings.traced_kernel)) {
    observers.others.push_back(&tracer.emplace(*settings.traced_thread));
  }
  AccessCounter counter;
  Counts* const counts = get_active_counts();
  if (counts != nullptr) observers.others.push_back(&counter);
  std::optional<DepthCounter> depth_counter;
  if (DependencyGraph* const graph = get_active_dependency_graph()) {
    observers.others.push_back(&depth_counter.emplace(*graph));
  }

  UndefinedValueTracker undefined_values(tracer || is_sampled || depth_counter);
  RaceDetector races;
  BarrierDivergenceDetector barriers;
  FootprintRecorder footprints;
  if (settings.checks_all && kernel.instruction_count < settings.max_checked_instructions_per_kernel) {
    observers.checks = {&undefined_values, &races, &barriers, &footprints};
    if (recorder && !is_sampled) observers.checks.push_back(recorder.get());
    observers.max_checked_instructions = settings.max_checked_instructions_per_kernel - kernel.instruction_count;
  }

  const std::uint64_t initial_instruction_count = get_statistics().instruction_count;
  const LaunchStatus status = execute_grid(kernel, config, observers);
  kernel.instruction_count += get_statistics().instruction_count - initial_instruction_count;
  if (counts != nullptr) counter.add_counts(kernel, config, *counts);
  if (recorder) recorder->finish_launch(status);
  if (depth_counter) depth_counter->finish_launch();
  return {status, footprints.take_footprints()};
}

}  // namespace emulator
