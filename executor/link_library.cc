#include "executor/link_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "executor/run_protocol.h"
#include "support/errors.h"
#include "support/output_file.h"
#include "support/process.h"
#include "support/read_file.h"

namespace executor {
namespace {

namespace fs = std::filesystem;

bool is_identifier_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// Returns assembly code that defines each of `names` as a function that passes its name to kReportUnsupportedSymbol.
std::string make_fallback_assembly(const std::set<std::string>& names) {
  std::string assembly = fmt::format(".text\n.weak {}\n", kReportUnsupportedSymbol);
  for (const std::string& name : names) {
    assembly +=
        fmt::format(".globl {0}\n.type {0}, @function\n{0}: lea 1f(%rip), %rdi\njmp {1}@PLT\n1: .asciz \"{0}\"\n", name,
                    kReportUnsupportedSymbol);
  }
  return assembly;
}

void assemble_library(const fs::path& gxx, const std::string& assembly, const fs::path& output_path,
                      const std::vector<std::string>& linker_options) {
  const fs::path source_path = output_path.string() + ".s";
  support::OutputFile(source_path).write(assembly);
  std::vector<std::string> command{gxx, "-shared", "-nostdlib", "-Wl,-z,noexecstack", source_path, "-o", output_path};
  for (const std::string& option : linker_options) command.insert(command.end(), {"-Xlinker", option});
  const process::Result result =
      process::run(command, {.cpu_seconds = 60, .memory_bytes = 1 << 30, .output_bytes = 1 << 20});
  fs::remove(source_path);
  if (!result.succeeded()) {
    throw support::EnvironmentError(fmt::format("cannot link {}: {:?}", output_path.string(), result.output));
  }
}

}  // namespace

std::set<std::string> scan_function_names(std::string_view bytes) {
  std::set<std::string> names;
  for (std::size_t offset = 0; offset < bytes.size();) {
    const std::string_view rest = bytes.substr(offset);
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_identifier_character));
    offset += std::max<std::size_t>(name.size(), 1);
    if (!name.starts_with("cu") && !name.starts_with("__cuda") && !name.starts_with("nvrtc")) continue;
    // A parenthesis follows a function's name in a header, and a null byte follows it in a symbol table.
    const std::size_t next_offset = bytes.find_first_not_of(' ', offset);
    if (next_offset == std::string_view::npos || (bytes[next_offset] != '(' && bytes[next_offset] != '\0')) continue;
    if (std::ranges::any_of(name, [](char character) { return character >= 'A' && character <= 'Z'; })) {
      names.emplace(name);
    }
  }
  return names;
}

void write_link_libraries(const fs::path& library_directory, std::span<const fs::path> api_files,
                          const RuntimeLibraries& libraries, const fs::path& gxx) {
  std::set<std::string> names;
  for (const fs::path& path : api_files) names.merge(scan_function_names(support::read_file(path)));

  // This library is an ELF filter: the dynamic loader looks each symbol up in the two filtees first. It has no SONAME,
  // so a program records its absolute path.
  const fs::path filter_path = library_directory / "libprimlab_filter.so";
  assemble_library(gxx, make_fallback_assembly(names), filter_path,
                   {"--auxiliary=" + libraries.emulator.string(), "--filter=" + libraries.startup.string()});

  // A program that the system's g++ links would load the system's libstdc++, which may be too old for the emulator.
  // This import library makes it load `standard_library` first. It defines a symbol that each of nvcc's objects
  // references, so that --as-needed keeps it.
  const fs::path import_path = library_directory / "libprimlab_import.so";
  assemble_library(gxx, make_fallback_assembly({"__cudaUnregisterFatBinary"}), import_path,
                   {"-soname=" + libraries.standard_library.string()});

  const std::string linker_script = fmt::format("INPUT(\"{}\" \"{}\" AS_NEEDED(\"{}\"))\n", import_path.string(),
                                                filter_path.string(), libraries.standard_library.string());
  for (const char* name :
       {"cublas", "cublasLt", "cuda", "cudart", "cufft", "cufftw", "curand", "cusolver", "cusparse", "nvrtc"}) {
    support::OutputFile(library_directory / fmt::format("lib{}.so", name)).write(linker_script);
    support::OutputFile(library_directory / fmt::format("lib{}_static.a", name)).write(linker_script);
  }
}

}  // namespace executor
