// Expands a command-line request into jobs, and rejects an invalid request before any job runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/harness/job.h"

namespace bench {

// The jobs that the command line selects. Names may contain wildcards, and an empty list selects the default.
struct Request {
  std::vector<std::string> targets;  // Each target has the form LAB or LAB/PROBLEM.
  std::vector<std::string> variants;
  std::vector<std::string> dtypes;
  std::vector<std::string> inputs;
  std::vector<std::size_t> sizes;
  std::uint64_t seed = 1;
  std::string shape;  // Extents that replace those of each size, as in "rows=3,columns=17".
};

// Returns the size at which `problem` is timed if the request has none.
std::size_t get_default_size(const Problem& problem, Processor gpu_variant_processor);

// Returns the jobs of `problems` that `request` selects. GPU variants run on `gpu_variant_processor`, or are skipped if
// that is kCpu. Throws UsageError if `request` has an unknown name.
std::vector<Job> plan_jobs(const std::vector<Problem>& problems, const Request& request,
                           Processor gpu_variant_processor);

// Throws UsageError if one of `jobs` needs more than `host_bytes` or `gpu_bytes` of memory, or exceeds its problem's
// maximum size. With `fresh_inputs`, a job needs memory for a third dataset.
void check_sizes(const std::vector<Job>& jobs, bool fresh_inputs, std::size_t host_bytes, std::size_t gpu_bytes);

}  // namespace bench
