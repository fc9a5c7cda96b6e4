#include "emulator/interpreter/grid_execution.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <thread>

#include "emulator/core/address_space.h"
#include "emulator/core/alignment.h"
#include "emulator/core/settings.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/builtins.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/program_builder.h"
#include "emulator/interpreter/resident_cluster.h"
#include "emulator/interpreter/scheduler.h"

namespace emulator {
namespace {

// The limits are checked, and progress is reported, after this many instructions of a worker.
constexpr std::uint64_t kBatchInstructions = 100'000;

// The stack of a thread beyond that of one call of each routine, if calls can recurse.
constexpr std::uint32_t kRecursionStackBytes = 32 << 10;

std::uint32_t compute_stack_bytes(const Program& program) {
  std::uint32_t bytes = program.is_recursive || program.has_indirect_calls ? kRecursionStackBytes : 0;
  for (const Routine& routine : program.routines | std::views::values) {
    bytes += routine.stack_bytes == 0 ? 0 : routine.stack_bytes + routine.stack_alignment;
  }
  return align_up(bytes, 16U);
}

// Returns the address of the zeroed workspace through which cooperative groups synchronizes a grid.
std::uint64_t prepare_grid_workspace() {
  constexpr std::size_t kWorkspaceBytes = 64;
  static Region* const workspace = allocate_region(kWorkspaceBytes, MemoryKind::kVariable, "the grid barrier");
  std::fill_n(workspace->data, workspace->size, std::byte{0});
  workspace->initialized_bytes.fill();
  return workspace->address;
}

// Selects the default rounding mode and subnormal handling, which the arithmetic needs and host code may have changed.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatEnvironment() { _mm_setcsr(host_control_); }

 private:
  unsigned host_control_ = _mm_getcsr();
};

void run_prologue(Worker& worker) {
  Warp warp{.worker = &worker};
  for (const Instruction& instruction : worker.grid.program.prologue.code) {
    instruction.handler({instruction.slots, nullptr}, kAllLanes, instruction, warp);
  }
}

class GridExecution {
 public:
  GridExecution(Grid& grid, const LaunchObservers& observers) : grid_(grid), observers_(observers) {
    queue_.cluster_count = compute_volume(grid.config.grid) / compute_volume(grid.config.cluster);
  }

  LaunchStatus run() {
    Worker worker{grid_, observers_.checks, !observers_.checks.empty()};
    worker.observers.append_range(observers_.others);
    run_prologue(worker);
    Scheduler scheduler(worker, queue_);
    bool has_work = true;
    if (worker.tracks_initialization) {
      while (has_work && worker.instruction_count < observers_.max_checked_instructions) {
        has_work = run_batch(worker, scheduler);
      }
      statistics_.fully_checked_launch_count += has_work ? 0 : 1;
      statistics_.fully_checked_block_count += finished_block_count_;
      scheduler.retain_observers(observers_.others);
    }
    has_work = has_work && run_batch(worker, scheduler);  // A short launch is not worth starting threads for.

    std::vector<std::jthread> threads;
    worker.is_concurrent = has_work && settings_.worker_count > 1 && can_run_concurrently();
    while (worker.is_concurrent &&
           threads.size() + 1 < std::min<std::uint64_t>(settings_.worker_count, queue_.cluster_count)) {
      threads.emplace_back([&] {
        Worker other_worker{.grid = grid_, .is_concurrent = true};
        Scheduler other_scheduler(other_worker, queue_);
        while (run_batch(other_worker, other_scheduler)) {
        }
      });
    }
    while (has_work) has_work = run_batch(worker, scheduler);
    threads.clear();

    // Concurrent workers exceed the limit by an amount that depends on their timing.
    if (status_ == LaunchStatus::kInstructionLimit) statistics_.instruction_count = settings_.instruction_limit + 1;
    return status_;
  }

 private:
  [[nodiscard]] bool can_run_concurrently() const {
    const Program& program = grid_.program;
    return observers_.others.empty() && !program.has_host_effects && !grid_.config.is_cooperative &&
           !program.has_polling_loops &&
           !(settings_.is_deterministic && (program.has_global_atomics || program.can_spin));
  }

  // Runs the next instructions of `worker`. Returns whether it has more, and the launch has not been aborted.
  bool run_batch(Worker& worker, Scheduler& scheduler) {
    const std::uint64_t initial_instruction_count = worker.instruction_count;
    const std::uint64_t initial_cluster_count = scheduler.finished_cluster_count();
    LaunchStatus status = LaunchStatus::kCompleted;
    bool has_work = false;
    try {
      has_work = scheduler.run_until(worker.instruction_count + kBatchInstructions);
    } catch (const LaunchAbort& abort) {
      status = abort.status;
    }

    const std::scoped_lock lock(mutex_);
    statistics_.instruction_count += worker.instruction_count - initial_instruction_count;
    finished_block_count_ +=
        (scheduler.finished_cluster_count() - initial_cluster_count) * compute_volume(grid_.config.cluster);
    if (settings_.report_progress) {
      settings_.report_progress(grid_.kernel.name, finished_block_count_, compute_volume(grid_.config.grid));
    }
    if (status_ != LaunchStatus::kCompleted) return false;
    status_ = status;
    if (status == LaunchStatus::kCompleted && statistics_.instruction_count > settings_.instruction_limit) {
      status_ = LaunchStatus::kInstructionLimit;
      statistics_.limit_site = worker.last_instruction == nullptr
                                   ? grid_.config.site
                                   : get_full_site(grid_, nullptr, *worker.last_instruction);
    }
    return has_work && status_ == LaunchStatus::kCompleted;
  }

  Grid& grid_;
  const LaunchObservers& observers_;
  const Settings& settings_ = get_settings();
  Statistics& statistics_ = get_statistics();
  ClusterQueue queue_;
  std::mutex mutex_;
  std::uint64_t finished_block_count_ = 0;
  LaunchStatus status_ = LaunchStatus::kCompleted;
};

}  // namespace

LaunchStatus execute_grid(Kernel& kernel, const LaunchConfig& config, const LaunchObservers& observers) {
  const DefaultFloatEnvironment environment;
  flush_device_output();
  add_indirect_callees(*kernel.program);
  std::vector<Constant> parameters(kernel.parameter_bytes / sizeof(Constant) + 1);
  auto* const parameter_data = reinterpret_cast<std::byte*>(parameters.data());
  std::ranges::copy(config.parameters | std::views::take(kernel.parameter_bytes), parameter_data);
  Grid grid{kernel,
            *kernel.program,
            config,
            {kParameterWindow, kernel.parameter_bytes, parameter_data, MemoryKind::kConstant, "the parameters", {}},
            compute_stack_bytes(*kernel.program),
            config.is_cooperative ? prepare_grid_workspace() : 0};
  ++get_statistics().launch_count;
  get_statistics().block_count += compute_volume(config.grid);
  return GridExecution(grid, observers).run();
}

}  // namespace emulator
