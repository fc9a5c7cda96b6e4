// Bounds-checked reads of binary data.
#pragma once

#include <cstddef>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace emulator::ptx {

// Returns `size` bytes of `data` from `offset`. Throws std::runtime_error if they are out of bounds.
inline std::string_view read_bytes(std::string_view data, std::size_t offset, std::size_t size) {
  if (offset > data.size() || size > data.size() - offset) {
    throw std::runtime_error("truncated device code: " + std::to_string(size) + " bytes at offset " +
                             std::to_string(offset) + " exceed its size of " + std::to_string(data.size()));
  }
  return data.substr(offset, size);
}

// Returns the T at `offset` of `data`. Throws std::runtime_error if it is out of bounds.
template <typename T>
T read_object(std::string_view data, std::size_t offset) {
  T object;
  read_bytes(data, offset, sizeof(T)).copy(reinterpret_cast<char*>(&object), sizeof(T));
  return object;
}

}  // namespace emulator::ptx
