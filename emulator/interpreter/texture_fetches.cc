// tex, tld4 and txq, on texture objects.
#include <algorithm>

#include "emulator/interpreter/generic_access.h"
#include "emulator/interpreter/texture_sampling.h"

namespace emulator {
namespace {

// The four results and a residency predicate precede the ImageOperands. The level of detail or the gradients follow.
constexpr std::size_t kFetchResultCount = 4;
constexpr std::size_t kFirstFetchSource = kFetchResultCount + 1;
constexpr std::size_t kFirstLevelSource = kFirstFetchSource + kImageOperandCount;

struct FetchOptions {
  enum Mode : std::uint8_t { kIndex, kLevel, kGradients, kGather };

  ImageGeometry geometry;
  Mode mode;
  std::uint16_t gathered_channel;
};

TexelList list_lane_texels(const Texture& texture, FetchOptions options, Operands operands, unsigned lane) {
  // An index addresses only linear memory, and coordinates only other resources. Any other fetch returns 0.
  if (texture.is_linear_memory != (options.mode == FetchOptions::kIndex)) return {};
  if (options.mode == FetchOptions::kIndex) {
    const std::uint64_t index = operands.get<std::uint32_t>(kFirstFetchSource + kImageCoordinates)[lane];
    const Image& image = texture.levels.front();
    if (index >= image.extents[0]) return {};
    return {{image.address + index * texture.format.bytes(), 1}};
  }
  const auto read_vector = [&](std::size_t first) {
    return TextureVector{operands.get<float>(first)[lane], operands.get<float>(first + 1)[lane],
                         operands.get<float>(first + 2)[lane]};
  };
  const TexturePosition position{options.geometry, operands.get<std::uint32_t>(kFirstFetchSource + kImageLayer)[lane],
                                 read_vector(kFirstFetchSource + kImageCoordinates)};
  if (options.mode == FetchOptions::kGather) return list_gathered_texels(texture, position);
  const float level = options.mode == FetchOptions::kLevel
                          ? operands.get<float>(kFirstLevelSource)[lane]
                          : compute_level_of_detail(texture, position, read_vector(kFirstLevelSource),
                                                    read_vector(kFirstLevelSource + 3));
  return list_sampled_texels(texture, position, level);
}

// `values` are those of `texels`.
TexelValue combine_texels(const Texture& texture, FetchOptions options, const TexelList& texels,
                          const TexelValue* values) {
  if (texels.size() == 1) return values[0];
  TexelValue result{};
  for (std::size_t channel = 0; channel < result.size() && !texels.empty(); ++channel) {
    if (options.mode == FetchOptions::kGather) {
      result[channel] = values[channel][options.gathered_channel];
    } else if (channel < texture.format.channel_count) {
      double sum = 0;
      for (std::size_t index = 0; index < texels.size(); ++index) {
        sum += texels[index].weight * std::bit_cast<float>(values[index][channel]);
      }
      result[channel] = std::bit_cast<std::uint32_t>(round_filtered_channel(texture, sum));
    }
  }
  return result;
}

void fetch_from_texture(const Texture& texture, Operands operands, LaneMask lanes, const Instruction& instruction,
                        Warp& warp) {
  const auto options = std::bit_cast<FetchOptions>(instruction.options);
  std::array<TexelList, kLanes> texels;
  std::size_t max_texel_count = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    texels[lane] = list_lane_texels(texture, options, operands, lane);
    max_texel_count = std::max(max_texel_count, texels[lane].size());
  });
  const TexelValue border = decode_texel(texture, nullptr);
  std::array<std::array<TexelValue, TexelList::static_capacity>, kLanes> values;
  for (std::size_t index = 0; index < max_texel_count; ++index) {
    LaneArray<std::uint64_t> addresses{};
    LaneMask readers = 0;
    for_each_lane(lanes, [&](unsigned lane) {
      values[lane][index] = border;
      if (index < texels[lane].size()) addresses[lane] = texels[lane][index].address;
      if (addresses[lane] != 0) readers |= LaneMask{1} << lane;
    });
    for_each_generic_request(warp, instruction, addresses.data(), readers, texture.format.bytes(), AccessKind::kLoad,
                             [&](const MemoryRequest& request) {
                               for_each_lane(request.lanes, [&](unsigned lane) {
                                 values[lane][index] = decode_texel(texture, request.get_data(lane));
                               });
                             });
  }
  for_each_lane(lanes, [&](unsigned lane) {
    const TexelValue result = combine_texels(texture, options, texels[lane], values[lane].data());
    for (std::size_t index = 0; index < result.size(); ++index)
      operands.get<std::uint32_t>(index)[lane] = result[index];
  });
}

