// cp.async and the non-tensor forms of cp.async.bulk.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/generic_access.h"

namespace emulator {
namespace {

constexpr unsigned kBulkUnitBytes = 16;

// What each lane copies: `sizes[lane]` bytes from `offsets[lane]` in `regions[lane]`, followed by zeros.
struct CopySources {
  LaneArray<std::uint32_t> sizes;
  LaneArray<const Region*> regions;
  LaneArray<std::size_t> offsets;

  void locate(const MemoryRequest& request) {
    for_each_lane(request.lanes, [&](unsigned lane) {
      regions[lane] = request.region;
      offsets[lane] = request.get_offset(lane);
    });
  }
  void discard(LaneMask lanes) {
    for_each_lane(lanes, [&](unsigned lane) { sizes[lane] = 0; });
  }
};

void record_pending_access(Warp& warp, CopyCompletion completion, const MemoryRequest& request) {
  if (warp.worker->observers.empty() || request.region->kind != MemoryKind::kShared) return;
  get_copy_queue(warp, completion).accesses.push_back({request});
  warp.worker->notify(&Observer::on_async_access_start, request);
}

void write_copy_destination(const Warp& warp, const MemoryRequest& request, const CopySources& sources) {
  Region& region = *request.region;
  const bool copies_initialization =
      warp.worker->tracks_initialization && region.kind != MemoryKind::kManaged && region.kind != MemoryKind::kPinned;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const std::size_t size = sources.sizes[lane];
    if (size < request.bytes) std::memset(request.get_data(lane) + size, 0, request.bytes - size);
    if (size == 0) return;
    const Region& source = *sources.regions[lane];
    const std::size_t offset = sources.offsets[lane];
    std::memmove(request.get_data(lane), source.data + offset, size);
    if (copies_initialization && !source.initialized_bytes.is_full()) {
      region.initialized_bytes.copy(request.get_offset(lane), source.initialized_bytes, {offset, offset + size});
    }
  });
}

// The operands are the destination, the source, the source size and the predicate ignore-src. `instruction.options` is
// the copy size.
void execute_async_copy(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const unsigned bytes = instruction.options;
  const auto* const source_addresses = operands.get<std::uint64_t>(1);
  CopySources sources;
  assign_lanes(sources.sizes.data(), kAllLanes,
               [&](unsigned lane) { return std::min(operands.get<std::uint32_t>(2)[lane], bytes); });
  sources.discard(*operands.get<LaneMask>(3) | ~lanes);
  const auto read_sources = [&](const std::uint64_t* addresses, LaneMask readers, unsigned size, bool is_first_byte) {
    sources.discard(for_each_generic_request(warp, instruction, addresses, readers, size, AccessKind::kLoad,
                                             [&](const MemoryRequest& request) {
                                               if (is_first_byte) sources.locate(request);
                                             }));
  };
  const LaneMask full_lanes = find_zero_lanes([&](unsigned lane) { return sources.sizes[lane] ^ bytes; });
  read_sources(source_addresses, full_lanes, bytes, true);

  // A partial copy may end at the end of its allocation, so it is read byte by byte.
  for (unsigned index = 0;; ++index) {
    const LaneMask readers =
        ~full_lanes & find_zero_lanes([&](unsigned lane) { return index < sources.sizes[lane] ? 0U : 1U; });
    if (readers == 0) break;
    LaneArray<std::uint64_t> addresses;
    assign_lanes(addresses.data(), kAllLanes, [&](unsigned lane) { return source_addresses[lane] + index; });
    read_sources(addresses.data(), readers, 1, index == 0);
  }
  for_each_generic_request(warp, instruction, operands.get<std::uint64_t>(0), lanes, bytes, AccessKind::kStore,
                           [&](const MemoryRequest& request) {
                             write_copy_destination(warp, request, sources);
                             record_pending_access(warp, CopyCompletion::kGroup, request);
                           });
}

// cub::DeviceTransform extends a misaligned tile, whose size is a multiple of 256 bytes, to aligned addresses. Returns
// the lanes whose units, from `offset` in a bulk copy of `bytes` bytes, may include elements of the adjacent tiles.
LaneMask find_padding_lanes(const Warp& warp, std::uint32_t bytes, std::uint32_t offset) {
  const std::uint32_t head_bytes = bytes % 256;
  if (head_bytes == 0 || !warp.worker->grid.program.entry->is_library_code) return 0;
  return find_zero_lanes([&](unsigned lane) {
    const std::uint32_t unit_offset = offset + lane * kBulkUnitBytes;
    return unit_offset < head_bytes || unit_offset + kBulkUnitBytes == bytes ? 0U : 1U;
  });
}

