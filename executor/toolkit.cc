#include "executor/toolkit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "checker/compilers.h"
#include "checker/nvcc.h"
#include "executor/link_library.h"
#include "executor/nvcc_arguments.h"
#include "support/cache.h"
#include "support/errors.h"
#include "support/output_file.h"
#include "support/resources.h"

namespace executor {
namespace {

namespace fs = std::filesystem;

// Increment this version when the generated files change in a way that ToolkitLayout does not record.
constexpr int kToolkitVersion = 1;

// Each key is a path relative to the toolkit's directory.
struct ToolkitLayout {
  std::map<std::string, fs::path> symbolic_links;
  std::map<std::string, std::string> text_files;
  std::vector<fs::path> api_files;
};

// Returns a script that runs `primlab nvcc` with the compilers and the cache of this process.
std::string make_nvcc_script(const fs::path& cache_directory) {
  std::string script = fmt::format("#!/bin/sh\nexport PRIMLAB_CACHE={}\n", checker::quote_for_shell(cache_directory));
  for (const char* name : {"PRIMLAB_TOOLCHAIN", "PRIMLAB_HEADERS"}) {
    const char* const value = std::getenv(name);
    script += value != nullptr ? fmt::format("export {}={}\n", name, checker::quote_for_shell(value))
                               : fmt::format("unset {}\n", name);
  }
  return script + fmt::format("exec {} nvcc \"$@\"\n", checker::quote_for_shell(support::get_program_path()));
}

// Returns a script that compiles with `host_compiler`, which nvcc supports, and links with the g++ on PATH if there is
// one. A build's other objects and libraries may need the system's C library, which is newer than the toolchain's.
std::string make_host_compiler_script(const fs::path& host_compiler) {
  return fmt::format(R"sh(#!/bin/sh
for argument; do
  case $argument in -c | -E | -S | -M | -MM | --version)
    exec {0} "$@" -idirafter /usr/local/include -idirafter /usr/include/x86_64-linux-gnu -idirafter /usr/include ;;
  esac
done
exec "$(command -v g++ || echo {0})" "$@"
)sh",
                     checker::quote_for_shell(host_compiler));
}

// nvcc reads this file from the directory of the symbolic link through which it was started.
constexpr const char* kNvccProfile = R"(TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
SYSTEM_INCLUDES += "-isystem" "$(TOP)/include/cccl" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
)";

bool declares_library_functions(const std::string& header_name) {
  return std::ranges::any_of(std::array{"cublas", "cudaProfiler.h", "cuda_profiler_api.h", "cuda_runtime_api.h",
                                        "cufft", "curand.h", "cusolver", "cusparse", "nvrtc.h"},
                             [&](const char* prefix) { return header_name.starts_with(prefix); });
}

ToolkitLayout plan_toolkit(const checker::Compilers& compilers, const fs::path& cache_directory) {
  const fs::path target_directory = "targets/x86_64-linux";
  const fs::path& prefix = compilers.cuda_prefix;
  const fs::path library_directory = prefix / target_directory / "lib";
  ToolkitLayout layout{.api_files = {library_directory / "libcudart.so", library_directory / "stubs/libcuda.so"}};
  auto& links = layout.symbolic_links;
  links = {{"lib", "lib64"},
           {"lib64/libcudadevrt.a", library_directory / "libcudadevrt.a"},
           {"libexec/nvcc", compilers.nvcc},
           {"nvvm", prefix / "nvvm"}};
  for (const std::string tool : {"ar", "bin2c", "crt", "cudafe++", "fatbinary", "nvlink", "ptxas"}) {
    if (fs::exists(prefix / "bin" / tool)) links["libexec/" + tool] = prefix / "bin" / tool;
  }
  if (fs::exists(prefix / "include/cccl/nv")) {
    links["include/cccl"] = prefix / "include/cccl";
    links["include/nv"] = prefix / "include/cccl/nv";
  }
  std::vector<fs::path> header_prefixes{prefix};
  if (const char* const headers = std::getenv("PRIMLAB_HEADERS")) header_prefixes.push_back(fs::absolute(headers));
  for (const fs::path& header_prefix : header_prefixes) {
    for (const fs::path& path : fs::directory_iterator(header_prefix / target_directory / "include")) {
      const std::string name = path.filename();
      if (links.try_emplace("include/" + name, path).second && declares_library_functions(name)) {
        layout.api_files.push_back(path);
      }
    }
  }
  layout.text_files = {{"bin/nvcc", make_nvcc_script(cache_directory)}, {"libexec/nvcc.profile", kNvccProfile}};
  if (!compilers.nvcc_host.empty())
    layout.text_files["libexec/host/g++"] = make_host_compiler_script(compilers.nvcc_host);
  return layout;
}

