#pragma once

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>

namespace support {

// Returns the absolute path of the running executable.
inline std::filesystem::path get_program_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

// Returns the executable's directory. In a bundle, it has the shared libraries in lib/ and bubblewrap in bin/.
inline std::filesystem::path get_program_directory() { return get_program_path().parent_path(); }

// Returns the directory of the program's data files (Bazel's runfiles, which a bundle copies), such as a bundle's
// variants and the headers that a checked file may include.
inline std::filesystem::path get_resource_root() {
  const char* const test_runfiles = std::getenv("TEST_SRCDIR");
  const std::filesystem::path runfiles =
      test_runfiles != nullptr ? test_runfiles : get_program_path().string() + ".runfiles";
  return runfiles / "primlab";
}

// Returns the canonical path of the shared library `soname`, which this program must be linked against.
inline std::filesystem::path find_loaded_library(const char* soname) {
  link_map* library = nullptr;
  dlinfo(dlopen(soname, RTLD_LAZY | RTLD_NOLOAD), RTLD_DI_LINKMAP, static_cast<void*>(&library));
  return std::filesystem::canonical(library->l_name);
}

}  // namespace support
