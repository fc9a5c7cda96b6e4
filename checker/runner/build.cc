#include "checker/runner/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <regex>

#include "checker/runner/source_files.h"
#include "support/read_file.h"

namespace checker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kForbiddenMessagePrefix = "this assignment does not allow ";
constexpr std::string_view kEpilogueFileName = "primlab-entry";

// PRIMLAB_IS_UNREGISTERED stays defined unless the submission expands PRIMLAB_VARIANT.
constexpr std::string_view kPrologue = R"cuda(
#pragma push_macro("PRIMLAB_IS_UNREGISTERED")
#define PRIMLAB_IS_UNREGISTERED
#undef PRIMLAB_PROCESSOR
#define PRIMLAB_PROCESSOR _Pragma("pop_macro(\"PRIMLAB_IS_UNREGISTERED\")") ::bench::Processor::kGpu
)cuda";

constexpr std::string_view kEpilogue = R"cuda(
#ifdef PRIMLAB_IS_UNREGISTERED
static const bool primlab_is_registered = ::bench::register_solvers(__FILE__, ::bench::Processor::kGpu, {&::solve});
#endif
)cuda";

// Defines kTakeErrorSymbol. The linker redirects each call of cudaGetLastError to the wrapper.
constexpr std::string_view kGpuEpilogue = R"cuda(
static cudaError_t primlab_first_error;
extern "C" cudaError_t __real_cudaGetLastError();
extern "C" cudaError_t __wrap_cudaGetLastError() {
  const cudaError_t primlab_error = __real_cudaGetLastError();
  if (primlab_first_error == cudaSuccess) primlab_first_error = primlab_error;
  return primlab_error;
}
extern "C" __attribute__((visibility("default"))) cudaError_t primlab_take_error() {
  __wrap_cudaGetLastError();
  return ::std::exchange(primlab_first_error, cudaSuccess);
}
)cuda";

void write_file(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  std::ofstream(path) << text;
}

// Makes any inclusion of `library` a compile error, by shadowing a header that all of its headers include with a file
// that contains an #error directive.
void forbid_library(const std::string& library) {
  const auto shadow_header = [](const char* header, const char* name) {
    write_file(fs::path("forbidden") / header, fmt::format("#error {}{}\n", kForbiddenMessagePrefix, name));
  };
  if (library == "thrust") {
    shadow_header("thrust/detail/config.h", "Thrust");
    shadow_header("cub/config.cuh", "CUB");
  } else {
    for (const char* header : {"lib/prim.cuh", "lib/core/launch.cuh"}) shadow_header(header, "lib");
  }
}

bool uses_namespace_std(const std::string& source) {
  static const std::regex kDirectivePattern(R"(\bnamespace\s{1,9}(::)?std\b)");
  return std::regex_search(source, kDirectivePattern);
}

// Returns whether `source` includes no library that could test for a standard header or for extended lambdas, and has
// no using-directive through which a name of such a header could make one of its own ambiguous.
bool is_plain_file(const std::string& source) {
  static const std::regex kLibraryPattern(
      R"(\binclude\s{0,9}("|<(\w{1,99}/|cooperative_groups))|__CUDACC_EXTENDED_LAMBDA__)");
  return !std::regex_search(source, kLibraryPattern) && !uses_namespace_std(source);
}

std::vector<std::string> make_nvcc_arguments(const RunnerConfig& config, const fs::path& source_path) {
  std::vector<std::string> arguments{
      source_path, "-std=c++20", "--expt-relaxed-constexpr", "-shared", "-o", std::string(kModuleName),
      fmt::format("--compiler-options=-fPIC,-w,-pipe,-imacros,{}", kMacroHeaderName), "-include",
      config.header_root + "/bench/harness/variant.h", "-include", "nvcc/prologue.h", "-Iforbidden",
      // Discards unused functions, such as a main that calls a library which is not linked.
      "--compiler-options=-fvisibility=hidden,-ffunction-sections", "--linker-options=--gc-sections,-Bsymbolic"};
  for (const std::string& directory : config.include_directories) arguments.push_back("-I" + directory);
  arguments.insert(arguments.end(), {"-I", config.header_root});
  if (config.compute_capability == 0) {
    arguments.append_range(list_emulator_device_flags());
    arguments.insert(arguments.end(), {"--cudart=none", "--compiler-options=-g1"});
  } else {
    arguments.insert(arguments.end(),
                     {fmt::format("-arch=sm_{}", config.compute_capability), "-O3", "--generate-line-info",
                      "--no-device-link", "--linker-options=--wrap=cudaGetLastError"});
  }
  return arguments;
}

