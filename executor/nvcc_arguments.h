// Parses and rewrites nvcc's command line.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace executor {

// An input file, or an option with its value.
struct NvccArgument {
  std::vector<std::string> words;  // Two words if the value is a separate argument, and otherwise one.

  [[nodiscard]] bool is_input() const { return !words.front().starts_with('-'); }

  // Returns whether this is an option whose name, without leading dashes and without "=VALUE", is one of `names`.
  [[nodiscard]] bool has_name(std::initializer_list<std::string_view> names) const;
};

// Groups `words` into arguments, in order. An unknown option is assumed to have no separate value. Throws UsageError if
// the last word is an option that lacks its value.
std::vector<NvccArgument> parse_nvcc_arguments(std::span<const std::string> words);

// Returns `words` with their choice of GPU architectures replaced by the emulated one, and with the line information
// that findings need. If `keeps_host_compiler` is false, it also removes their choice of a host compiler.
std::vector<std::string> retarget_to_emulator(std::span<const std::string> words, bool keeps_host_compiler);

}  // namespace executor
