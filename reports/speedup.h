// Speedups as a function of the input size. A series is the rows of one problem, element type and input on one machine.
// A GPU row that has a warning is ignored, because its time is unreliable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/summary.h"
#include "support/enum_names.h"

namespace reports {

inline constexpr std::string_view kNaiveCpuVariant = "cpu";

// The CPU variant whose time is the dividend of a speedup.
enum class CpuBaseline : std::uint8_t {
  kNaive,  // kNaiveCpuVariant.
  kBest,   // The fastest CPU variant at the same size.
};

inline constexpr support::EnumNames<CpuBaseline, 2> kCpuBaselines{{"cpu", "best_cpu"}};
inline constexpr support::EnumNames<CpuBaseline, 2> kCpuBaselineLabels{{"vs cpu", "vs best"}};

// The host memory from which a GPU time includes the copies of the inputs and outputs, if any.
enum class TransferMode : std::uint8_t { kNone, kPageable, kPinned };

inline constexpr support::EnumNames<TransferMode, 3> kTransferModes{
    {"without_transfers", "with_transfers", "with_pinned_transfers"}};
inline constexpr support::EnumNames<TransferMode, 3> kTransferModeLabels{
    {"data on the GPU", "pageable transfers", "pinned transfers"}};

struct SpeedupPoint {
  std::size_t size;
  double speedup;  // The time of `baseline_variant` divided by the time of `variant`.
  std::string variant;
  std::string baseline_variant;
};

// An inclusive range of input sizes.
struct SizeRange {
  std::size_t min_size;
  std::size_t max_size;
};

// Partitions the timed ones of `rows` into series, in order of first occurrence.
std::vector<std::vector<Summary>> group_by_series(std::span<const Summary> rows);

// Returns the time of `row` in `mode`, or nullopt if it was not measured.
std::optional<double> get_time(const Summary& row, TransferMode mode);

// Returns the timed row of `series` that is the `baseline` at `size`, or nullptr if there is none.
const Summary* find_cpu_baseline(std::span<const Summary> series, std::size_t size, CpuBaseline baseline);

// Returns the fastest GPU row in `mode` at each size of `series`.
std::map<std::size_t, const Summary*> find_fastest_gpu_rows(std::span<const Summary> series, TransferMode mode);

// Returns the baselines that the timed CPU rows of `rows` provide. kBest needs a variant other than kNaiveCpuVariant.
std::vector<CpuBaseline> list_cpu_baselines(std::span<const Summary> rows);

// Returns the transfer modes in which a GPU row of `rows` was timed.
std::vector<TransferMode> list_timed_modes(std::span<const Summary> rows);

// Returns the speedup of the fastest GPU variant of `series` over `baseline` at each size at which both were timed, in
// ascending order of size.
std::vector<SpeedupPoint> compute_gpu_speedups(std::span<const Summary> series, CpuBaseline baseline,
                                               TransferMode mode);

// Returns one list of points, in ascending order of size, for each pair of a prim variant and a CUB variant of `series`
// that ran at a common size. The CUB variant is the baseline.
std::vector<std::vector<SpeedupPoint>> compute_prim_speedups(std::span<const Summary> series);

// Returns the maximal ranges of consecutive `points` whose speedup exceeds 1. `points` must be sorted by size.
std::vector<SizeRange> find_winning_ranges(std::span<const SpeedupPoint> points);

// Returns the break-even size: the minimum size of `points` from which every speedup exceeds 1. Returns nullopt if the
// last speedup does not. `points` must be sorted by size.
std::optional<std::size_t> find_break_even_size(std::span<const SpeedupPoint> points);

}  // namespace reports
