// A fault in CUDA source code, and its text and JSON forms.
#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/finding_kind.h"

namespace support {

inline void to_json(nlohmann::ordered_json& json, FindingKind kind) { json = kFindingKinds.get_name(kind); }

// Throws a JSON exception unless `json` is one of the names in kFindingKinds.
inline void from_json(const nlohmann::ordered_json& json, FindingKind& kind) {
  const std::optional<FindingKind> parsed_kind = kFindingKinds.parse_name(json.get<std::string>());
  if (!parsed_kind) {
    throw nlohmann::ordered_json::other_error::create(501, "unknown finding kind " + json.dump(), &json);
  }
  kind = *parsed_kind;
}

}  // namespace support

namespace checker {

using support::FindingKind;

struct Location {
  std::string file;
  unsigned line = 0;

  auto operator<=>(const Location&) const = default;
};

struct Finding {
  FindingKind kind{};
  std::string message;
  std::string cause;  // The most common cause of this fault, which is printed as a hint.

  // Both are in the order in which `message` mentions the accesses. For a location in a header, `check` sets the
  // element of `lines` to the line of the checked file that calls the header's code.
  std::vector<unsigned> lines;
  std::vector<Location> locations;

  std::size_t size = 0;                   // The size of the failing case, or 0 if no case ran.
  std::string input;                      // The name of the failing case's input distribution.
  std::vector<std::string> input_values;  // For a wrong result: the arguments near the wrong index, one per element.
  std::string shape;  // The extents of the failing case, as in "rows=3,columns=17", if its problem has dimensions.

  // Appends `location` to `locations` and its line to `lines`, unless its line is 0 or it repeats the last location.
  void add_location(const Location& location);
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, message, cause, lines, locations, size, input, input_values, shape)

// Returns whether a finding may refer to `file`, which is a path as the compiler recorded it.
using FileFilter = std::function<bool(std::string_view file)>;

// Returns the text of the line at `location`, or "" if it is unknown.
using LineReader = std::function<std::string(const Location& location)>;

enum class Verdict : std::uint8_t { kPassed, kFailed, kUnsupported };

inline constexpr support::EnumNames<Verdict, 3> kVerdicts{{"passed", "failed", "unsupported"}};

inline constexpr std::size_t kMaxSourceLineLength = 110;

inline constexpr const char* kOutOfBoundsWriteCause =
    "A bounds check is missing or off by one; the last block can have out-of-range threads.";

// Returns kPassed if `findings` is empty, kUnsupported if each element has that kind, and otherwise kFailed.
Verdict get_verdict(std::span<const Finding> findings);

// Returns a finding of kind kUnsupported, with `message` as its reason.
Finding make_unsupported_finding(std::string message);

// Returns the text of the file at `path` in UTF-8 with LF line endings, or "" unless it is a regular file.
std::string read_source_text(const std::string& path);

// Returns the line at `location` from the file system, without its indentation and line ending and with at most
// kMaxSourceLineLength bytes. Returns "" unless `location.file` is a regular file that has the line.
std::string read_source_line(const Location& location);

// Formats `finding` for a terminal, followed by an empty line. `default_file` is named if the finding has no location.
// The caller must pass the result through sanitize_text.
std::string format_finding(const Finding& finding, std::string_view default_file, const LineReader& read_line);

// Returns `text` as valid UTF-8, with each control character other than newline and tab replaced by '?', so that a
// submission cannot send escape sequences to a terminal.
std::string sanitize_text(std::string text);

}  // namespace checker
