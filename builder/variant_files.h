// Finds the variants of a problem directory from its file names.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bench/harness/variant.h"

namespace builder {

inline constexpr const char* kDeclarationFileName = "problem.cc";

struct VariantFile {
  std::filesystem::path path;
  std::string name;            // The variant's name, which is unique in the directory.
  std::string description;     // The comment in the file's first line, or else the file's name.
  bench::Processor processor;  // kGpu for a .cu file, and otherwise kCpu.
  bool is_simd = false;        // The file uses PRIMLAB_SIMD_VARIANTS.
};

// Returns `text` in lowercase, with each run of characters other than ASCII letters, digits and underscores replaced by
// `separator`, or removed at either end. Returns "unnamed" if nothing is left.
std::string normalize_name(std::string_view text, char separator);

// Returns the variants that the source files in `directory` define: the CPU variants first, each group sorted by stem.
// A file that uses PRIMLAB_SIMD_VARIANTS defines two, NAME and NAME-parallel. Subdirectories, hidden files and the
// files of an exercise are not variants.
std::vector<VariantFile> list_variant_files(const std::filesystem::path& directory);

// Returns the C++ and CUDA source files and headers in `directory`, except hidden ones.
std::vector<std::filesystem::path> list_code_files(const std::filesystem::path& directory);

}  // namespace builder
