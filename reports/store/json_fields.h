#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>

#include "reports/store/json_value.h"

namespace reports {

// A read-only view of a JSON object. A field of an unexpected type is treated as absent, because another program may
// use the same field name for a user counter.
class JsonFields {
 public:
  // The view has no fields if `value` is null or is not an object. `value` must outlive the view.
  explicit JsonFields(const JsonValue* value) {
    if (const auto* const object = get_content<JsonValue::Object>(value)) members_ = object->members;
  }

  // Returns the last field called `name`, or nullptr if there is none.
  [[nodiscard]] const JsonValue* find_field(std::string_view name) const {
    for (const JsonValue& member : members_ | std::views::reverse) {
      if (member.name == name) return &member;
    }
    return nullptr;
  }

  // Returns the elements of the field `name` if it is an array.
  [[nodiscard]] std::optional<std::span<const JsonValue>> get_array(std::string_view name) const {
    const auto* const array = get_content<JsonValue::Array>(find_field(name));
    return array != nullptr ? std::optional(array->elements) : std::nullopt;
  }

  // Returns the field `name` if it is a non-empty string, and otherwise `default_value`.
  [[nodiscard]] std::string_view get_string(std::string_view name, std::string_view default_value = "") const {
    const auto* const text = get_content<std::string_view>(find_field(name));
    return text == nullptr || text->empty() ? default_value : *text;
  }

  // Returns whether the field `name` is a Boolean that equals `expected`.
  [[nodiscard]] bool has_boolean(std::string_view name, bool expected) const {
    const auto* const value = get_content<bool>(find_field(name));
    return value != nullptr && *value == expected;
  }

  // Returns the field `name` if it is a finite, non-negative number.
  [[nodiscard]] std::optional<double> get_number(std::string_view name) const {
    const auto* const number = get_content<double>(find_field(name));
    return number != nullptr && std::isfinite(*number) && *number >= 0 ? std::optional(*number) : std::nullopt;
  }

  // Returns the field `name`, truncated to an integer, if it is a number in [0, 2^64).
  [[nodiscard]] std::optional<std::uint64_t> get_unsigned(std::string_view name) const {
    const std::optional<double> number = get_number(name);
    return number && *number < 0x1p64 ? std::optional(static_cast<std::uint64_t>(*number)) : std::nullopt;
  }

 private:
  template <class Content>
  static const Content* get_content(const JsonValue* value) {
    return value != nullptr ? std::get_if<Content>(&value->content) : nullptr;
  }

  std::span<const JsonValue> members_;
};

}  // namespace reports
