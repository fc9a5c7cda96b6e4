// wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix.
#include <cstring>

#include "emulator/interpreter/generic_access.h"
#include "emulator/interpreter/matrix_fragment.h"

namespace emulator {
namespace {

// Which lane accesses an element is unspecified, so a transfer is ordered with the accesses of every lane of its warp.
void order_warp_accesses(Warp& warp) { warp.worker->notify(&Observer::on_warp_barrier, warp, kAllLanes); }

// The operands are the fragment's registers, the address and the stride. `instruction.options` is the Fragment.
// `IsTransposed` is true if the elements of a column, as MatrixPosition defines it, are consecutive in memory.
template <AccessKind Kind, bool IsTransposed>
void transfer_fragment(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (!wait_for_whole_warp(warp, instruction, lanes)) return;
  const auto fragment = std::bit_cast<Fragment>(instruction.options);
  const std::size_t element_bytes = fragment.element_bytes();
  const std::size_t register_bytes = fragment.register_bytes();
  const std::uint64_t base = *operands.get<std::uint64_t>(fragment.register_count());
  const std::int64_t stride = *operands.get<std::int32_t>(fragment.register_count() + 1);
  const auto get_offset = [&](MatrixPosition position) {
    if (IsTransposed) std::swap(position.row, position.column);
    return static_cast<std::uint64_t>(position.row * stride + position.column) * element_bytes;
  };
  LaneArray<std::uint64_t> lane_addresses;
  assign_lanes(lane_addresses.data(), kAllLanes,
               [&](unsigned lane) { return base + get_offset(fragment.get_displacement(lane)); });

  // Each request transfers one register, or one element if those of a register are not consecutive in memory.
  const bool is_consecutive = get_offset(fragment.get_origin(1)) == element_bytes;
  const auto bytes = static_cast<unsigned>(is_consecutive ? register_bytes : element_bytes);
  order_warp_accesses(warp);
  for (unsigned index = 0; index < fragment.distinct_element_count(); index += bytes / fragment.element_bytes()) {
    const std::uint64_t offset = get_offset(fragment.get_origin(index));
    LaneArray<std::uint64_t> addresses;
    assign_lanes(addresses.data(), kAllLanes, [&](unsigned lane) { return lane_addresses[lane] + offset; });
    std::byte* const elements = fragment.locate_element(operands, 0, index);
    for_each_generic_request(warp, instruction, addresses.data(), kAllLanes, bytes, Kind,
                             [&](const MemoryRequest& request) {
                               for_each_lane(request.lanes, [&](unsigned lane) {
                                 std::byte* const element = elements + lane * register_bytes;
                                 Kind == AccessKind::kLoad ? std::memcpy(element, request.get_data(lane), bytes)
                                                           : std::memcpy(request.get_data(lane), element, bytes);
                               });
                             });
  }
  order_warp_accesses(warp);
  const std::size_t distinct_count = fragment.distinct_element_count() * element_bytes / register_bytes;
  for (std::size_t index = distinct_count; index < fragment.register_count(); ++index) {
    std::memcpy(operands.get<std::byte>(index), operands.get<std::byte>(index - distinct_count),
                kLanes * register_bytes);
  }
}

// An 8 by 8 matrix of 16-bit elements in row-major order, which is also its layout in one register.
using MatrixTile = std::array<std::array<std::uint16_t, 8>, 8>;

MatrixTile transpose_tile(const MatrixTile& tile) {
  MatrixTile transpose;
  for (std::size_t row = 0; row < tile.size(); ++row) {
    for (std::size_t column = 0; column < tile.size(); ++column) transpose[column][row] = tile[row][column];
  }
  return transpose;
}

// The operands are `instruction.options` tiles and an address. Lane 8 * i + j has the address of row j of tile i.
template <AccessKind Kind, bool IsTransposed>
void transfer_tiles(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (!wait_for_whole_warp(warp, instruction, lanes)) return;
  const unsigned tile_count = instruction.options;
  const auto orient = [](const MatrixTile& tile) { return IsTransposed ? transpose_tile(tile) : tile; };
  std::array<MatrixTile, 4> tiles{};
  for (unsigned index = 0; Kind == AccessKind::kStore && index < tile_count; ++index) {
    tiles[index] = orient(*operands.get<MatrixTile>(index));
  }
  order_warp_accesses(warp);
  for_each_generic_request(warp, instruction, operands.get<std::uint64_t>(tile_count),
                           kAllLanes >> (kLanes - 8 * tile_count), sizeof tiles[0][0], Kind,
                           [&](const MemoryRequest& request) {
                             for_each_lane(request.lanes, [&](unsigned lane) {
                               auto& row = tiles[lane / 8][lane % 8];
                               Kind == AccessKind::kLoad ? std::memcpy(&row, request.get_data(lane), sizeof row)
                                                         : std::memcpy(request.get_data(lane), &row, sizeof row);
                             });
                           });
  order_warp_accesses(warp);
  for (unsigned index = 0; Kind == AccessKind::kLoad && index < tile_count; ++index) {
    *operands.get<MatrixTile>(index) = orient(tiles[index]);
  }
}

void move_tile(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (!wait_for_whole_warp(warp, instruction, lanes)) return;
  *operands.get<MatrixTile>(0) = transpose_tile(*operands.get<MatrixTile>(1));
}

std::optional<Semantics> select_fragment_transfer(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  using enum AccessKind;
  const bool is_store = instruction.has_modifier("store");
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const std::optional<MatrixShape> shape = parse_matrix_shape(instruction);
  const std::vector<MatrixElement> elements = parse_matrix_elements(instruction);
  if (!shape || elements.size() != 1) return std::nullopt;
  const MatrixRole role = instruction.has_modifier("a")   ? MatrixRole::kA
                          : instruction.has_modifier("b") ? MatrixRole::kB
                                                          : MatrixRole::kC;
  const Fragment fragment{*shape, role, elements[0]};
  const bool is_transposed = instruction.has_modifier("col") != (role == MatrixRole::kB);
  Semantics semantics{.options = std::bit_cast<std::uint32_t>(fragment)};
  semantics.handler = is_store ? (is_transposed ? transfer_fragment<kStore, true> : transfer_fragment<kStore, false>)
                               : (is_transposed ? transfer_fragment<kLoad, true> : transfer_fragment<kLoad, false>);
  if (!append_fragment(is_store ? semantics.sources : semantics.destinations, operands[is_store ? 1 : 0], fragment)) {
    return std::nullopt;
  }
  const unsigned default_stride = is_transposed ? fragment.row_count() : fragment.column_count();
  semantics.sources.push_back(
      make_generic_address(operands[is_store ? 0 : 1], parse_state_space(instruction), lookup_name));
  semantics.sources.push_back({operands.size() > 2 ? operands[2] : make_literal(default_stride), kWordType});
  return require_whole_warp(std::move(semantics));
}

std::optional<Semantics> select_tile_transfer(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  using enum AccessKind;
  const bool is_store = instruction.opcode == "stmatrix";
  const bool is_transposed = instruction.has_modifier("trans");
  const std::vector<TypedOperand> tiles = flatten_operand(instruction.operands[is_store ? 1 : 0], kWordType);
  if (!instruction.has_modifier("m8n8") || tiles.empty() || tiles.size() > 4) return std::nullopt;
  Semantics semantics{.options = static_cast<std::uint32_t>(tiles.size())};
  semantics.handler = is_store ? (is_transposed ? transfer_tiles<kStore, true> : transfer_tiles<kStore, false>)
                               : (is_transposed ? transfer_tiles<kLoad, true> : transfer_tiles<kLoad, false>);
  (is_store ? semantics.sources : semantics.destinations) = tiles;
  semantics.sources.push_back(
      make_generic_address(instruction.operands[is_store ? 0 : 1], parse_state_space(instruction), lookup_name));
  return require_whole_warp(std::move(semantics));
}

}  // namespace

std::optional<Semantics> select_matrix_transfer(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  const std::string_view opcode = instruction.opcode;
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (operands.size() < 2) return std::nullopt;
  if (opcode == "wmma" && !instruction.has_modifier("mma")) return select_fragment_transfer(instruction, lookup_name);
  if (opcode == "ldmatrix" || opcode == "stmatrix") return select_tile_transfer(instruction, lookup_name);
  if (opcode != "movmatrix") return std::nullopt;
  return require_whole_warp({move_tile, {{operands[0], kWordType}}, {{operands[1], kWordType}}});
}

}  // namespace emulator