// Compiles `source`, which is stored at `source_path`. The first attempt omits standard headers that the file includes
// only indirectly. It is repeated with them if their absence can be the cause of its failure.
NvccResult compile_source(const RunnerConfig& config, const std::string& source, const fs::path& source_path) {
  const auto compile_with = [&](std::vector<std::string> arguments) {
    arguments.append_range(make_nvcc_arguments(config, source_path));
    return run_nvcc({config.gxx, config.nvcc, config.nvcc_host, config.cuda_prefix}, arguments, config.core_count > 1);
  };
  if (is_plain_file(source)) {
    // Most of the time would be spent on <functional>, which --extended-lambda includes, and on <cmath>'s special
    // functions.
    NvccResult result = compile_with({"-D_GLIBCXX_BITS_SPECFUN_H"});
    if (result.succeeded) return result;
  } else {
    // CCCL includes <chrono> for its clocks. The parts that C++20 added raise nvcc's memory use above Gradescope's 768
    // MB.
    NvccResult result = compile_with({"--extended-lambda", "-D_GLIBCXX_CHRONO", "-include", "bits/chrono.h"});
    if (result.succeeded ||
        !(result.output.contains("std") || result.output.contains("chrono") || uses_namespace_std(source)))
      return result;
  }
  return compile_with({"--extended-lambda"});
}

// Replaces the `finding` of an error that the generated files cause with one in the submission's terms.
void explain_generated_error(Finding& finding) {
  if (const std::size_t start = finding.message.find(kForbiddenMessagePrefix); start != std::string::npos) {
    finding.kind = FindingKind::kNotAllowed;
    finding.message.erase(0, start);
    finding.cause = "Remove the #include, and write the kernel yourself.";
  } else if (!finding.locations.empty() && finding.locations.front().file == kEpilogueFileName) {
    finding = {FindingKind::kCompileError,
               finding.message.contains("solve") && finding.message.contains("global scope")
                   ? "the file defines no solve function outside any namespace"
                   : "solve must be a non-overloaded, non-template function that returns void; also check for "
                     "unbalanced braces"};
  }
}

// nvcc reports a call of a host function in a library's template without the instantiation that leads to it. Returns
// the first line of `source` that names the function or class in `message`, or 0.
unsigned find_called_function_line(const std::string& message, const std::string& source) {
  static const std::regex kCallPattern(R"re(^calling a __host__ function\("(?:[\w<> ]+::)*?(\w+)(?:::operator|\())re");
  std::smatch call;
  std::smatch name;
  if (!std::regex_search(message, call, kCallPattern) ||
      !std::regex_search(source, name, std::regex(fmt::format(R"(\b{}\b)", call.str(1))))) {
    return 0;
  }
  return static_cast<unsigned>(std::count(source.begin(), name[0].first, '\n')) + 1;
}

}  // namespace

BuildDiagnosis build_submission(const RunnerConfig& config) {
  std::ranges::for_each(config.forbidden_libraries, forbid_library);
  const std::string source = support::read_file(kSourceName);
  const fs::path source_path = fs::path("nvcc") / kSourceName;
  write_file("nvcc/prologue.h", kPrologue);
  write_file(source_path, fmt::format("{}\n\n#line 1 \"{}\"{}{}", source, kEpilogueFileName, kEpilogue,
                                      config.compute_capability == 0 ? "" : kGpuEpilogue));
  const NvccResult result = compile_source(config, source, source_path);

  SourceFiles files(config);
  BuildDiagnosis diagnosis = diagnose_build(
      result, [&](std::string_view file) { return file == kEpilogueFileName || files.is_user_file(file); });
  for (Finding& finding : diagnosis.findings) {
    explain_generated_error(finding);
    if (finding.locations.empty())
      finding.add_location({source_path, find_called_function_line(finding.message, source)});
    if (!finding.locations.empty() && !SourceFiles::is_main_file(finding.locations.front().file)) finding.lines.clear();
    files.publish_locations(finding);
  }
  return diagnosis;
}

}  // namespace checker