// Copies `bytes` bytes as if the whole warp did so between two warp barriers, because the analyses process one
// contiguous request much faster than 32 requests by the issuing lane.
void copy_bulk(Warp& warp, const Instruction& instruction, std::uint64_t destination, std::uint64_t source,
               std::uint32_t bytes) {
  const auto completion = static_cast<CopyCompletion>(instruction.options);
  warp.worker->notify(&Observer::on_warp_barrier, warp, kAllLanes);
  for (std::uint32_t offset = 0; offset < bytes; offset += kLanes * kBulkUnitBytes) {
    const LaneMask lanes = kAllLanes >> (kLanes - std::min((bytes - offset) / kBulkUnitBytes, kLanes));
    const auto access_units = [&](std::uint64_t base, AccessKind kind, auto perform) {
      LaneArray<std::uint64_t> addresses;
      assign_lanes(addresses.data(), kAllLanes,
                   [&](std::uint64_t lane) { return base + offset + lane * kBulkUnitBytes; });
      return for_each_generic_request(
          warp, instruction, addresses.data(), lanes, kBulkUnitBytes, kind,
          [&](const MemoryRequest& request) {
            perform(request);
            record_pending_access(warp, completion, request);
          },
          kind == AccessKind::kLoad ? find_padding_lanes(warp, bytes, offset) : 0);
    };
    CopySources sources;
    sources.sizes.fill(kBulkUnitBytes);
    sources.discard(
        access_units(source, AccessKind::kLoad, [&](const MemoryRequest& request) { sources.locate(request); }));
    access_units(destination, AccessKind::kStore,
                 [&](const MemoryRequest& request) { write_copy_destination(warp, request, sources); });
  }
  warp.worker->notify(&Observer::on_warp_barrier, warp, kAllLanes);
}

// The operands are the destination, the source, the size and any mbarrier. `instruction.options` is the CopyCompletion.
void execute_bulk_copy(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  constexpr std::uint32_t kMaxBulkBytes = 1U << 20;
  const auto completion = static_cast<CopyCompletion>(instruction.options);
  CopyQueue& queue = get_copy_queue(warp, completion);
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint32_t bytes = operands.get<std::uint32_t>(2)[lane];
    if (bytes % kBulkUnitBytes != 0 || bytes >= kMaxBulkBytes) {
      abort_launch(warp, instruction, lane, LaunchStatus::kTrapped,
                   fmt::format("issues a bulk copy of {} bytes", bytes),
                   "The size of a bulk copy must be a multiple of 16 bytes, and fit in shared memory.");
    }
    CopyRange copies{&queue, LaneMask{1} << lane, queue.get_end_sequence()};
    copy_bulk(warp, instruction, operands.get<std::uint64_t>(0)[lane], operands.get<std::uint64_t>(1)[lane], bytes);
    copies.end = queue.get_end_sequence();
    for (PendingAccess& access : queue.accesses | std::views::drop(copies.begin - queue.first_sequence)) {
      access.owner = copies.lanes;
    }
    if (completion == CopyCompletion::kBulkBarrier) {
      complete_transaction(instruction, operands.get<std::uint64_t>(3)[lane], bytes, copies);
    }
  });
}

void ignore_bulk_prefetch(Operands /*operands*/, LaneMask /*lanes*/, const Instruction& /*instruction*/,
                          Warp& /*warp*/) {}

std::optional<Semantics> select_copy_operation(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  const std::span operands(instruction.operands);
  const std::size_t operand_count = operands.size() - (instruction.has_modifier("L2::cache_hint") ? 1 : 0);
  if (operands.size() < 3) return std::nullopt;
  const ptx::StateSpace destination_space = parse_state_space(instruction);
  const bool is_source_global = destination_space != ptx::StateSpace::kGlobal && instruction.has_modifier("global");
  Semantics semantics{
      .sources = {make_generic_address(operands[0], destination_space, lookup_name),
                  make_generic_address(operands[1],
                                       is_source_global ? ptx::StateSpace::kGlobal : ptx::StateSpace::kShared,
                                       lookup_name)},
      .dataflow = Dataflow::kCustom};
  if (instruction.has_modifier("bulk")) {
    const bool uses_group = instruction.has_modifier("bulk_group");
    if (operand_count != (uses_group ? 3U : 4U)) return std::nullopt;
    semantics.handler = execute_bulk_copy;
    semantics.options = std::to_underlying(uses_group ? CopyCompletion::kBulkGroup : CopyCompletion::kBulkBarrier);
    semantics.sources.push_back({operands[2], kWordType});
    if (!uses_group)
      semantics.sources.push_back(make_generic_address(operands[3], ptx::StateSpace::kShared, lookup_name));
    return semantics;
  }
  if (operands[2].value != 4 && operands[2].value != 8 && operands[2].value != 16) return std::nullopt;
  const bool has_predicate = operand_count > 3 && lookup_name(operands[3].name).type == kPredicateType;
  semantics.handler = execute_async_copy;
  semantics.options = static_cast<std::uint32_t>(operands[2].value);
  semantics.sources.push_back({operands[operand_count > 3 && !has_predicate ? 3 : 2], kWordType});
  semantics.sources.push_back({has_predicate ? operands[3] : make_literal(0), kPredicateType});
  return semantics;
}

}  // namespace

std::optional<Semantics> select_async_copy(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  if (!instruction.text.starts_with("cp.async") || instruction.has_modifier("tensor") ||
      instruction.has_modifier("mbarrier")) {
    return std::nullopt;
  }
  if (!instruction.has_modifier("prefetch")) return select_copy_operation(instruction, lookup_name);
  return Semantics{.handler = ignore_bulk_prefetch, .dataflow = Dataflow::kCustom};
}

}  // namespace emulator
