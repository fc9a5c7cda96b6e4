#include "checker/compilers.h"

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "support/errors.h"

namespace checker {

namespace fs = std::filesystem;

fs::path find_program(const std::string& name, const std::string& needed_by) {
  const char* const toolchain_prefix = std::getenv("PRIMLAB_TOOLCHAIN");
  const char* const search_path = std::getenv("PATH");
  std::istringstream directories(
      toolchain_prefix != nullptr ? fmt::format("{}/bin", toolchain_prefix)
                                  : fmt::format("{}:/usr/local/cuda/bin", search_path != nullptr ? search_path : ""));
  for (std::string directory; std::getline(directories, directory, ':');) {
    std::error_code error;
    if (!directory.empty() && fs::exists(fs::path(directory) / name, error)) return fs::canonical(directory) / name;
  }
  throw support::EnvironmentError(fmt::format("{} needs {}, and this machine has none on its PATH", needed_by, name));
}

Compilers find_compilers() {
  Compilers compilers{.nvcc = find_program("nvcc", "compiling a file")};
  compilers.gxx = find_program("g++", "compiling a file");
  // Sets nvcc's host compiler only if PRIMLAB_TOOLCHAIN is set, because the system's g++ may be newer than nvcc
  // supports.
  if (std::getenv("PRIMLAB_TOOLCHAIN") != nullptr) {
    compilers.nvcc_host = compilers.gxx;
  } else if (const char* const host_compiler = std::getenv("NVCC_CCBIN")) {
    compilers.nvcc_host = host_compiler;
  }
  // Resolves symbolic links to find the toolkit, except in a conda environment, where bin/nvcc links into targets/.
  if (!fs::exists(compilers.nvcc.parent_path().parent_path() / "targets")) {
    compilers.nvcc = fs::canonical(compilers.nvcc);
  }
  compilers.cuda_prefix = compilers.nvcc.parent_path().parent_path();
  return compilers;
}

}  // namespace checker
