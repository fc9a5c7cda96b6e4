#include "support/modules.h"

#include <boost/core/demangle.hpp>
#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "support/errors.h"
#include "support/process.h"
#include "support/resources.h"
#include "support/stop_signals.h"

namespace support {
namespace {

namespace fs = std::filesystem;

// Runs tools/launcher/modules with `action` on `module_names`. Returns true if it succeeds or has nothing to do.
bool run_modules_script(const std::string& action, const std::vector<std::string>& module_names) {
  const std::optional<fs::path> checkout = find_own_checkout();
  if (!checkout || module_names.empty()) return true;
  std::vector<std::string> command{*checkout / "tools/launcher/modules", action};
  command.append_range(module_names);
  const process::ScopedStopSignalDeferral deferral;
  const bool succeeded = process::run_with_visible_output(command).succeeded();
  process::throw_if_stopped();
  return succeeded;
}

}  // namespace

std::optional<fs::path> find_own_checkout() {
  // `ab` passes the variable on to other builds, which must not load this checkout's modules.
  const char* const checkout = std::getenv("PRIMLAB_CHECKOUT");
  std::error_code error;
  if (checkout == nullptr || !fs::equivalent(fs::path(checkout) / "bazel-bin", get_program_directory(), error)) {
    return std::nullopt;
  }
  return checkout;
}

fs::path get_source_root() { return find_own_checkout().value_or(get_resource_root()); }

fs::path get_module_path(const std::string& module_name) {
  // Bazel writes the modules of a checkout below the program's directory.
  return (find_own_checkout() ? get_program_directory() : get_resource_root()) / module_name;
}

bool has_module(const std::string& module_name) {
  const std::optional<fs::path> checkout = find_own_checkout();
  return fs::exists(checkout ? (*checkout / module_name).replace_filename("BUILD.bazel")
                             : get_resource_root() / module_name);
}

bool are_modules_current(const std::vector<std::string>& module_names) {
  return run_modules_script("check", module_names);
}

void build_modules(const std::vector<std::string>& module_names) {
  if (!run_modules_script("build", module_names)) {
    throw UsageError(fmt::format("cannot build {}; the errors are above", fmt::join(module_names, ", ")));
  }
}

void* load_module(const std::string& module_name) {
  if (void* const module = dlopen(get_module_path(module_name).c_str(), RTLD_NOW)) return module;
  const std::string error = dlerror();
  if (error.contains("undefined symbol: ")) {
    throw EnvironmentError(fmt::format("the code uses {}, which it does not define",
                                       boost::core::demangle(error.substr(error.rfind(' ') + 1).c_str())));
  }
  throw EnvironmentError(fmt::format(
      "cannot load {}{}", error, fs::path(module_name).is_absolute() ? "" : "; run ./primlab or a complete bundle"));
}

void* load_module_symbol(const std::string& module_name, const char* symbol) {
  return dlsym(load_module(module_name), symbol);
}

}  // namespace support
