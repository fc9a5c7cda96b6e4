// Recovers from a crash of a problem's own code for long enough to report it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace bench {

struct Crash {
  std::string description;             // A predicate, such as "divides an integer by zero".
  const std::byte* address = nullptr;  // The address of an invalid memory access.
};

// Calls `function`, and returns a Crash if it raises a fatal signal or, unless `timeout_seconds` is 0, exceeds that CPU
// time. The frames of `function` are then discarded without their destructors. A crash on another thread ends the
// process with a message and status 2.
std::optional<Crash> catch_crash(const std::function<void()>& function, unsigned timeout_seconds = 0);

}  // namespace bench
