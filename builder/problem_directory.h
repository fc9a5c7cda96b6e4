// A problem directory has a problem.cc and any number of variant files, and may be anywhere outside the checkout.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/harness/job.h"
#include "builder/variant_files.h"

namespace builder {

// A handout contains this shared library instead of problem.cc, so that students cannot read the oracle's source.
inline constexpr const char* kProblemModuleName = "problem.so";

// A loaded directory. The registered Problem refers to its strings.
struct ProblemDirectory {
  std::filesystem::path path;         // The canonical path.
  std::filesystem::path module_path;  // The compiled problem.cc.
  std::string default_name;           // The problem's name if problem.cc declares none.
  std::string problem_name;           // LAB/PROBLEM.
  std::vector<VariantFile> files;
  std::map<std::string_view, const VariantFile*> file_by_variant;
};

// Throws UsageError unless `path` is a directory with a problem.cc or a problem.so.
void require_problem_directory(const std::filesystem::path& path);

// Compiles problem.cc in `path`, or uses problem.so if there is no source, and registers its problem with one variant
// for each variant file. This invalidates pointers to registered problems, unless `path` is already loaded. Throws
// UsageError if it fails. The message includes any compiler diagnostics.
const ProblemDirectory& load_problem_directory(const std::filesystem::path& path);

// Builds the modules of those of `jobs` whose problem is in a directory, and sets their `module_path`. The jobs on a
// GPU are compiled for `compute_capability`. Throws UsageError if a file does not compile.
void build_directory_variants(std::span<bench::Job> jobs, int compute_capability);

}  // namespace builder
