#include "emulator/arithmetic/conformance/emulated_form.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "emulator/arithmetic/arithmetic.h"
#include "emulator/ptx/parser.h"

namespace emulator::conformance {
namespace {

// A register in the layout that instruction.h specifies.
struct alignas(64) RegisterValues {
  std::uint32_t words[2 * kLanes];

  [[nodiscard]] std::uint64_t read_lane(unsigned lane, ptx::Type type) const {
    if (type.bits == 1) return words[0] >> lane & 1;
    return type.bits == 64 ? words[2 * std::size_t{lane}] | std::uint64_t{words[2 * lane + 1]} << 32 : words[lane];
  }

  // Leaves the bits above those of `type` unchanged.
  void write_lane(unsigned lane, ptx::Type type, std::uint64_t value) {
    if (type.bits == 1) {
      words[0] = (words[0] & ~(1U << lane)) | static_cast<LaneMask>(value != 0) << lane;
    } else {
      std::memcpy(&words[type.bits == 64 ? 2 * lane : lane], &value, type.bytes());
    }
  }
};

// Returns the size of `registers` if none of them is `operand`.
std::size_t find_register(const std::vector<Register>& registers, const ptx::Operand& operand) {
  std::size_t index = 0;
  while (index < registers.size() && registers[index].name != operand.name) ++index;
  return index;
}

// Returns the bits of `type` in `stored`, after checking that the other bits extend them.
std::uint64_t truncate_result(std::uint64_t stored, ptx::Type type) {
  if (type.bits == 1 || type.bits >= 32) return stored;
  const std::uint64_t value = stored & ((1U << type.bits) - 1);
  const bool is_negative = type.kind == ptx::Type::kSigned && value >> (type.bits - 1) != 0;
  if (stored != (is_negative ? value | ~0U << type.bits : value)) throw std::runtime_error("a result is not extended");
  return value;
}

}  // namespace

static_assert(kCarryName == kCarryFlagName);

std::optional<Semantics> select_from_text(std::string_view text, std::string& body_text) {
  body_text = "{" + std::string(text) + ";}";
  return select_arithmetic(ptx::parse_body(body_text).instructions.at(0));
}

EmulatedForm::EmulatedForm(const InstructionForm& form) : form_(form) {
  auto semantics = select_from_text(form.text, body_text_);
  if (!semantics) throw std::runtime_error("the form is not implemented");
  semantics_ = std::move(*semantics);
}

void EmulatedForm::execute_warp(const Samples& sources, std::size_t first_sample, LaneMask lanes,
                                std::optional<Alias> alias, Samples& results) {
  const std::size_t destination_count = semantics_.destinations.size();
  std::vector<RegisterValues> frame(destination_count + semantics_.sources.size());
  std::vector<Slot> slots;
  for (RegisterValues& values : frame) {
    slots.push_back(slots.size() * sizeof values);
    for (std::uint32_t& word : values.words) {
      random_state_ = random_state_ * 6364136223846793005 + 1442695040888963407;
      word = static_cast<std::uint32_t>(random_state_ >> 32);
    }
  }
  for (std::size_t i = 0; i < semantics_.sources.size(); ++i) {
    const TypedOperand& source = semantics_.sources[i];
    const std::size_t index = find_register(form_.sources, source.operand);
    const bool is_literal = index == form_.sources.size();
    for_each_lane(is_literal ? kAllLanes : lanes, [&](unsigned lane) {
      frame[destination_count + i].write_lane(
          lane, source.type, is_literal ? source.operand.value : sources[index * kSampleCount + first_sample + lane]);
    });
    for (std::size_t j = 0; alias && index == alias->source && j < destination_count; ++j) {
      if (find_register(form_.destinations, semantics_.destinations[j].operand) == alias->destination)
        slots[j] = slots[destination_count + i];
    }
  }

  const std::vector<RegisterValues> initial_frame = frame;
  alignas(64) std::byte unused_warp{};
  semantics_.handler(Operands(slots.data(), reinterpret_cast<std::byte*>(frame.data())), lanes,
                     Instruction{.options = semantics_.options}, reinterpret_cast<Warp&>(unused_warp));

  for (std::size_t i = 0; i < destination_count; ++i) {
    const auto& [operand, type] = semantics_.destinations[i];
    const std::size_t index = find_register(form_.destinations, operand);
    const std::size_t position = slots[i] / sizeof(RegisterValues);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const std::uint64_t stored = frame[position].read_lane(lane, type);
      if ((lanes >> lane & 1) == 0) {
        if (stored != initial_frame[position].read_lane(lane, type))
          throw std::runtime_error("an inactive lane changed");
      } else if (index < form_.destinations.size()) {
        results[index * kSampleCount + first_sample + lane] = truncate_result(stored, type);
      }
    }
  }
}

Samples EmulatedForm::execute_samples(const Samples& sources) {
  Samples results(form_.destinations.size() * kSampleCount);
  for (std::size_t first = 0; first < kSampleCount; first += kLanes)
    execute_warp(sources, first, kAllLanes, std::nullopt, results);
  return results;
}

}  // namespace emulator::conformance
