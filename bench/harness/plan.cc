#include "bench/harness/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "bench/harness/dataset.h"
#include "bench/harness/names.h"
#include "reports/format.h"
#include "support/errors.h"

namespace bench {
namespace {

using Names = std::vector<std::string>;

// kDefaultSize exceeds the L2 cache of most GPUs. kDefaultSizeWithoutGpu keeps a run on a slow CPU short.
constexpr std::size_t kDefaultSize = std::size_t{1} << 24;
constexpr std::size_t kDefaultSizeWithoutGpu = std::size_t{1} << 22;
// The default element count on the emulator. It exceeds every primitive's tile size and is not a multiple of any, so
// that each run includes a partial tile.
constexpr std::size_t kDefaultEmulatedSize = 17'000;

using std::ranges::contains;

void append_unique(Names& names, std::string_view name) {
  if (!contains(names, name)) names.emplace_back(name);
}

Names match_patterns(std::string_view kind, const Names& patterns, const Names& known_names) {
  Names matches;
  for (const std::string& pattern : patterns) {
    for (const std::string& name : match_names(kind, pattern, known_names)) append_unique(matches, name);
  }
  return matches;
}

std::vector<const Problem*> select_problems(const std::vector<Problem>& problems, Names targets) {
  Names known_names;
  for (const Problem& problem : problems) {
    append_unique(known_names, problem.lab);
    append_unique(known_names, problem.full_name());
  }
  for (std::string& target : targets) {
    if (target.ends_with('/')) target.pop_back();  // Shell completion appends a slash to a directory name.
  }
  const Names requested_names = targets.empty() ? known_names : match_patterns("lab or problem", targets, known_names);
  std::vector<const Problem*> selected;
  for (const Problem& problem : problems) {
    if (contains(requested_names, problem.lab) || contains(requested_names, problem.full_name())) {
      selected.push_back(&problem);
    }
  }
  return selected;
}

// Returns the elements of `known_names` that match `patterns`. The returned views point into the problem registry,
// which outlives the request.
std::vector<std::string_view> select_names(std::string_view kind, const Names& patterns,
                                           const std::vector<std::string_view>& known_names) {
  Names unique_names;
  for (const std::string_view name : known_names) append_unique(unique_names, name);
  std::vector<std::string_view> selected;
  for (const std::string& name : match_patterns(kind, patterns, unique_names)) {
    selected.push_back(*std::ranges::find(known_names, name));
  }
  return selected;
}

// A Request with its patterns resolved to registered names.
struct Selection {
  std::vector<const Problem*> problems;
  std::vector<std::string_view> variants;
  std::vector<std::string_view> dtypes;
  std::vector<std::string_view> inputs;
  bool inputs_are_literal = true;  // If false, an input that a problem lacks is omitted, not reported as skipped.
};

Selection resolve_request(const std::vector<Problem>& problems, const Request& request) {
  Selection selection{.problems = select_problems(problems, request.targets)};
  std::vector<std::string_view> variants;
  std::vector<std::string_view> inputs;
  for (const Problem* problem : selection.problems) {
    for (const Variant& variant : problem->variants) variants.push_back(variant.name);
  }
  for (const Problem& problem : problems) inputs.append_range(problem.inputs());
  selection.variants = request.variants.empty() ? variants : select_names("variant", request.variants, variants);
  selection.dtypes = select_names("type", request.dtypes, {kDtypes.begin(), kDtypes.end()});
  selection.inputs =
      request.inputs.empty() ? std::vector{kDefaultInput} : select_names("input", request.inputs, inputs);
  selection.inputs_are_literal = std::ranges::none_of(
      request.inputs, [](const std::string& pattern) { return pattern.find_first_of("*?[") != std::string::npos; });
  return selection;
}

// Returns why `job` cannot run, or an empty string if it can.
std::string find_skip_reason(const Job& job, Processor gpu_variant_processor) {
  const auto& [problem, variant, spec, processor, previous_reason, submitted_solver, module_path] = job;
  if (!contains(problem->dtypes(*variant), spec.dtype)) {
    return fmt::format("supports only dtype {}", problem->default_dtype);
  }
  if (!contains(problem->inputs(), spec.input)) return fmt::format("has no {} input", spec.input);
  if (contains(problem->float_inputs, spec.input) && !spec.dtype.starts_with('f')) {
    return fmt::format("the {} input is for f32 and f64", spec.input);
  }
  if (spec.input == kExampleInput && spec.dtype != problem->default_dtype) {
    return fmt::format("the example input requires dtype {}", problem->default_dtype);
  }
  if (processor == Processor::kGpu && gpu_variant_processor != Processor::kGpu) return "needs a GPU";
  if (spec.size > variant->size_cap) return fmt::format("too slow above {}", reports::format_size(variant->size_cap));
  if (processor == Processor::kEmulator && spec.size > variant->emulated_size_cap) {
    return fmt::format("too slow to emulate above {}", reports::format_size(variant->emulated_size_cap));
  }
  return "";
}

// Sets the size at which `spec` runs when `size` is requested. A problem may round `size`, `shape` replaces extents if
// it is not empty, and the "example" input has a fixed size.
void set_effective_size(CaseSpec& spec, const Problem& problem, std::size_t size, const std::string& shape) {
  const bool is_example = spec.input == kExampleInput && problem.has_example();
  if (!shape.empty() && !is_example) spec.extents = parse_shape(problem.dimensions, shape, size);
  spec.size = problem
                  .create_case({.dtype = problem.default_dtype,
                                .input = is_example ? kExampleInput : kDefaultInput,
                                .size = size,
                                .extents = spec.extents})
                  .size;
}

std::vector<CaseSpec> list_case_specs(const Problem& problem, const Selection& selection,
                                      const std::vector<std::size_t>& sizes, const Request& request) {
  std::vector<CaseSpec> specs;
  for (const std::string_view dtype :
       selection.dtypes.empty() ? std::vector{problem.default_dtype} : selection.dtypes) {
    for (const std::string_view input : selection.inputs) {
      if (!selection.inputs_are_literal && !contains(problem.inputs(), input)) continue;
      for (const std::size_t requested_size : sizes) {
        CaseSpec spec{.dtype = dtype, .input = input, .seed = request.seed};
        set_effective_size(spec, problem, requested_size, request.shape);
        if (!contains(specs, spec)) specs.push_back(spec);
      }
    }
  }
  return specs;
}

std::size_t sum_argument_bytes(const Case& call) {
  std::size_t bytes = 0;
  for (const Array& array : call.arrays) bytes += array.bytes();
  return bytes;
}

}  // namespace

std::size_t get_default_size(const Problem& problem, Processor gpu_variant_processor) {
  return problem.choose_timed_size(gpu_variant_processor == Processor::kGpu ? kDefaultSize : kDefaultSizeWithoutGpu);
}

std::vector<Job> plan_jobs(const std::vector<Problem>& problems, const Request& request,
                           Processor gpu_variant_processor) {
  const Selection selection = resolve_request(problems, request);
  std::vector<Job> jobs;
  for (const Problem* problem : selection.problems) {
    const auto sizes =
        request.sizes.empty() ? std::vector{get_default_size(*problem, gpu_variant_processor)} : request.sizes;
    for (const CaseSpec& spec : list_case_specs(*problem, selection, sizes, request)) {
      const std::ptrdiff_t first_job_index = std::ssize(jobs);
      for (const Variant& variant : problem->variants) {
        if (!contains(selection.variants, variant.name)) continue;
        Job& job = jobs.emplace_back(problem, &variant, spec, variant.processor);
        job.spec.layout = variant.layout;
        if (variant.processor == Processor::kGpu && gpu_variant_processor == Processor::kEmulator) {
          job.processor = Processor::kEmulator;
          const std::size_t size =
              std::min({kDefaultEmulatedSize, variant.size_cap, variant.emulated_size_cap, spec.size});
          if (request.sizes.empty()) set_effective_size(job.spec, *problem, size, request.shape);
        }
        job.skip_reason = find_skip_reason(job, gpu_variant_processor);
      }
      // Groups the jobs by size, because each size is printed as one table.
      std::ranges::stable_sort(jobs.begin() + first_job_index, jobs.end(), std::greater{},
                               [](const Job& job) { return job.spec.size; });
    }
  }
  if (jobs.empty()) {
    throw support::UsageError(
        "no selected problem has an input that matches --input; 'primlab list' shows each problem's inputs");
  }
  return jobs;
}

void check_sizes(const std::vector<Job>& jobs, bool fresh_inputs, std::size_t host_bytes, std::size_t gpu_bytes) {
  for (const Job& job : jobs) {
    if (!job.skip_reason.empty()) continue;
    const std::string size = reports::format_size(job.spec.size);
    const auto check_memory = [&](std::size_t required_bytes, std::size_t available_bytes,
                                  std::string_view memory_name) {
      if (required_bytes <= available_bytes) return;
      throw support::UsageError(fmt::format(
          "size {} does not fit: {} in {} needs {} of {} memory, and {} is free", size, job.problem->full_name(),
          job.spec.dtype, reports::format_bytes(required_bytes), memory_name, reports::format_bytes(available_bytes)));
    };
    const Case call = job.problem->create_case(job.spec);
    const bool runs_on_gpu = job.processor == Processor::kGpu;
    // A GPU job also needs host memory for its outputs, to time their transfer.
    const std::size_t working_bytes = sum_argument_bytes(call) + call.temporary_bytes;
    check_memory((fresh_inputs ? 3 : 2) * Dataset::compute_required_bytes(call) + working_bytes, host_bytes, "host");
    if (runs_on_gpu) check_memory(working_bytes, gpu_bytes, "GPU");
    if (job.spec.size > job.problem->largest_size) {
      throw support::UsageError(fmt::format("size {} is too large: {} takes at most {}", size, job.problem->full_name(),
                                            reports::format_size(job.problem->largest_size)));
    }
  }
}

}  // namespace bench
