// Generates the library that programs link in place of libcudart, libcuda, libcublas and NVIDIA's other libraries.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace executor {

// The shared libraries that a program loads, by absolute path.
struct RuntimeLibraries {
  std::filesystem::path emulator;
  std::filesystem::path startup;
  std::filesystem::path standard_library;  // The libstdc++ that the other two were linked with.
};

// Returns the names of the CUDA functions that `bytes`, a header or a shared library, declares or exports.
std::set<std::string> scan_function_names(std::string_view bytes);

// Writes into `library_directory` a file for each library name that a CUDA program may link. A function that
// `api_files` declare or export resolves to the emulator if it has one, and otherwise reports itself as unsupported.
// A program that links these files needs no RPATH. `gxx` assembles them. Throws EnvironmentError if it fails.
void write_link_libraries(const std::filesystem::path& library_directory,
                          std::span<const std::filesystem::path> api_files, const RuntimeLibraries& libraries,
                          const std::filesystem::path& gxx);

}  // namespace executor
