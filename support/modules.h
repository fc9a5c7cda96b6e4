// A module is a shared library that a program loads when it needs it. A bundle contains every module, and a program in
// a checkout builds each on demand. A module's name is its path in the source tree, such as labs/reduce/sum/gpu.so.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace support {

// Returns the checkout that built and launched this program, or nullopt for a bundle or a copy.
std::optional<std::filesystem::path> find_own_checkout();

// Returns the directory of the headers and other source files that this program has: its checkout, or else its
// resources.
std::filesystem::path get_source_root();

// Returns the path of the module `module_name`, or `module_name` itself if that is an absolute path.
std::filesystem::path get_module_path(const std::string& module_name);

// Returns whether this program contains the module `module_name`, or can build it.
bool has_module(const std::string& module_name);

// Returns whether none of `module_names` has to be built.
bool are_modules_current(const std::vector<std::string>& module_names);

// Builds `module_names` in a checkout, and shows the progress of a slow build on standard error. Throws UsageError if
// the build fails, and process::Stopped if a signal interrupts it.
void build_modules(const std::vector<std::string>& module_names);

// Loads the module `module_name` unless it is loaded, and returns its handle. Throws EnvironmentError if that fails.
void* load_module(const std::string& module_name);

// Calls load_module, and returns the address of the module's `symbol`, or null if it does not export one.
void* load_module_symbol(const std::string& module_name, const char* symbol);

}  // namespace support
