#include "executor/program_sources.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "executor/nvcc_arguments.h"
#include "support/errors.h"

namespace executor {
namespace {

namespace fs = std::filesystem;

bool selects_output(const NvccArgument& argument) {
  return argument.has_name({"c",
                            "compile",
                            "dc",
                            "device-c",
                            "dw",
                            "device-w",
                            "dlink",
                            "device-link",
                            "lib",
                            "shared",
                            "run",
                            "E",
                            "preprocess",
                            "ptx",
                            "cubin",
                            "fatbin",
                            "cuda",
                            "M",
                            "MM",
                            "MD",
                            "MMD",
                            "MF",
                            "o",
                            "output-file",
                            "odir",
                            "output-directory",
                            "dryrun",
                            "optf",
                            "options-file",
                            "V",
                            "version",
                            "keep",
                            "save-temps"});
}

void validate_input(const std::string& path) {
  const auto make_error = [&](std::string_view reason) {
    return support::UsageError(fmt::format("cannot read {:?}: {}", path, reason));
  };
  if (access(path.c_str(), R_OK) != 0) throw make_error(std::strerror(errno));
  if (!fs::is_regular_file(path)) throw make_error("it is not a regular file");
  // nvcc passes each path to a shell between double quotes.
  if (fs::absolute(path).string().find_first_of("\"$`\\\n") != std::string::npos) {
    throw make_error("nvcc does not support a path that contains a quotation mark, backtick, backslash, newline or $");
  }
}

}  // namespace

std::string get_source_language(const std::string& path) {
  const std::string extension = boost::to_lower_copy(fs::path(path).extension().string());
  if (extension == ".cu") return "cu";
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx" || path.ends_with(".C")) return "c++";
  return extension == ".c" ? "c" : "";
}

ProgramSources parse_program_sources(std::span<const std::string> words) {
  ProgramSources sources;
  std::vector<std::string> input_paths;
  for (const NvccArgument& argument : parse_nvcc_arguments(words)) {
    const std::string& last_word = argument.words.back();
    if (argument.is_input()) {
      input_paths.push_back(last_word);
    } else if (argument.has_name({"x"})) {
      sources.language = last_word.substr(last_word.find('=') + 1);
    } else if (selects_output(argument)) {
      throw support::UsageError(fmt::format(
          "exec does not take {}, because it builds a program and runs it; use primlab nvcc", argument.words.front()));
    } else {
      sources.options.append_range(argument.words);
    }
  }
  if (input_paths.empty()) throw support::UsageError("exec needs a file, as in: primlab exec hello.cu");
  sources.name = fs::path(input_paths.front()).stem();
  for (const std::string& path : input_paths) {
    validate_input(path);
    const fs::path extension = fs::path(path).extension();
    if (extension == ".o" || extension == ".a" || extension == ".so") {
      sources.binary_paths.push_back(path);
    } else if (!sources.language.empty() || !get_source_language(path).empty()) {
      sources.source_paths.push_back(path);
    } else if (words.size() == 1 && access(path.c_str(), X_OK) == 0) {
      sources.executable_path = fs::absolute(path);
    } else {
      throw support::UsageError(fmt::format(
          "{:?} is not a .cu, .cpp, .cc, .cxx, .c, .o, .a or .so file; the program's own arguments follow --", path));
    }
  }
  return sources;
}

}  // namespace executor
