// Validates the files and options of `primlab exec`.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace executor {

struct ProgramSources {
  std::vector<std::string> source_paths;
  std::vector<std::string> binary_paths;  // Objects and libraries.
  std::vector<std::string> options;       // nvcc's options, for both compilation and linking.
  std::string language;                   // The value of -x, or empty.
  std::string executable_path;            // Set instead of the other fields if the program is already built.
  std::string name;                       // The stem of the first file.
};

// Splits `words`, which are nvcc's options and input files. Throws UsageError if there is no file, a file is unreadable
// or of an unknown type, or an option would prevent nvcc from producing an executable.
ProgramSources parse_program_sources(std::span<const std::string> words);

// Returns nvcc's name for the language of the file at `path` ("cu", "c++" or "c"), or "" if it is not a source file.
std::string get_source_language(const std::string& path);

}  // namespace executor
