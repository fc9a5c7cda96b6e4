// Reads the keys of a course file that concern its due date, which docs/class.md specifies.
#pragma once

#include <toml++/toml.h>

#include <optional>

#include "course/deadline.h"

namespace course {

// Returns the deadline in `document`, or nullopt if it has no due date. Throws UsageError, with the line number, if one
// of the keys due, time_zone, late, extensions and submitted is invalid.
std::optional<Deadline> read_deadline(const toml::table& document);

}  // namespace course
