#include "checker/isolation.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <set>

#include "support/errors.h"
#include "support/process.h"
#include "support/resources.h"

namespace checker {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kNobodyId = 65534;
constexpr rlim_t kMaxBuildOutputBytes = 256 << 20;

// Sets mode 0755 on `directory` and everything below it, regardless of the umask.
void make_world_readable(const fs::path& directory) {
  fs::permissions(directory, fs::perms{0755});
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    fs::permissions(entry, fs::perms{0755});
  }
}

// Returns the system paths that the sandbox mounts read-only. Only selected subdirectories of an installation prefix
// are mounted, because its share/ or src/ may contain a course file or primlab's solutions.
std::set<fs::path> list_system_paths(const Compilers& compilers) {
  std::set<fs::path> paths{"/etc/alternatives", "/etc/ld.so.cache"};
  std::set<fs::path> prefixes{"/", "/usr", compilers.cuda_prefix};
  for (fs::path compiler : {compilers.gxx, compilers.nvcc_host}) {
    if (!compiler.is_absolute()) continue;
    if (fs::is_directory(compiler)) compiler /= "g++";
    prefixes.insert({compiler.parent_path().parent_path(), fs::weakly_canonical(compiler).parent_path().parent_path()});
  }
  for (const fs::path& prefix : prefixes) {
    for (const char* name :
         {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu"}) {
      paths.insert(prefix / name);
    }
  }
  // Container runtimes mount the NVIDIA driver in these directories.
  paths.insert({"/usr/local/nvidia/lib", "/usr/local/nvidia/lib64"});
  return paths;
}

fs::path find_bubblewrap() {
  if (const char* const configured_path = std::getenv("PRIMLAB_BWRAP")) return fs::absolute(configured_path);
  const fs::path bundled_path = support::get_program_directory() / "bin/bwrap";
  return fs::exists(bundled_path) ? bundled_path : find_program("bwrap", "grade");
}

// Writes the decoded text of each header in `source_directory` that needs decoding to `output_directory`. A header
// often has the same encoding or notebook cell magic as the file that includes it.
void write_decoded_headers(const fs::path& source_directory, const fs::path& output_directory) {
  constexpr std::array kHeaderExtensions{".cuh", ".h", ".hh", ".hpp", ".inc", ".inl"};
  fs::create_directory(output_directory);
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_directory, error)) {
    const std::string extension = boost::to_lower_copy(entry.path().extension().string());
    if (!std::ranges::contains(kHeaderExtensions, extension) || !fs::is_regular_file(entry.symlink_status())) continue;
    try {
      const Submission header(entry.path());
      if (header.needs_decoding()) std::ofstream(output_directory / entry.path().filename()) << header.text();
    } catch (const support::UsageError&) {  // NOLINT(bugprone-empty-catch): the compiler reads the original.
    }
  }
}

void set_close_on_exec_above_socket() {
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    if (const int descriptor = std::stoi(entry.path().filename()); descriptor > kRunnerSocket) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
  }
}

// Removes all environment variables except those that the runner needs, because they may contain secrets.
void replace_environment(const Compilers& compilers) {
  const char* const variable = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::optional<std::string> visible_devices =
      variable != nullptr ? std::optional<std::string>(variable) : std::nullopt;
  clearenv();
  setenv("PATH", (compilers.gxx.parent_path().string() + ":/usr/bin:/bin").c_str(), 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  if (visible_devices) setenv("CUDA_VISIBLE_DEVICES", visible_devices->c_str(), 1);
}

}  // namespace

Isolation::Isolation(Kind kind)
    : kind_(kind),
      compilers_(find_compilers()),
      runner_path_(support::get_resource_root() / "checker/runner/runner"),
      header_root_(support::get_resource_root()) {
  if (kind == kBubblewrap) bubblewrap_path_ = find_bubblewrap();
  if (kind != kNone) copy_runtime_files();
}

