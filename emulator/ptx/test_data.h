#pragma once

#include <fstream>
#include <iterator>
#include <string>

namespace emulator::ptx {

// Returns the contents of the test's data file at `path`, which is relative to this package.
inline std::string read_test_data(const std::string& path) {
  std::ifstream file;
  file.exceptions(std::ios::failbit);
  file.open("emulator/ptx/" + path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace emulator::ptx
