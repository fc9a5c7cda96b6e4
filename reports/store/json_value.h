// An immutable JSON tree. It stores an object as a plain list of members, because building a hash table for each row of
// a report takes longer than parsing the row.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <variant>

namespace reports {

struct JsonValue {
  struct Array {
    std::span<const JsonValue> elements;
  };
  struct Object {
    std::span<const JsonValue> members;
  };

  std::string_view name;  // Empty unless the value is a member of an object.
  std::variant<std::monostate, bool, double, std::string_view, Array, Object> content;
};

struct JsonDocument {
  std::unique_ptr<std::pmr::monotonic_buffer_resource> storage;  // Owns everything that `root` refers to.
  JsonValue root;
};

}  // namespace reports
