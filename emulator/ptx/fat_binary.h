// Extracts device code from the container that nvcc embeds in an object file.
#pragma once

#include <string>
#include <vector>

namespace emulator::ptx {

// `ptx` and `cubin` are decompressed, and empty if the fat binary has no such entry.
struct FatBinary {
  std::string ptx;    // For the highest architecture up to compute_90, or else for the lowest.
  std::string cubin;  // For sm_90.
  // The device link step of -rdc outputs only a cubin. This is the PTX of each of its input objects that has any.
  std::vector<std::string> prelinked_ptx;
};

// Reads `wrapper`, the argument of __cudaRegisterFatBinary. Throws std::runtime_error if it is malformed.
FatBinary read_fat_binary(const void* wrapper);

}  // namespace emulator::ptx