void execute_texture_fetch(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const auto* const handles = operands.get<std::uint64_t>(kFirstFetchSource + kImageHandle);
  for_each_distinct_value(handles, lanes, [&](LaneMask group, std::uint64_t handle) {
    fetch_from_texture(find_texture(warp, instruction, group, handle, false), operands, group, instruction, warp);
  });
  assign_predicate(operands.get<LaneMask>(kFetchResultCount), lanes, kAllLanes);
}

// Returns the extent along the axis `instruction.options`.
void query_texture_extent(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  for_each_distinct_value(operands.get<std::uint64_t>(1), lanes, [&](LaneMask group, std::uint64_t handle) {
    const Image& image = find_texture(warp, instruction, group, handle, false).levels.front();
    assign_lanes(operands.get<std::uint32_t>(0), group,
                 [&](unsigned /*lane*/) { return image.extents[instruction.options]; });
  });
}

std::optional<Semantics> select_texture_query(const ptx::Instruction& instruction) {
  constexpr std::array<std::string_view, 3> kQueries{"txq.width.b32", "txq.height.b32", "txq.depth.b32"};
  const auto* const query = std::ranges::find(kQueries, instruction.text);
  if (query == kQueries.end()) return std::nullopt;
  return Semantics{query_texture_extent,
                   {{instruction.operands[0], kWordType}},
                   {{make_name(instruction.operands[1].name), kDoubleWordType}},
                   static_cast<std::uint32_t>(query - kQueries.begin()),
                   Dataflow::kCustom};
}

// Returns nullopt for the forms with texel offsets or a depth comparison, which CUDA C++ cannot express.
std::optional<FetchOptions> parse_fetch_options(const ptx::Instruction& instruction, ptx::Type coordinate_type) {
  const std::optional<ImageGeometry> geometry = parse_image_geometry(instruction);
  const bool has_gradients = instruction.has_modifier("grad");
  const std::size_t operand_count = has_gradients ? 4 : instruction.has_modifier("level") ? 3 : 2;
  if (!geometry || instruction.operands.size() != operand_count) return std::nullopt;
  if (coordinate_type.kind != ptx::Type::kFloat) {
    if (!instruction.has_modifier("1d") || operand_count != 2) return std::nullopt;
    return FetchOptions{*geometry, FetchOptions::kIndex, 0};
  }
  if (instruction.opcode == "tld4") {
    const std::size_t channel = std::string_view("rgba").find(instruction.modifiers.front());
    return FetchOptions{*geometry, FetchOptions::kGather, static_cast<std::uint16_t>(channel % kFetchResultCount)};
  }
  if (has_gradients && geometry->is_cubemap) return std::nullopt;
  return FetchOptions{*geometry, has_gradients ? FetchOptions::kGradients : FetchOptions::kLevel, 0};
}

}  // namespace

std::optional<Semantics> select_texture_access(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (operands.size() < 2) return std::nullopt;
  if (instruction.opcode == "txq") return select_texture_query(instruction);
  if (instruction.opcode != "tex" && instruction.opcode != "tld4") return std::nullopt;
  const std::vector<ptx::Type> types = instruction.list_types();
  if (types.size() != 2 || types[0].bits != 32) return std::nullopt;
  const std::optional<FetchOptions> options = parse_fetch_options(instruction, types[1]);
  if (!options) return std::nullopt;

  const bool has_predicate = operands[0].kind == ptx::Operand::kPair;
  Semantics semantics{.handler = execute_texture_fetch,
                      .destinations = flatten_operand(has_predicate ? operands[0].elements[0] : operands[0], types[0]),
                      .options = std::bit_cast<std::uint32_t>(*options),
                      .dataflow = Dataflow::kCustom};
  semantics.destinations.push_back({has_predicate ? operands[0].elements[1] : ptx::Operand{}, kPredicateType});
  if (semantics.destinations.size() != kFirstFetchSource ||
      !add_image_operands(semantics, operands[1], options->geometry, types[1])) {
    return std::nullopt;
  }
  const TypedOperand zero{make_literal(0), kWordType};
  for (const ptx::Operand& operand : std::span(operands).subspan(2)) {
    std::vector<TypedOperand> elements = flatten_operand(operand, types[1]);
    elements.resize(3, zero);
    semantics.sources.append_range(elements);
  }
  if (operands.size() == 2) semantics.sources.push_back(zero);
  return semantics;
}

}  // namespace emulator
