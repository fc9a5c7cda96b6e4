#include "builder/problem_directory.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <list>

#include "bench/harness/registration.h"
#include "bench/harness/validation.h"
#include "builder/module_build.h"
#include "reports/infer_variant_role.h"
#include "support/errors.h"
#include "support/modules.h"

namespace builder {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDefaultLab = "local";

std::list<ProblemDirectory>& get_loaded_directories() {
  static std::list<ProblemDirectory> directories;
  return directories;
}

[[noreturn]] void throw_directory_error(const fs::path& path, std::string_view message) {
  throw support::UsageError(fmt::format("the problem directory {:?} {}", path.string(), message));
}

// Returns the problem that the module at `module_path` registers. `path` is its directory.
bench::Problem load_declaration(const fs::path& path, const fs::path& module_path) try {
  bench::Registrations registrations = bench::capture_registrations([&] { support::load_module(module_path); });
  if (registrations.problems.size() != 1) throw_directory_error(path, "must call bench::register_problem exactly once");
  return std::move(registrations.problems.front());
} catch (const support::EnvironmentError& error) {
  throw_directory_error(path, fmt::format("cannot be loaded: {}", error.what()));
}

void validate_name(const fs::path& path, const bench::Problem& problem) {
  const std::string name = problem.full_name();
  if (normalize_name(problem.lab, '_') != problem.lab || normalize_name(problem.name, '_') != problem.name) {
    throw_directory_error(
        path, fmt::format("declares the name {:?}; .lab and .name must consist of lowercase letters, digits and "
                          "underscores",
                          name));
  }
  const auto& problems = bench::get_registered_problems();
  const auto other_problem = std::ranges::find(problems, name, &bench::Problem::full_name);
  if (other_problem == problems.end()) return;
  const std::string& other_directory = other_problem->directory;
  throw_directory_error(
      path, fmt::format("has the name {}, which is already registered by {}; set another .name in its problem.cc", name,
                        other_directory.empty() ? "a built-in problem" : fmt::format("{:?}", other_directory)));
}

// Returns those of `declared_variants` whose file exists, and a variant for each other file of `directory`, with the
// CPU variants first. Fills `directory.file_by_variant`.
std::vector<bench::Variant> assign_variant_files(const std::vector<bench::Variant>& declared_variants,
                                                 ProblemDirectory& directory) {
  std::vector<bench::Variant> variants;
  std::vector<const VariantFile*> declared_files;
  for (const bench::Variant& variant : declared_variants) {
    const std::string source = normalize_name(variant.source.empty() ? variant.name : variant.source, '-');
    const auto file = std::ranges::find(directory.files, source, &VariantFile::name);
    if (file == directory.files.end()) continue;
    variants.push_back(variant);
    // A .cu file may be compiled for the CPU, as thrust.cu is, but not the reverse.
    if (file->processor == bench::Processor::kCpu) variants.back().processor = bench::Processor::kCpu;
    if (variants.back().processor == file->processor) declared_files.push_back(&*file);
    directory.file_by_variant[variant.name] = &*file;
  }
  for (const VariantFile& file : directory.files) {
    if (std::ranges::contains(declared_files, &file) || !directory.file_by_variant.emplace(file.name, &file).second) {
      continue;
    }
    variants.push_back({.name = file.name,
                        .description = file.description,
                        .processor = file.processor,
                        .all_types = true,
                        .role = reports::infer_variant_role(file.name)});
  }
  for (bench::Variant& variant : variants) {
    if (variant.processor == bench::Processor::kCpu) {
      variant.role = bench::VariantRole::kCpu;
    } else if (variant.role == bench::VariantRole::kCpu) {
      variant.role = bench::VariantRole::kKernel;
    }
  }
  std::ranges::stable_sort(variants, {}, &bench::Variant::processor);
  return variants;
}

}  // namespace

void require_problem_directory(const fs::path& path) {
  if (fs::is_regular_file(path)) throw_directory_error(path, "is a file; give the directory that contains problem.cc");
  if (!fs::exists(path / kDeclarationFileName) && !fs::exists(path / kProblemModuleName)) {
    throw_directory_error(path, fmt::format("has no problem.cc{}; 'primlab new DIRECTORY' writes a problem",
                                            fs::exists(path) ? "" : ", because it does not exist"));
  }
}

const ProblemDirectory& load_problem_directory(const fs::path& path) {
  require_problem_directory(path);
  const fs::path canonical_path = fs::canonical(path);
  std::list<ProblemDirectory>& loaded_directories = get_loaded_directories();
  const auto loaded = std::ranges::find(loaded_directories, canonical_path, &ProblemDirectory::path);
  if (loaded != loaded_directories.end()) return *loaded;

  const bool has_source = fs::exists(path / kDeclarationFileName);
  // The element moves to `loaded_directories` only if it is valid, and keeps its address.
  std::list<ProblemDirectory> new_directories(1);
  ProblemDirectory& directory = new_directories.front();
  directory = {
      .path = canonical_path,
      .module_path = has_source ? ModuleBuild(canonical_path).build_declaration() : canonical_path / kProblemModuleName,
      .default_name = normalize_name(canonical_path.filename().string(), '_'),
      .files = list_variant_files(canonical_path)};
  bench::Problem problem = load_declaration(path, directory.module_path);
  if (problem.lab.empty()) problem.lab = kDefaultLab;
  if (problem.name.empty()) problem.name = directory.default_name;
  validate_name(path, problem);
  directory.problem_name = problem.full_name();
  problem.variants = assign_variant_files(problem.variants, directory);
  problem.directory = canonical_path;
  for (const std::string& warning : bench::complete_problem(problem)) {
    if (has_source) std::cerr << "primlab: warning: " << warning << '\n';  // A student cannot act on it.
  }
  bench::register_problem(std::move(problem));
  loaded_directories.splice(loaded_directories.end(), new_directories);
  return loaded_directories.back();
}

void build_directory_variants(std::span<bench::Job> jobs, int compute_capability) {
  for (const ProblemDirectory& directory : get_loaded_directories()) {
    std::vector<bench::Job*> directory_jobs;
    std::vector<ModuleRequest> requests;
    for (bench::Job& job : jobs) {
      if (!job.skip_reason.empty() || job.problem->full_name() != directory.problem_name) continue;
      directory_jobs.push_back(&job);
      requests.push_back({directory.file_by_variant.at(job.variant->name), job.processor});
    }
    if (requests.empty()) continue;
    const std::vector<fs::path> module_paths = ModuleBuild(directory.path).build_variants(requests, compute_capability);
    for (std::size_t index = 0; index < requests.size(); ++index) {
      directory_jobs[index]->module_path = module_paths[index];
    }
  }
}

}  // namespace builder
