#include "emulator/analysis/launch_recorder.h"

#include <algorithm>
#include <map>
#include <string>

#include "emulator/analysis/access_counter.h"
#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

// After its share of these events, a warp records only the first execution of each instruction, up to twice its share.
constexpr std::size_t kMaxEventsPerBlock = 4096;
constexpr std::size_t kMaxRecordedBarriers = 1024;
constexpr std::size_t kMaxRecordings = 12;
constexpr std::size_t kMaxRetainedBlocks = 6;  // A race retains no further block after this many.
constexpr std::size_t kMaxRacesPerLaunch = 16;

struct LaunchSampler {
  std::function<void(const LaunchTrace&)> handler;
  std::uint64_t launch_count = 0;
  std::map<std::string, unsigned> sampled_counts_by_kernel;
  unsigned sampled_launch_count = 0;
  unsigned extra_launch_count = 0;
  std::size_t event_count = 0;
};

// Never destroyed, because a program's static destructors may launch kernels.
LaunchSampler& get_launch_sampler() {
  static LaunchSampler& sampler = *new LaunchSampler;
  return sampler;
}

std::optional<EventKind> find_access_kind(const InstructionInfo& info) {
  if (info.text.contains(".param")) return std::nullopt;  // A load of a kernel parameter makes no request.
  if (info.role == Role::kLoad) return EventKind::kLoad;
  if (info.role == Role::kStore) return EventKind::kStore;
  return info.role == Role::kAtomic ? std::optional(EventKind::kAtomic) : std::nullopt;
}

}  // namespace

void set_launch_trace_handler(std::function<void(const LaunchTrace& trace)> handler) {
  get_launch_sampler() = {std::move(handler)};
}

std::unique_ptr<LaunchRecorder> LaunchRecorder::create(const Kernel& kernel, const LaunchConfig& config) {
  LaunchSampler& sampler = get_launch_sampler();
  if (!sampler.handler) return nullptr;
  LaunchTrace trace{sampler.launch_count++, kernel.name, config.site, config.grid, config.block};
  unsigned& sampled_count = sampler.sampled_counts_by_kernel[kernel.name];
  const bool is_sampled = sampled_count < kMaxTracedLaunchesPerKernel &&
                          sampler.sampled_launch_count < kMaxTracedLaunches && sampler.event_count < kMaxTracedEvents;
  if (!is_sampled && sampler.extra_launch_count == kMaxExtraRacingLaunches) return nullptr;
  sampled_count += is_sampled ? 1 : 0;
  return std::make_unique<LaunchRecorder>(std::move(trace), is_sampled);
}

LaunchRecorder::Recording* LaunchRecorder::find_recording(std::uint64_t block_index) {
  const auto found = std::ranges::find(recordings_, block_index, [](const Recording& r) { return r.trace.index; });
  return found == recordings_.end() ? nullptr : &*found;
}

void LaunchRecorder::on_block_start(Block& block) {
  commit_pending_access();
  const std::uint64_t index = block.linear_index;
  const std::uint64_t block_count = compute_volume(trace_.grid);
  const bool is_sampled_block = is_sampled_ && (index == 0 || index == block_count / 2 || index == block_count - 1);
  if (is_sampled_) {
    for (Warp& warp : block.warps) warp.is_traced = is_sampled_block;
  }
  const Worker& worker = *block.warps.front().worker;
  if (!is_sampled_block && !worker.tracks_initialization) return;  // Races are not checked.
  if (recordings_.size() == kMaxRecordings)
    recordings_.erase(std::ranges::find_last(recordings_, false, &Recording::is_retained).begin());
  recordings_.push_front({{index}, is_sampled_block, kMaxEventsPerBlock / block.warps.size()});
}

WarpEvent LaunchRecorder::make_event(const Recording& recording, const Warp& warp, EventKind kind,
                                     const Instruction* instruction) {
  return {kind, instruction != nullptr ? get_device_site(warp.current.frame, *instruction) : 0,
          instruction_ids_.try_emplace(instruction, instruction_ids_.size()).first->second, warp.index,
          recording.trace.barrier_count};
}

void LaunchRecorder::Recording::add_event(const WarpEvent& event) {
  // Invalid executions have their own count, because they are often the last iteration of a long loop.
  unsigned& execution_count = execution_counts[{event.instruction_id, event.warp, event.invalid_lanes != 0}];
  std::size_t& event_count = event_counts[event.warp];
  if (execution_count == kMaxTracedExecutions || event_count >= max_events_per_warp * (execution_count == 0 ? 2 : 1)) {
    ++trace.omitted_event_count;
    return;
  }
  ++execution_count;
  ++event_count;
  trace.events.push_back(event);
}

void LaunchRecorder::commit_pending_access() {
  if (pending_ && (pending_->event.region || pending_->event.invalid_lanes != 0))
    pending_->recording->add_event(pending_->event);
  pending_.reset();
}

void LaunchRecorder::on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  commit_pending_access();
  if (tracks_flow(*warp.block)) flow_.on_instruction(warp, instruction, lanes);
  const std::optional<EventKind> kind = find_access_kind(*instruction.info);
  Recording* const recording = kind && lanes != 0 ? find_recording(warp.block->linear_index) : nullptr;
  if (!kind || recording == nullptr) return;
  pending_ = {recording, &warp, &instruction, make_event(*recording, warp, *kind, &instruction)};
  pending_->event.invalid_lanes = lanes;
}