// Copies the runner, its libraries and the headers for the sandbox to mount, because the original files share a
// directory with the solutions or are symbolic links into a checkout.
void Isolation::copy_runtime_files() {
  const fs::path& directory = runtime_directory_.emplace().path();
  for (const char* name : {"bench/harness/variant.h", "lib"}) {
    fs::create_directories((directory / "headers" / name).parent_path());
    if (fs::exists(header_root_ / name)) {
      fs::copy(header_root_ / name, directory / "headers" / name, fs::copy_options::recursive);
    }
  }
  fs::copy(runner_path_, directory / "runner");
  if (fs::exists(support::get_program_directory() / "lib")) {
    fs::copy(support::get_program_directory() / "lib", directory / "lib");
  }
  fs::create_directory(directory / "lib");
  fs::copy(support::find_loaded_library(kEmulatorLibraryName), directory / "lib" / kEmulatorLibraryName,
           fs::copy_options::skip_existing);
  make_world_readable(directory);
  runner_path_ = directory / "runner";
  header_root_ = directory / "headers";
}

void Isolation::populate_work_directory(const fs::path& work_directory, const Submission& submission) const {
  std::ofstream(work_directory / kSourceName) << submission.text();
  write_decoded_headers(submission.directory(), work_directory / kDecodedHeaderDirectory);
  if (kind_ == kNone) return fs::create_directory_symlink(submission.directory(), work_directory / kIncludeDirectory);
  fs::copy(submission.root(), work_directory / "files", fs::copy_options::recursive | fs::copy_options::skip_symlinks);
  fs::create_directory_symlink("files" / submission.directory().lexically_relative(submission.root()),
                               work_directory / kIncludeDirectory);
  if (kind_ != kOtherUser) return;
  make_world_readable(work_directory);
  if (chown(work_directory.c_str(), kNobodyId, kNobodyId) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot change the owner of " + work_directory.string() + " to nobody");
  }
}

std::vector<std::string> Isolation::make_bubblewrap_command(const fs::path& work_directory,
                                                            const RunnerConfig& config) const {
  std::vector<std::string> command{bubblewrap_path_, "--unshare-all", "--die-with-parent",
                                   "--new-session",  "--cap-drop",    "ALL",
                                   "--hostname",     "primlab",       "--proc",
                                   "/proc",          "--dev",         "/dev"};
  const auto add_mount = [&](const char* mount_option, const fs::path& path) {
    command.insert(command.end(), {mount_option, path, path});
  };
  for (const fs::path& path : list_system_paths(compilers_)) add_mount("--ro-bind-try", path);
  add_mount("--ro-bind", runtime_directory_->path());
  add_mount(config.step == RunnerConfig::kBuild ? "--bind" : "--ro-bind", work_directory);
  if (config.step == RunnerConfig::kRun && config.compute_capability != 0) {
    for (const fs::directory_entry& device : fs::directory_iterator("/dev")) {
      const std::string name = device.path().filename();
      if (name.starts_with("nvidia") || name == "dxg") add_mount("--dev-bind", device);
    }
    // The driver sets its thread names through /proc, so only /proc/driver is read-only.
    add_mount("--ro-bind-try", "/proc/driver");
  } else {
    command.insert(command.end(), {"--remount-ro", "/proc"});
  }
  command.insert(command.end(), {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", work_directory, "--"});
  return command;
}

void Isolation::exec_runner(const fs::path& work_directory, RunnerConfig config) const {
  config.gxx = compilers_.gxx;
  config.nvcc = compilers_.nvcc;
  config.nvcc_host = compilers_.nvcc_host;
  config.cuda_prefix = compilers_.cuda_prefix;
  config.header_root = header_root_;
  config.sandboxed = kind_ != kNone;
  fs::current_path(work_directory);
  set_close_on_exec_above_socket();
  if (config.sandboxed) replace_environment(compilers_);
  // Redirects temporary files to `work_directory`, so that they are removed even if the compiler is killed.
  setenv("TMPDIR", work_directory.c_str(), 1);
  const rlimit file_size_limit{kMaxBuildOutputBytes, kMaxBuildOutputBytes};
  setrlimit(RLIMIT_FSIZE, &file_size_limit);
  if (kind_ == kOtherUser) drop_privileges();

  std::vector<std::string> command =
      kind_ == kBubblewrap ? make_bubblewrap_command(work_directory, config) : std::vector<std::string>{};
  command.insert(command.end(), {runner_path_, reports::to_json_line(config)});
  process::exec_command(command);
}

void drop_privileges() {
  if (setgroups(0, nullptr) != 0 || setgid(kNobodyId) != 0 || setuid(kNobodyId) != 0) {
    std::perror("cannot switch to the user nobody");
    _exit(2);
  }
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // setuid() clears the parent-death signal.
}

}  // namespace checker
