#include "bench/harness/variant_modules.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "bench/harness/errors.h"
#include "bench/harness/module_exports.h"
#include "bench/harness/registration.h"
#include "support/enum_names.h"
#include "support/modules.h"

namespace bench {
namespace {

constexpr support::EnumNames<Processor, 3> kModuleStems{{"cpu", "gpu", "emulated"}};

std::vector<std::string> list_module_names(std::span<const Job> jobs) {
  std::vector<std::string> module_names;
  for (const Job& job : jobs) {
    if (!job.skip_reason.empty() || job.submitted_solver || !job.module_path.empty()) continue;
    std::string name = get_module_name(job.problem->full_name(), job.processor);
    if (!std::ranges::contains(module_names, name)) module_names.push_back(std::move(name));
  }
  return module_names;
}

// Loads the module of `job`, which registers its variants, and returns its function `symbol`, or null.
template <class Function>
Function* load_job_module(const Job& job, const char* symbol) {
  return reinterpret_cast<Function*>(support::load_module_symbol(
      job.module_path.empty() ? get_module_name(job.problem->full_name(), job.processor) : job.module_path, symbol));
}

// Loads the module of `job`, whose variant is a file in a problem directory, and returns its solver for `call`. The
// solvers belong to the module and not to a file name, because one variant's file may include another's.
std::optional<Solver> find_file_solver(const Job& job, const Case& call) {
  static std::map<std::string, Registrations> registrations_by_module;
  if (!registrations_by_module.contains(job.module_path)) {
    registrations_by_module[job.module_path] = capture_registrations([&] { support::load_module(job.module_path); });
  }
  const auto& solver_sets = registrations_by_module[job.module_path].solver_sets;
  if (solver_sets.empty()) throw VariantError("its file registers no function; end it with PRIMLAB_VARIANT(solve);");
  // PRIMLAB_SIMD_VARIANTS registers the solvers for one core, and then those for all cores.
  for (const Solver& solver : job.variant->name.ends_with("-parallel") ? solver_sets.back() : solver_sets.front()) {
    if (call.matches_signature(solver.signature)) return solver;
  }
  return std::nullopt;
}

}  // namespace

std::string get_module_file_name(Processor processor) { return fmt::format("{}.so", kModuleStems.get_name(processor)); }

std::string get_module_name(std::string_view problem_name, Processor processor) {
  return fmt::format("labs/{}/{}", problem_name, get_module_file_name(processor));
}

bool has_variant_modules(const Problem& problem) {
  return support::has_module(get_module_name(problem.full_name(), Processor::kGpu));
}

bool are_variant_modules_current(std::span<const Job> jobs) {
  return support::are_modules_current(list_module_names(jobs));
}

void build_variant_modules(std::span<const Job> jobs) { support::build_modules(list_module_names(jobs)); }

Solve load_solver(const Job& job, const Case& call) {
  if (job.submitted_solver) return job.submitted_solver;
  const bool is_file = !job.module_path.empty();
  std::optional<Solver> solver = is_file ? find_file_solver(job, call) : std::nullopt;
  // A test program has no modules, because it links its variants.
  auto* const get_last_error =
      is_file || support::has_module(get_module_name(job.problem->full_name(), job.processor))
          ? load_job_module<decltype(primlab_get_last_cuda_error)>(job, "primlab_get_last_cuda_error")
          : nullptr;
  if (!is_file) solver = job.problem->find_solver(*job.variant, job.variant->processor, call);
  if (!solver) {
    throw VariantError("its file registers no solve function with the problem's parameters: " +
                       call.format_signature());
  }
  if (get_last_error == nullptr) return *solver;
  return [solve = *solver, get_last_error](std::span<const Argument> arguments) {
    solve(arguments);
    check(get_last_error());
  };
}

reports::Json emulate_job(const Job& job, const Dataset& probe, const Dataset& data) {
  reports::Json row;
  const Solve solve = load_solver(job, data.call());
  load_job_module<decltype(primlab_emulate_variant)>(job, "primlab_emulate_variant")(solve, job.variant->placement,
                                                                                     probe, data, row);
  return row;
}

}  // namespace bench
