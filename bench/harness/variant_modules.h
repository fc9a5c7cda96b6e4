// A problem's variants are modules (see support/modules.h). A built-in problem has one for each processor, and a
// problem directory has them for each file.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bench/harness/dataset.h"
#include "bench/harness/job.h"

namespace bench {

// Returns cpu.so, gpu.so or emulated.so.
std::string get_module_file_name(Processor processor);

// Returns the name of the module of `problem_name` (LAB/PROBLEM) for `processor`, such as labs/reduce/sum/gpu.so.
std::string get_module_name(std::string_view problem_name, Processor processor);

// Returns whether this program contains or can build the modules of `problem`. A handout has none.
bool has_variant_modules(const Problem& problem);

// These call support::are_modules_current and support::build_modules with the built-in modules that `jobs` need.
bool are_variant_modules_current(std::span<const Job> jobs);
void build_variant_modules(std::span<const Job> jobs);

// Returns the function with which `job` solves `call`, and loads its module if necessary. Throws VariantError if the
// variant has no function with the parameters of `call`.
Solve load_solver(const Job& job, const Case& call);

// Verifies `job` on the emulator, on `probe` and then on `data`, and returns the counters for `data` as the fields of a
// report row. Throws VariantError for the first finding or fault.
reports::Json emulate_job(const Job& job, const Dataset& probe, const Dataset& data);

}  // namespace bench
