// Operations on all the lanes of a register.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "emulator/interpreter/instruction.h"

namespace emulator {

template <class T>
struct alignas(64) LaneArray : std::array<T, kLanes> {};

// Eight lanes of 32 bits.
using LaneVector [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
constexpr unsigned kVectorLanes = 8;

[[gnu::always_inline]] inline bool is_zero(LaneVector vector) {
  return _mm256_testz_si256(std::bit_cast<__m256i>(vector), std::bit_cast<__m256i>(vector)) != 0;
}

constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr unsigned get_first_lane(LaneMask lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }
constexpr unsigned count_lanes(LaneMask lanes) { return static_cast<unsigned>(std::popcount(lanes)); }

// Returns the size of the register that holds a value of `type`.
constexpr unsigned get_register_bytes(ptx::Type type) {
  if (type.kind == ptx::Type::kPredicate) return 64;
  return type.bits > 32 ? kLanes * 8 : kLanes * 4;
}

// Returns the lanes in which `get_value(lane)`, a 32-bit value, is 0.
template <class GetValue>
[[gnu::always_inline]] inline LaneMask find_zero_lanes(GetValue get_value) {
  LaneArray<std::uint32_t> values;
  for (unsigned lane = 0; lane < kLanes; ++lane) values[lane] = get_value(lane);
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < kLanes; lane += 8) {
    const __m256i vector = _mm256_load_si256(reinterpret_cast<const __m256i*>(&values[lane]));
    const __m256i is_zero = _mm256_cmpeq_epi32(vector, _mm256_setzero_si256());
    lanes |= static_cast<LaneMask>(_mm256_movemask_ps(_mm256_castsi256_ps(is_zero))) << lane;
  }
  return lanes;
}

// Sets `destination[lane]` to `get_value(lane)` for each of `lanes`. `get_value` may read only that lane of it.
template <class T, class GetValue>
[[gnu::always_inline]] inline void assign_lanes(T* destination, LaneMask lanes, GetValue get_value) {
  if (lanes == kAllLanes) {
#pragma GCC ivdep
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane) destination[lane] = get_value(lane);
  } else {
    for_each_lane(lanes, [&](unsigned lane) { destination[lane] = get_value(lane); });
  }
}

// Loads the word at `data + (addresses[lane] - first_address)` for each lane. `values` may be `addresses`. In a tile of
// a matrix, groups of eight lanes usually load one word or consecutive words.
[[gnu::always_inline]] inline void load_words(std::uint32_t* values, const std::byte* data,
                                              const std::uint32_t* addresses, std::uint32_t first_address) {
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kLanes; lane += kVectorLanes) {
    const LaneVector differences = *reinterpret_cast<const LaneVector*>(addresses + lane) - addresses[lane];
    const std::byte* const first_word = data + (addresses[lane] - first_address);
    if (is_zero(differences)) {
      *reinterpret_cast<LaneVector*>(values + lane) =
          LaneVector{} + *reinterpret_cast<const std::uint32_t*>(first_word);
    } else if (is_zero(differences ^ LaneVector{0, 4, 8, 12, 16, 20, 24, 28})) {
      *reinterpret_cast<__m256i*>(values + lane) = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(first_word));
    } else {
#pragma GCC unroll 8
      for (unsigned index = lane; index < lane + kVectorLanes; ++index) {
        values[index] = *reinterpret_cast<const std::uint32_t*>(data + (addresses[index] - first_address));
      }
    }
  }
}

inline void assign_predicate(LaneMask* destination, LaneMask lanes, LaneMask value) {
  *destination = (*destination & ~lanes) | (value & lanes);
}

}  // namespace emulator
