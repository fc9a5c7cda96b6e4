// Compiles the files of a problem directory into modules (see support/modules.h), in the user's cache.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "builder/variant_files.h"
#include "checker/compilers.h"
#include "support/build_steps.h"
#include "support/cache.h"

namespace builder {

// A module to build. Each file has its own modules, so two files may define the same names.
struct ModuleRequest {
  const VariantFile* file;
  bench::Processor processor;
};

// Locks the build directory of a problem directory for its lifetime. Its functions compile only what is out of date,
// and throw UsageError with the compiler's diagnostics if a file does not compile.
class ModuleBuild {
 public:
  // `directory` is the canonical path of the problem directory.
  explicit ModuleBuild(const std::filesystem::path& directory);

  // Builds problem.cc, and returns the path of its module.
  [[nodiscard]] std::filesystem::path build_declaration() const;

  // Builds `requests` in parallel, and returns the path of the module of each. The modules for Processor::kGpu are
  // compiled for `compute_capability`. Prints the names of the files and any warnings on standard error.
  [[nodiscard]] std::vector<std::filesystem::path> build_variants(std::span<const ModuleRequest> requests,
                                                                  int compute_capability) const;

 private:
  void decode_sources();
  [[nodiscard]] support::BuildStep plan_compilation(const std::filesystem::path& source_path,
                                                    const std::string& extension,
                                                    std::vector<std::string> command) const;
  [[nodiscard]] support::BuildStep plan_cpu_compilation(const VariantFile& file) const;
  [[nodiscard]] support::BuildStep plan_cuda_compilation(const VariantFile& file, int compute_capability) const;
  [[nodiscard]] support::BuildStep plan_link(const support::BuildStep& compilation, bench::Processor processor) const;
  [[nodiscard]] std::filesystem::path get_compiled_path(const std::filesystem::path& source_path) const;
  [[nodiscard]] std::filesystem::path get_output_path(const std::filesystem::path& source_path,
                                                      const std::string& extension) const;

  std::filesystem::path directory_;
  checker::Compilers compilers_;
  support::CacheEntry cache_entry_;
  bool is_decoded_ = false;
};

}  // namespace builder
