#include "emulator/runtime/transfers.h"

#include <fmt/format.h>

#include <cstring>

#include "emulator/core/address_space.h"
#include "emulator/core/counts.h"
#include "emulator/core/dependency_graph.h"
#include "emulator/runtime/host_protection.h"
#include "emulator/runtime/registry.h"
#include "emulator/runtime/stream_races.h"
#include "emulator/runtime/streams.h"

namespace emulator::runtime {
namespace {

constexpr double kNanosecondsPerDeviceByte = 0.0005;
constexpr double kNanosecondsPerTransferredByte = 0.02;
constexpr std::string_view kDestinationRole = "the copy's destination";
constexpr std::string_view kSourceRole = "the copy's source";
constexpr std::string_view kFillRole = "the memory to set";

bool is_on_device(const Region* region) { return region != nullptr && region->kind != MemoryKind::kPinned; }
bool is_device_only(const Region* region) { return region != nullptr && !is_host_accessible(*region); }
bool has_kind(const Region* region, MemoryKind kind) { return region != nullptr && region->kind == kind; }

std::byte* get_storage(const Region* region, std::uint64_t address) {
  return region == nullptr ? get_pointer(address) : region->data + (address - region->address);
}

void check_pitch(const PitchedRange& range, cudaError_t error) {
  const auto& [width, height, depth] = range.extent;
  if (range.count_rows() > 1 &&
      (width > range.row_pitch || (depth > 1 && height > range.slice_pitch / range.row_pitch))) {
    fail_call(error, fmt::format("{} rows of {} bytes do not fit a pitch of {} bytes", height, width, range.row_pitch),
              "The pitch and the width are both in bytes, and the pitch is at least the width.");
  }
}

// `extent` is in units of `element_bytes`. `position` is in elements for an array, and in bytes otherwise.
PitchedRange locate_operand(cudaArray_t array, cudaPitchedPtr memory, cudaPos position, cudaExtent extent,
                            std::size_t element_bytes) {
  extent.width *= element_bytes;
  if (array != nullptr) {
    memory = get_object<ArrayStorage>(array).memory;
    position.x *= element_bytes;
    if (position.x + extent.width > memory.xsize || position.y + extent.height > memory.ysize) {
      fail_call(cudaErrorInvalidValue, "the copy exceeds the array's width or height",
                "The extent of a copy to or from an array is in elements.");
    }
  }
  const std::size_t slice_pitch = memory.pitch * memory.ysize;
  const PitchedRange range{get_address(memory.ptr) + position.z * slice_pitch + position.y * memory.pitch + position.x,
                           memory.pitch, slice_pitch, extent};
  check_pitch(range, cudaErrorInvalidPitchValue);
  return range;
}

void check_host_operand(const Region* region, std::string_view role) {
  if (!is_device_only(region)) return;
  report_undefined_behavior(
      fmt::format("{} is device memory, but the direction says host memory, so the result is undefined", role),
      "The destination comes first, and the direction must match the pointers; cudaMemcpyDefault infers it.");
}

void add_footprint(std::vector<Footprint>& footprints, Region* region, const PitchedRange& range, AccessKind kind) {
  if (region == nullptr) return;
  footprints.push_back({.region = region, .kind = kind, .ranges = range.list_ranges(region->address)});
}

void count_device_bytes(std::size_t bytes) {
  if (Counts* const counts = get_active_counts()) counts->device_copy_bytes += bytes;
  advance_event_clock(kNanosecondsPerDeviceByte * static_cast<double>(bytes));
}

void count_transfer(std::size_t bytes) {
  if (Counts* const counts = get_active_counts()) {
    ++counts->transfers;
    counts->transfer_bytes += bytes;
  }
  advance_event_clock(kNanosecondsPerTransferredByte * static_cast<double>(bytes));
}

void* locate_in_symbol(const void* symbol, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind,
                       cudaMemcpyKind host_kind) {
  const Region& region = get_device_variable(symbol);
  if (kind != host_kind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    fail_call(cudaErrorInvalidMemcpyDirection, "the direction treats the symbol as host memory",
              "The arguments after the size are the offset and then the direction.");
  }
  if (!region.contains(region.address + offset, bytes)) {
    fail_call(cudaErrorInvalidValue,
              fmt::format("{} bytes at offset {} do not fit in {}, which has {} bytes", bytes, offset, region.name,
                          region.size),
              "The size and the offset are in bytes, and the offset comes before the direction.");
  }
  return get_pointer(region.address + offset);
}

}  // namespace

CopyWork::CopyWork(const cudaMemcpy3DParms& copy_parameters) : parameters(copy_parameters) {
  const cudaMemcpyKind kind = parameters.kind;
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
    fail_call(cudaErrorInvalidMemcpyDirection, "the direction is not a cudaMemcpyKind", "Check the argument order.");
  }
  cudaArray_t array = parameters.dstArray != nullptr ? parameters.dstArray : parameters.srcArray;
  const std::size_t element_bytes = array != nullptr ? get_object<ArrayStorage>(array).element_bytes : 1;
  destination =
      locate_operand(parameters.dstArray, parameters.dstPtr, parameters.dstPos, parameters.extent, element_bytes);
  source = locate_operand(parameters.srcArray, parameters.srcPtr, parameters.srcPos, parameters.extent, element_bytes);
  if (destination.count_rows() == 0) return;

