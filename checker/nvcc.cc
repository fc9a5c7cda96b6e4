#include "checker/nvcc.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/errors.h"
#include "support/process.h"
#include "support/temporary_directory.h"

namespace checker {
namespace {

namespace fs = std::filesystem;

constexpr process::Limits kCompilerLimits{
    .cpu_seconds = 120, .memory_bytes = std::size_t{3} << 30, .output_bytes = 64 << 20};

// Throws EnvironmentError if the machine caused the compiler's `failure`.
void require_working_machine(const process::Result& failure) {
  const auto mentions = [&](std::string_view text) { return failure.output.contains(text); };
  // These are the messages of g++, ld and nvcc for a killed subprocess.
  if (failure.was_killed() || failure.output.empty() || mentions("signal terminated program") ||
      mentions("terminated with signal") || mentions("died due to signal")) {
    throw support::EnvironmentError("a signal terminated the compiler, possibly for lack of memory");
  }
  if (mentions("crt/host_config.h") && mentions("unsupported GNU version")) {
    throw support::EnvironmentError("nvcc does not support this machine's GCC; set NVCC_CCBIN to a g++ that it does");
  }
  // Not every pass reports a full disk, and each deletes its incomplete output.
  constexpr std::uintmax_t kMinFreeBytes = 64 << 20;
  const fs::space_info disk = fs::space(fs::temp_directory_path());  // Its capacity is 0 if it is unlimited.
  if (mentions("Disk quota exceeded") || (disk.capacity > 0 && disk.available < kMinFreeBytes)) {
    throw support::EnvironmentError("the compiler failed with the disk nearly full; free some space, or set TMPDIR");
  }
}

NvccResult run_compiler(const std::vector<std::string>& command) {
  process::Result result = process::run(command, kCompilerLimits);
  if (result.exceeded_limit != process::ExceededLimit::kNone) {
    return {false, "error: the compiler " + process::describe_termination(result, kCompilerLimits)};
  }
  if (!result.succeeded()) require_working_machine(result);
  return {result.succeeded(), std::move(result.output)};
}

// Converts the `listing` of nvcc --dryrun to a shell script. The listing has variable assignments, and then these
// commands: the host's preprocessor and cudafe++; the device's preprocessor, cicc, ptxas and fatbinary; the rest. The
// only dependency of the second group on the first is the module ID file, so the script writes `module_id` to it.
std::string make_concurrent_script(const std::string& listing, const std::string& module_id, const fs::path& log_path) {
  constexpr std::string_view kLinePrefix = "#$ ";
  constexpr std::string_view kGenerateIdOption = " --gen_module_id_file";
  constexpr std::string_view kIdFileOption = " --module_id_file_name ";
  std::string script;
  std::vector<std::string> commands;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kLinePrefix)) continue;
    line.erase(0, kLinePrefix.size());
    if (const std::size_t end = line.find_first_of("= "); end != std::string::npos && line[end] == '=') {
      script += fmt::format("export {}={}\n", line.substr(0, end), quote_for_shell(line.substr(end + 1)));
    } else if (!line.starts_with("rm ")) {  // nvcc removes intermediate files even if they do not exist.
      commands.push_back(line);
    }
  }
  const auto front_end =
      std::ranges::find_if(commands, [&](const std::string& line) { return line.contains(kGenerateIdOption); });
  const auto fat_binary =
      std::find_if(front_end, commands.end(), [](const std::string& line) { return line.starts_with("fatbinary "); });
  auto remaining = commands.begin();
  if (fat_binary != commands.end()) {
    boost::replace_first(*front_end, kGenerateIdOption, "");
    const std::size_t path_begin = front_end->rfind(kIdFileOption) + kIdFileOption.size();
    const std::string quoted_id_path =
        front_end->substr(path_begin, front_end->find("\" ", path_begin) + 1 - path_begin);
    remaining = fat_binary + 1;
    // If the device pass fails, the script exits at once, and the host pass is killed with its process group.
    script += fmt::format(
        "printf {0} >{1}\n{{ {2}; }} >{3} 2>&1 &\n{4} || exit\nwait $!\nstatus=$?\ncat {3}\n"
        "[ $status = 0 ] || exit $status\n",
        module_id, quoted_id_path, fmt::join(commands.begin(), front_end + 1, " && "), quote_for_shell(log_path),
        fmt::join(front_end + 1, remaining, " && "));
  }
  return script + fmt::format("set -e\n{}\n", fmt::join(remaining, commands.end(), "\n"));
}

}  // namespace

std::string quote_for_shell(const std::string& text) {
  return '\'' + boost::replace_all_copy(text, "'", R"('\'')") + '\'';
}

std::vector<std::string> list_emulator_device_flags() {
  return {"--generate-code=arch=compute_90,code=[sm_90,compute_90]", "--generate-line-info"};
}

NvccResult run_nvcc(const Compilers& compilers, std::vector<std::string> arguments, bool is_concurrent) {
  // The module ID distinguishes the internal symbols of the translation units of one program.
  const std::string module_id = fmt::format("_{:016x}", std::hash<std::string>()(fmt::format("{}", arguments)));
  arguments.insert(arguments.begin(), {compilers.nvcc, "-isystem", compilers.cuda_prefix / "include/cccl"});
  if (!compilers.nvcc_host.empty()) arguments.insert(arguments.end(), {"--compiler-bindir", compilers.nvcc_host});
  if (!is_concurrent) return run_compiler(arguments);

  const support::TemporaryDirectory directory;
  arguments.insert(arguments.end(), {"--dryrun", "--keep", "--keep-dir", directory.path()});
  NvccResult listing = run_compiler(arguments);
  if (!listing.succeeded) return listing;
  return run_compiler({"/bin/sh", "-c", make_concurrent_script(listing.output, module_id, directory.path() / "log")});
}

}  // namespace checker
