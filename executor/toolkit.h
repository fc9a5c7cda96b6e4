// A generated directory with the layout of a CUDA toolkit, whose compiler and libraries target the emulator. Build
// systems that inspect nvcc, as CMake does, find this directory's headers and libraries.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace executor {

class Toolkit {
 public:
  // Finds the compilers, and generates the directory in the cache unless it exists. Its bin/nvcc runs `primlab nvcc`.
  // Throws EnvironmentError if a compiler is missing or the cache is not writable.
  Toolkit();

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }

  // Returns the command that runs NVIDIA's nvcc with `arguments`, retargeted to the emulator.
  [[nodiscard]] std::vector<std::string> make_nvcc_command(std::span<const std::string> arguments) const;

 private:
  std::filesystem::path directory_;
  bool has_host_compiler_ = false;
};

}  // namespace executor