  const bool is_to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool is_from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const Region* const destination_region = destination.resolve(kDestinationRole, is_to_device);
  const Region* const source_region = source.resolve(kSourceRole, is_from_device);
  if (kind != cudaMemcpyDefault && !is_to_device) check_host_operand(destination_region, kDestinationRole);
  if (kind != cudaMemcpyDefault && !is_from_device) check_host_operand(source_region, kSourceRole);
  if (destination_region == source_region && destination.address != source.address && destination.overlaps(source)) {
    report_undefined_behavior("the copy's source and destination overlap, so its result is undefined",
                              "A CUDA copy is like memcpy, not memmove; copy to another buffer, or use a kernel.");
  }
}

void CopyWork::execute(Queue& queue) const {
  if (destination.count_rows() == 0) return;
  Region* const to = destination.resolve(kDestinationRole, false);
  Region* const from = source.resolve(kSourceRole, false);
  const std::size_t width = destination.extent.width;
  for (std::size_t row = 0; row < destination.count_rows(); ++row) {
    const std::uint64_t to_address = destination.get_row_address(row);
    const std::uint64_t from_address = source.get_row_address(row);
    std::memmove(get_storage(to, to_address), get_storage(from, from_address), width);
    if (DependencyGraph* const graph = get_active_dependency_graph()) graph->record_copy(from, from_address, width, to);
    if (!is_device_only(to)) continue;
    const std::size_t offset = to_address - to->address;
    if (is_device_only(from)) {
      const std::size_t from_offset = from_address - from->address;
      to->initialized_bytes.copy(offset, from->initialized_bytes, {from_offset, from_offset + width});
    } else {
      to->initialized_bytes.insert({offset, offset + width});
    }
  }
  if (is_on_device(to) != is_on_device(from)) count_transfer(destination.count_bytes());
  if (is_on_device(to) && is_on_device(from)) count_device_bytes(2 * destination.count_bytes());

  std::vector<Footprint> footprints;
  add_footprint(footprints, from, source, AccessKind::kLoad);
  add_footprint(footprints, to, destination, AccessKind::kStore);
  record_operation(queue, {.name = call_name, .site = site, .operation = OperationType::kTransfer}, footprints);
}

FillWork::FillWork(const cudaMemsetParams& fill_parameters, std::size_t depth, std::size_t slice_pitch)
    : parameters(fill_parameters),
      destination{get_address(parameters.dst),
                  parameters.pitch,
                  slice_pitch,
                  {parameters.width * parameters.elementSize, parameters.height, depth}} {
  if (!std::has_single_bit(parameters.elementSize) || parameters.elementSize > sizeof parameters.value) {
    reject_argument("elementSize", parameters.elementSize);
  }
  check_pitch(destination, cudaErrorInvalidValue);
  if (destination.count_rows() != 0) destination.resolve(kFillRole, true);
}

void FillWork::execute(Queue& queue) const {
  if (destination.count_rows() == 0) return;
  Region* const region = destination.resolve(kFillRole, true);
  std::vector<Footprint> footprints;
  add_footprint(footprints, region, destination, AccessKind::kStore);
  for (const ByteRange& range : footprints.front().ranges) {
    if (parameters.elementSize == 1) {
      std::memset(region->data + range.begin, static_cast<int>(parameters.value), range.end - range.begin);
    } else {
      for (std::size_t offset = range.begin; offset < range.end; offset += parameters.elementSize) {
        std::memcpy(region->data + offset, &parameters.value, parameters.elementSize);
      }
    }
    region->initialized_bytes.insert(range);
  }
  count_device_bytes(destination.count_bytes());
  record_operation(queue, {.name = call_name, .site = site, .operation = OperationType::kTransfer}, footprints);
}

cudaMemcpy3DParms describe_copy(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(source), bytes, bytes, 1},
          .dstPtr = {destination, bytes, bytes, 1},
          .extent = {bytes, 1, 1},
          .kind = kind};
}

cudaMemcpy3DParms describe_copy_to_symbol(const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
                                          cudaMemcpyKind kind) {
  return describe_copy(locate_in_symbol(symbol, bytes, offset, kind, cudaMemcpyHostToDevice), source, bytes, kind);
}

cudaMemcpy3DParms describe_copy_from_symbol(void* destination, const void* symbol, std::size_t bytes,
                                            std::size_t offset, cudaMemcpyKind kind) {
  return describe_copy(destination, locate_in_symbol(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

void issue_copy(const cudaMemcpy3DParms& parameters) {
  const CopyWork work(parameters);
  if (work.destination.count_rows() == 0) return;
  const Region* const to = find_region(work.destination.address);
  const Region* const from = find_region(work.source.address);
  Stream& stream = get_stream(nullptr);

  // A copy from pageable memory returns once the source is staged, and one within the device does not wait at all.
  if (from == nullptr) synchronize_stream(stream);
  submit_work(stream, share_work(work));
  if (!is_device_only(to) || (from != nullptr && !is_device_only(from))) synchronize_stream(stream);
}

void issue_copy(const cudaMemcpy3DParms& parameters, cudaStream_t stream) {
  Stream& target = get_stream(stream);
  const CopyWork work(parameters);
  if (work.destination.count_rows() == 0) return;
  submit_work(target, share_work(work));
  const Region* const to = find_region(work.destination.address);
  const bool is_between_host_buffers =
      has_kind(to, MemoryKind::kPinned) && !is_on_device(find_region(work.source.address));
  if (!target.position.capture && (to == nullptr || is_between_host_buffers)) synchronize_stream(target);
}

void issue_fill(const FillWork& work) {
  issue_fill(work, nullptr);
  const Region* const region = find_region(work.destination.address);
  if (region != nullptr && is_host_accessible(*region)) synchronize_stream(get_stream(nullptr));
}

void issue_fill(const FillWork& work, cudaStream_t stream) { submit_work(get_stream(stream), share_work(work)); }

}  // namespace emulator::runtime
