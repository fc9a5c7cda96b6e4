// Reads typed values from a TOML table. For an invalid value, each function throws UsageError with the line number.
#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/names.h"
#include "support/errors.h"

namespace course {

[[noreturn]] inline void throw_at_location(const toml::source_region& location, std::string_view message) {
  throw support::UsageError(fmt::format("{}:{}: {}", *location.path, location.begin.line, message));
}

// Returns `function()`. Prefixes the message of any UsageError that it throws with `location`.
auto call_with_location(const toml::source_region& location, const auto& function) -> decltype(function()) {
  try {
    return function();
  } catch (const support::UsageError& error) {
    throw_at_location(location, error.what());
  }
}

// Rejects any key of `table` that is not in `known_keys`, because ignoring a misspelled key would change the grades.
inline void require_known_keys(const toml::table& table, const std::vector<std::string>& known_keys) {
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    if (std::ranges::contains(known_keys, name)) continue;
    const std::string correct_spelling =
        call_with_location(key.source(), [&] { return bench::match_names("key", name, known_keys).front(); });
    throw_at_location(key.source(), fmt::format("write the key {:?} as '{}'", name, correct_spelling));
  }
}

template <class T>
T read_value(const toml::table& table, std::string_view key, std::string_view type_description, T default_value) {
  const toml::node* const node = table.get(key);
  if (node == nullptr) return default_value;
  if (const std::optional<T> value = node->value_exact<T>()) return *value;
  throw_at_location(node->source(), fmt::format("{} must be {}", key, type_description));
}

inline double read_number(const toml::table& table, std::string_view key, double min_value, double max_value,
                          double default_value) {
  const toml::node* const node = table.get(key);
  if (node == nullptr) return default_value;
  const std::optional<double> value = node->is_number() ? node->value<double>() : std::nullopt;
  if (value && *value >= min_value && *value <= max_value) return *value;
  throw_at_location(node->source(), fmt::format("{} must be a number from {} to {}", key, min_value, max_value));
}

}  // namespace course
