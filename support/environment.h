#pragma once

#include <cstdlib>
#include <string>

namespace support {

// Returns the value of the environment variable `name`, or "" if it is not set.
inline std::string read_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace support
