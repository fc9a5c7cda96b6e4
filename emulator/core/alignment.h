#pragma once

namespace emulator {

// Returns the smallest multiple of `alignment` that is at least `offset`.
template <class T>
constexpr T align_up(T offset, T alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace emulator