std::string compute_layout_digest(const ToolkitLayout& layout, const RuntimeLibraries& libraries) {
  std::string text = fmt::format("{}\n{}\n{}\n{}\n", kToolkitVersion, libraries.emulator.string(),
                                 libraries.startup.string(), libraries.standard_library.string());
  for (const auto& [path, target] : layout.symbolic_links) text += path + target.string();
  for (const auto& [path, contents] : layout.text_files) text += path + contents;
  return support::compute_digest(text);
}

void write_layout(const ToolkitLayout& layout, const fs::path& directory) {
  for (const auto& [path, target] : layout.symbolic_links) {
    fs::create_directories((directory / path).parent_path());
    fs::create_symlink(target, directory / path);
  }
  for (const auto& [path, contents] : layout.text_files) {
    fs::create_directories((directory / path).parent_path());
    support::OutputFile(directory / path).write(contents);
    if (contents.starts_with("#!")) {
      using enum fs::perms;
      fs::permissions(directory / path, owner_exec | group_exec | others_exec, fs::perm_options::add);
    }
  }
}

}  // namespace

Toolkit::Toolkit() {
  const fs::path cache_directory = support::ensure_cache_directory();
  if (cache_directory.string().find_first_of(" \t\n\"$`\\:,") != std::string::npos) {
    throw support::EnvironmentError(
        fmt::format("nvcc fails in a path with spaces or punctuation ({:?}); set PRIMLAB_CACHE to another one",
                    cache_directory.string()));
  }
  const checker::Compilers compilers = checker::find_compilers();
  const RuntimeLibraries libraries{
      .emulator = support::find_loaded_library("libprimlab_emulator.so"),
      .startup = fs::canonical(support::get_resource_root() / "executor/libprimlab_startup.so"),
      .standard_library = support::find_loaded_library("libstdc++.so.6")};
  const ToolkitLayout layout = plan_toolkit(compilers, cache_directory);
  // emulator::is_library_file recognizes the toolkit's headers by this name.
  directory_ = cache_directory / "toolkits" / ("primlab-cuda-" + compute_layout_digest(layout, libraries));
  has_host_compiler_ = !compilers.nvcc_host.empty();

  const fs::path marker_path = directory_ / ".complete";
  if (fs::exists(marker_path)) return;
  const support::DirectoryLock lock(directory_.parent_path());
  if (fs::exists(marker_path)) return;
  fs::remove_all(directory_);
  write_layout(layout, directory_);
  write_link_libraries(directory_ / "lib64", layout.api_files, libraries, compilers.gxx);
  support::OutputFile(marker_path).write("");
}

std::vector<std::string> Toolkit::make_nvcc_command(std::span<const std::string> arguments) const {
  std::vector<std::string> command{directory_ / "libexec/nvcc"};
  if (has_host_compiler_) command.insert(command.end(), {"--compiler-bindir", directory_ / "libexec/host/g++"});
  command.append_range(retarget_to_emulator(arguments, !has_host_compiler_));
  return command;
}

}  // namespace executor
