// The interface between `primlab exec` and the start-up library in the program that it runs. Settings travel in
// environment variables, and results return as lines of JSON that each process appends to a record file.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "emulator/core/settings.h"
#include "support/enum_names.h"
#include "support/environment.h"

namespace executor {

// docs/exec.md describes these variables.
inline constexpr const char* kCheckVariable = "PRIMLAB_CHECK";
inline constexpr const char* kTimeLimitVariable = "PRIMLAB_TIME_LIMIT";
inline constexpr const char* kTraceThreadVariable = "PRIMLAB_TRACE_THREAD";
inline constexpr const char* kTraceKernelVariable = "PRIMLAB_TRACE_KERNEL";

// The path of the record file. A record has one field: "started", "finding", "checked", "note", "counts" or
// "launch_trace".
inline constexpr const char* kRecordFileVariable = "PRIMLAB_RECORD_FILE";

// If this variable is not empty, the program counts its memory traffic.
inline constexpr const char* kCountVariable = "PRIMLAB_COUNT";

// If this variable is not empty, the program records the launches that `exec --view` draws.
inline constexpr const char* kTraceLaunchesVariable = "PRIMLAB_TRACE_LAUNCHES";

// The C function of the start-up library that an unimplemented CUDA function calls with its own name.
inline constexpr const char* kReportUnsupportedSymbol = "primlab_report_unsupported";

inline constexpr unsigned kMaxTimeLimitSeconds = 1'000'000;

enum class CheckLevel : std::uint8_t { kNone, kLimited, kAll };

inline constexpr support::EnumNames<CheckLevel, 3> kCheckLevels{{"none", "limited", "all"}};

using support::read_variable;

// Returns the decimal number that is all of `text`, or nullopt.
template <class Number>
std::optional<Number> parse_decimal(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

inline constexpr const char* kThreadIndexSyntax = "BLOCK:THREAD, two linear indices such as 0:31";

// Parses `text` as kThreadIndexSyntax describes. Returns nullopt if it is invalid or no block has such a thread.
inline std::optional<emulator::ThreadIndex> parse_thread_index(std::string_view text) {
  constexpr unsigned kMaxThreadsPerBlock = 1024;
  const std::size_t colon_offset = text.find(':');
  if (colon_offset == std::string_view::npos) return std::nullopt;
  const auto block = parse_decimal<std::uint64_t>(text.substr(0, colon_offset));
  const auto thread = parse_decimal<unsigned>(text.substr(colon_offset + 1));
  if (!block || !thread || *thread >= kMaxThreadsPerBlock) return std::nullopt;
  return emulator::ThreadIndex{*block, *thread};
}

}  // namespace executor