void LaunchRecorder::on_access(Warp& warp, const MemoryRequest& request) {
  if (tracks_flow(*warp.block)) flow_.on_access(warp, request);
  Recording* const recording = find_recording(warp.block->linear_index);
  if (recording == nullptr) return;
  WarpEvent event = make_event(*recording, warp, static_cast<EventKind>(request.kind), request.instruction);
  if (pending_ && pending_->warp == &warp && pending_->instruction == request.instruction)
    event.invalid_lanes = std::exchange(pending_->event.invalid_lanes, 0) & ~request.lanes;
  commit_pending_access();
  if (request.region->kind != MemoryKind::kLocal && request.region->kind != MemoryKind::kConstant) {
    event.lanes = request.lanes;
    event.region = regions_.get_index(*request.region);
    event.bytes = request.bytes;
    event.element_bytes = get_element_bytes(request);
    event.counts = count_request(request);
    for_each_lane(request.lanes, [&](unsigned lane) { event.offsets[lane] = request.get_offset(lane); });
  }
  pending_ = {recording, &warp, request.instruction, event};
}

void LaunchRecorder::on_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes,
                                const LaneArray<std::uint32_t>& source_lanes, LaneMask undefined_lanes) {
  if (tracks_flow(*warp.block)) flow_.on_shuffle(warp, instruction, lanes, source_lanes, undefined_lanes);
}

void LaunchRecorder::add_synchronization(const Warp& warp, EventKind kind, LaneMask lanes,
                                         const Instruction* instruction) {
  commit_pending_access();
  Recording* const recording = find_recording(warp.block->linear_index);
  if (recording == nullptr) return;
  WarpEvent event = make_event(*recording, warp, kind, instruction);
  event.lanes = lanes;
  recording->add_event(event);
}

void LaunchRecorder::on_fence(Warp& warp, LaneMask lanes, Scope /*scope*/) {
  add_synchronization(warp, EventKind::kFence, lanes, nullptr);
}

void LaunchRecorder::on_acquire(Warp& warp, LaneMask lanes, const SyncToken& /*token*/) {
  add_synchronization(warp, EventKind::kPartialBarrier, lanes, nullptr);
}

void LaunchRecorder::on_warp_barrier(Warp& warp, LaneMask lanes) {
  // Matrix instructions and asynchronous copies also order a warp's accesses, but need not update the path.
  const Path& path = warp.current;
  if (path.next != path.frame->routine->code.data() && path.last_instruction().info->text.starts_with("bar.warp"))
    add_synchronization(warp, EventKind::kWarpBarrier, lanes, &path.last_instruction());
}

void LaunchRecorder::on_block_barrier(Block& block) {
  if (tracks_flow(block)) flow_.on_block_barrier(block);
  Recording* const recording = find_recording(block.linear_index);
  if (recording == nullptr || ++recording->trace.barrier_count > kMaxRecordedBarriers) return;
  const Path& path = std::ranges::find(block.warps, true, &Warp::has_arrived)->paths.front();
  recording->trace.barriers.push_back(get_device_site(path.frame, path.last_instruction()));
}

void LaunchRecorder::record_race(const RacingAccess& earlier, const Race& race) {
  if (trace_.races.size() == kMaxRacesPerLaunch) return;
  const auto& [warp, request] = std::tie(race.warp, race.request);
  const std::size_t offset = request.get_offset(race.lane);
  RaceTrace& trace = trace_.races.emplace_back(
      earlier,
      RacingAccess{get_device_site(warp.current.frame, *request.instruction), warp.block->linear_index,
                   warp.index * kLanes + race.lane, request.kind != AccessKind::kLoad},
      request.region->describe_element(static_cast<std::int64_t>(offset), request.bytes),
      regions_.get_index(*request.region), offset);
  // The previous access of a warp that is not traced is still pending.
  if (pending_ && pending_->event.region) commit_pending_access();
  for (Recording* const recording : {find_recording(trace.later.block), find_recording(earlier.block)}) {
    if (recording == nullptr) continue;
    recording->is_retained |=
        std::cmp_less(std::ranges::count(recordings_, true, &Recording::is_retained), kMaxRetainedBlocks);
    if (recording->trace.index != trace.later.block) continue;
    trace.barrier_count = recording->trace.barrier_count;
    trace.event_count = recording->trace.events.size();
  }
}

void LaunchRecorder::finish_launch(LaunchStatus status) {
  commit_pending_access();
  if (!is_sampled_ && trace_.races.empty()) return;
  LaunchSampler& sampler = get_launch_sampler();
  ++(is_sampled_ ? sampler.sampled_launch_count : sampler.extra_launch_count);
  trace_.is_aborted = status != LaunchStatus::kCompleted;
  trace_.regions = regions_.regions();
  trace_.graph = flow_.take_graph();
  sampler.event_count += trace_.graph.nodes.size();
  for (Recording& recording : recordings_) {
    if (!recording.is_retained) continue;
    sampler.event_count += recording.trace.events.size();
    trace_.blocks.push_back(std::move(recording.trace));
  }
  std::ranges::sort(trace_.blocks, {}, &BlockTrace::index);
  sampler.handler(trace_);
}

}  // namespace emulator
