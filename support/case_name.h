#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace support {

// Names a test case in a message, as in "size 100, uniform input". A non-empty `shape` replaces the size.
inline std::string format_case_name(std::size_t size, const std::string& shape, std::string_view input) {
  return (shape.empty() ? "size " + std::to_string(size) : "shape " + shape) + ", " + std::string(input) + " input";
}

}  // namespace support
