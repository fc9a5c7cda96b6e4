// The harness's public interface for declaring a problem.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/harness/case.h"
#include "bench/harness/variant.h"
#include "reports/variant_role.h"

namespace bench {

using reports::VariantRole;

inline constexpr std::array<std::string_view, 9> kDtypes{"i8", "u8", "i16", "i32", "u32", "i64", "u64", "f32", "f64"};
inline constexpr std::string_view kDefaultInput = "uniform";
inline constexpr std::string_view kExampleInput = "example";
inline constexpr std::string_view kMisalignedInput = "misaligned";  // Uniform values, one element off alignment.
inline constexpr std::string_view kExactInput = "exact";            // Values whose sums are exact in any order.

// The memory that holds a GPU variant's arguments. A variant that receives host memory performs its own transfers.
enum class Placement : std::uint8_t { kDevice, kPageable, kPinned };

struct Variant {
  std::string_view name;
  std::string_view description;
  Processor processor = Processor::kGpu;
  bool all_types = false;   // If false, only the problem's default type is supported.
  std::string_view source;  // The source file's stem, if it differs from `name`.
  Placement placement = Placement::kDevice;
  std::string_view layout;          // The value of CaseSpec::layout that make_case receives.
  std::size_t size_cap = kMaxSize;  // The variant is skipped at larger sizes.
  std::size_t emulated_size_cap = std::size_t{1} << 21;
  VariantRole role = VariantRole::kKernel;
};

// The standard Variant definitions, which problems list in Problem::variants.
inline constexpr Variant kCpu{.name = "cpu",
                              .description = "a sequential loop on one CPU core",
                              .processor = Processor::kCpu,
                              .all_types = true,
                              .role = VariantRole::kCpu};
inline constexpr Variant kCpuParallel{.name = "cpu-parallel",
                                      .description = "the Thrust source on all CPU cores",
                                      .processor = Processor::kCpu,
                                      .source = "thrust",
                                      .role = VariantRole::kCpu};
inline constexpr Variant kCpuSimd{.name = "cpu-simd",
                                  .description = "tuned and vectorized, on one CPU core",
                                  .processor = Processor::kCpu,
                                  .all_types = true,
                                  .role = VariantRole::kCpu};
inline constexpr Variant kCpuSimdParallel{.name = "cpu-simd-parallel",
                                          .description = "tuned and vectorized, on all CPU cores",
                                          .processor = Processor::kCpu,
                                          .all_types = true,
                                          .role = VariantRole::kCpu};
inline constexpr Variant kKernel{.name = "kernel", .description = "a hand-written kernel"};
inline constexpr Variant kThrust{.name = "thrust", .description = "idiomatic Thrust", .role = VariantRole::kThrust};
inline constexpr Variant kCub{.name = "cub",
                              .description = "one CCCL call, with preallocated scratch",
                              .all_types = true,
                              .role = VariantRole::kCub};
inline constexpr Variant kPrim{
    .name = "prim", .description = "primlab's own library", .all_types = true, .role = VariantRole::kPrim};

using MakeCase = Case (*)(const CaseSpec&);

// The cases on which `primlab check` tests a solution.
struct Exercise {
  std::string_view dtype;                // Empty for the problem's default type.
  std::string_view layout;               // The value of CaseSpec::layout that make_case receives.
  std::vector<std::string_view> inputs;  // Inputs in addition to "uniform" and `other_inputs[0]`.

  // No tested size exceeds `largest_size`. Its default is the first size that a float cannot represent.
  std::size_t largest_size = (std::size_t{1} << 24) + 1;

  // Above this size only results and bounds are checked. The default exceeds 256 blocks of 256 threads.
  std::size_t largest_checked_size = 70'001;

  // The only input above `largest_checked_size`. If empty, it is `other_inputs[0]`, or "uniform" if there is none.
  std::string_view large_input;

  // The value of CaseSpec::extra_ulps. It should be 0 for a problem that only moves or selects values, which also
  // makes the default tolerance kExact.
  unsigned extra_ulps = 4;

  std::vector<std::size_t> sizes;  // Sizes that are tested in addition to the standard ones.
  std::vector<Extents> shapes;     // Shapes that are tested in addition to the edge shapes.
};

struct Problem {
  std::string_view lab;
  std::string_view name;
  std::string_view summary;
  int order = 0;  // Problems are listed and run in ascending order of this value.
  std::string_view default_dtype;
  std::vector<MakeCase> make_case;  // One function for the default type, or PRIMLAB_FOR_ALL_TYPES.
  std::vector<Dimension> dimensions;
  // Input names in addition to "uniform", "misaligned" and "example". `other_inputs[0]` is the input of each variant's
  // verified warm-up call, so it should detect bugs that uniform values do not.
  std::vector<std::string_view> other_inputs;
  std::vector<std::string_view> float_inputs;  // Additional inputs that exist only for f32 and f64.
  std::size_t largest_size = kMaxSize;
  std::size_t default_size = 0;          // If not 0, the size at which the problem is timed.
  std::vector<std::size_t> valid_sizes;  // If not empty, every requested size is rounded to one of these.
  Example example;
  Exercise exercise;
  std::vector<Variant> variants;
  std::vector<std::string_view> headers;  // The headers in `directory` that a solution may include.
  std::vector<std::string_view> files;    // The input files in `directory`.
  std::string directory;                  // An absolute path, which the loader of a problem directory sets.

  [[nodiscard]] std::string full_name() const;
  [[nodiscard]] std::vector<std::string_view> dtypes() const;
  [[nodiscard]] std::vector<std::string_view> dtypes(const Variant& variant) const;
  [[nodiscard]] std::vector<std::string_view> inputs() const;

  // Returns `headers` and `files`, which a handout contains.
  [[nodiscard]] std::vector<std::string_view> list_distributed_files() const;

  [[nodiscard]] bool has_example() const { return example.size != 0 || !example.given.empty(); }

  // Returns the size at which to time this problem, if one with linear work is timed at `usual_size`.
  [[nodiscard]] std::size_t choose_timed_size(std::size_t usual_size) const;

  // Returns the case for `spec`. Throws UsageError, with the problem's name, if its declaration is invalid for `spec`.
  [[nodiscard]] Case create_case(CaseSpec spec) const;

  // Returns the spec of the warm-up call: the size of `spec`, with another seed and, if it exists, `other_inputs[0]`.
  [[nodiscard]] CaseSpec make_warmup_spec(CaseSpec spec) const;

  // Returns the solver of `variant` on `processor` whose parameters match `call`, or nullopt if none is registered.
  [[nodiscard]] std::optional<Solver> find_solver(const Variant& variant, Processor processor, const Case& call) const;
};

// Adds `problem` to the registry. Returns true, so that it can initialize a namespace-scope constant.
bool register_problem(Problem problem);

// Returns the solvers of the most recent register_solvers() call, such as that of a module that was just loaded.
const std::vector<Solver>& get_last_registered_solvers();

// Returns the registered problems, sorted by `order`.
const std::vector<Problem>& get_registered_problems();

}  // namespace bench
