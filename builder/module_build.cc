#include "builder/module_build.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "bench/harness/variant_modules.h"
#include "support/errors.h"
#include "support/modules.h"
#include "support/output_file.h"
#include "support/read_file.h"
#include "support/resources.h"
#include "support/stop_signals.h"
#include "support/text_decoding.h"

namespace builder {
namespace {

namespace fs = std::filesystem;
using bench::Processor;
using support::BuildStep;
using Arguments = std::vector<std::string>;

constexpr std::size_t kMaxCachedProblems = 100;
constexpr int kEmulatedComputeCapability = 90;

// The harness's code that a module of GPU variants links.
constexpr const char* kGpuLibrary = "bench/harness/gpu_module.a";
constexpr const char* kEmulatedLibrary = "bench/harness/emulated_module.so";

// Runs `steps` and returns their output. The first input of each step is the user's file.
std::string run_steps(const std::vector<BuildStep>& steps, std::string_view verb) {
  const process::ScopedStopSignalDeferral deferral;
  std::string output;
  if (const auto failure = support::run_build_steps(steps, output)) {
    const std::string name = fs::proximate(failure->step->input_paths.front());
    throw support::UsageError(fmt::format("{} does not {}:\n{}", name, verb, boost::trim_copy(failure->output)));
  }
  process::throw_if_stopped();
  return output;
}

void append_unique_step(std::vector<BuildStep>& steps, const BuildStep& step) {
  if (!std::ranges::contains(steps, step.output_path, &BuildStep::output_path)) steps.push_back(step);
}

}  // namespace

ModuleBuild::ModuleBuild(const fs::path& directory)
    : directory_(directory),
      compilers_(checker::find_compilers()),
      cache_entry_("problems", fmt::format("{}\n{}", directory.string(), support::get_source_root().string()),
                   kMaxCachedProblems) {
  decode_sources();
}

// The compilers cannot read UTF-16. If a file has that encoding, all files are compiled from copies, because an
// #include directive searches the including file's directory first.
void ModuleBuild::decode_sources() {
  const std::vector<fs::path> paths = list_code_files(directory_);
  is_decoded_ = std::ranges::any_of(paths, support::is_utf16, support::read_file);
  if (!is_decoded_) return;
  const fs::path decoded_directory = cache_entry_.path() / "decoded";
  fs::remove_all(decoded_directory);
  fs::create_directory(decoded_directory);
  fs::create_directory_symlink(directory_, decoded_directory / ".original");
  for (const fs::path& path : paths) {
    support::OutputFile(get_compiled_path(path))
        .write(fmt::format("#line 1 {:?}\n{}", path.string(), support::decode_text(support::read_file(path))));
  }
}

fs::path ModuleBuild::get_compiled_path(const fs::path& source_path) const {
  return is_decoded_ ? cache_entry_.path() / "decoded" / source_path.filename() : source_path;
}

// The name is a digest, because nvcc passes the paths of its files through a shell.
fs::path ModuleBuild::get_output_path(const fs::path& source_path, const std::string& extension) const {
  return cache_entry_.path() / fmt::format("{}-{}{}", normalize_name(source_path.stem().string(), '-'),
                                           support::compute_digest(source_path.filename().string()), extension);
}

// Completes `command` with the options that g++ and nvcc share.
BuildStep ModuleBuild::plan_compilation(const fs::path& source_path, const std::string& extension,
                                        Arguments command) const {
  BuildStep step{get_output_path(source_path, extension), std::move(command), {source_path}};
  if (is_decoded_) {
    step.input_paths.push_back(get_compiled_path(source_path));
    step.command.append_range(Arguments{"-I", get_compiled_path(".original")});
  }
  step.command.append_range(Arguments{"-I", support::get_source_root(), "-isystem",
                                      compilers_.cuda_prefix / "include/cccl", "-isystem",
                                      compilers_.cuda_prefix / "targets/x86_64-linux/include", "-MD", "-MF",
                                      step.get_path(".d"), "-o", step.output_path});
  return step;
}

BuildStep ModuleBuild::plan_cpu_compilation(const VariantFile& file) const {
  Arguments command{compilers_.gxx, "-std=c++23",     "-O3",
                    "-DNDEBUG",     "-fPIC",          "-fno-semantic-interposition",
                    "-fopenmp",     "-fmax-errors=3", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP"};
  // These options change no result, and let g++ vectorize a loop that has a square root or a condition.
  if (file.is_simd) command.append_range(Arguments{"-fno-math-errno", "-fno-trapping-math"});
  command.append_range(Arguments{"-iquote", get_compiled_path(file.path).parent_path(), "-include",
                                 "bench/harness/variant.h", "-x", "c++", "-c", get_compiled_path(file.path)});
  return plan_compilation(file.path, ".o", std::move(command));
}

BuildStep ModuleBuild::plan_cuda_compilation(const VariantFile& file, int compute_capability) const {
  // nvcc compiles a file that includes the user's, so that no shell interprets the characters of the user's path.
  const std::string included_path = get_compiled_path(file.path);
  if (included_path.find_first_of("\"\\\n") != std::string::npos) {
    throw support::UsageError(fmt::format(
        "nvcc cannot compile {:?}, because the path has a double quote, a backslash or a newline", included_path));
  }
  const fs::path main_path = get_output_path(file.path, ".cu");
  support::OutputFile(main_path).write(
      fmt::format("#include \"bench/harness/variant.h\"\n#include \"{}\"\n", included_path));
  Arguments command{compilers_.nvcc,
                    "-std=c++20",
                    "-O3",
                    "-DNDEBUG",
                    "--extended-lambda",
                    "--expt-relaxed-constexpr",
                    "--generate-line-info",
                    "--compiler-options=-fPIC",
                    "-c",
                    main_path};
  // By default, nvcc only warns of a call of a host function in device code, and omits the calling code.
  command.emplace_back("--Werror=cross-execution-space-call");
  command.push_back(fmt::format("--generate-code=arch=compute_{0},code=[sm_{0},compute_{0}]", compute_capability));
  if (!compilers_.nvcc_host.empty()) command.append_range(Arguments{"--compiler-bindir", compilers_.nvcc_host});
  return plan_compilation(file.path, fmt::format(".sm_{}.o", compute_capability), std::move(command));
}

BuildStep ModuleBuild::plan_link(const BuildStep& compilation, Processor processor) const {
  const fs::path version_script = support::get_source_root() / "tools/bazel/module.lds";
  BuildStep step{fs::path(compilation.output_path).replace_extension(bench::get_module_file_name(processor))};
  step.input_paths = {compilation.input_paths.front(), compilation.output_path, version_script};
  step.command = {compilers_.gxx, "-shared",
                  "-fopenmp",     compilation.output_path,
                  "-Xlinker",     "--version-script=" + version_script.string(),
                  "-o",           step.output_path};
  if (processor == Processor::kGpu) {
    step.input_paths.push_back(support::get_module_path(kGpuLibrary));
    step.command.append_range(Arguments{"-Wl,--whole-archive", step.input_paths.back(), "-Wl,--no-whole-archive", "-L",
                                        compilers_.cuda_prefix / "targets/x86_64-linux/lib", "-lcudart_static", "-ldl",
                                        "-lrt", "-pthread"});
  } else if (processor == Processor::kEmulator) {
    step.command.append_range(Arguments{"-Wl,--no-as-needed", support::get_module_path(kEmulatedLibrary)});
  }
  // A bundle has Highway's libraries in lib/, and a clone has them in its toolchain.
  step.command.append_range(Arguments{"-L", support::get_program_directory() / "lib", "-Wl,--as-needed",
                                      "-l:libhwy_contrib.so.1", "-l:libhwy.so.1"});
  return step;
}

fs::path ModuleBuild::build_declaration() const {
  const fs::path source_path = directory_ / kDeclarationFileName;
  // Without -fno-gnu-unique, the modules of two problems would share their inline variables of the same name.
  const BuildStep step = plan_compilation(source_path, ".so",
                                          {compilers_.gxx, "-std=c++23", "-O2", "-fPIC", "-fno-gnu-unique", "-shared",
                                           "-s", "-fopenmp", "-fmax-errors=1", get_compiled_path(source_path)});
  run_steps(support::select_stale_steps({step}), "compile");
  return step.output_path;
}

std::vector<fs::path> ModuleBuild::build_variants(std::span<const ModuleRequest> requests,
                                                  int compute_capability) const {
  std::vector<BuildStep> request_compilations;
  std::vector<BuildStep> compilations;
  std::set<std::string> library_names;
  for (const auto& [file, processor] : requests) {
    const bool is_gpu = processor == Processor::kGpu;
    request_compilations.push_back(
        processor == Processor::kCpu
            ? plan_cpu_compilation(*file)
            : plan_cuda_compilation(*file, is_gpu ? compute_capability : kEmulatedComputeCapability));
    append_unique_step(compilations, request_compilations.back());
    if (processor != Processor::kCpu) library_names.insert(is_gpu ? kGpuLibrary : kEmulatedLibrary);
  }
  compilations = support::select_stale_steps(std::move(compilations));
  std::set<std::string> file_names;
  for (const BuildStep& step : compilations) file_names.insert(fs::path(step.input_paths.front()).filename());
  if (!file_names.empty()) std::cerr << fmt::format("primlab: compiling {}\n", fmt::join(file_names, ", "));
  std::cerr << run_steps(compilations, "compile");

  support::build_modules({library_names.begin(), library_names.end()});
  std::vector<BuildStep> links;
  std::vector<fs::path> module_paths;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    const BuildStep link = plan_link(request_compilations[index], requests[index].processor);
    append_unique_step(links, link);
    module_paths.push_back(link.output_path);
  }
  run_steps(support::select_stale_steps(std::move(links)), "link");
  return module_paths;
}

}  // namespace builder
