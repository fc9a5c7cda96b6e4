#pragma once

#include <boost/system/error_code.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "reports/store/json_value.h"

namespace reports {

// The handler of a boost::json::basic_parser that builds a JsonDocument. Boost.JSON defines the public names.
class JsonBuilder {
 public:
  using Error = boost::system::error_code;

  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;
  // NOLINTEND(readability-identifier-naming)

  // Returns the document. The parser must have finished without an error.
  JsonDocument release_document() { return {std::move(storage_), stack_.front()}; }

  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }
  static bool on_number_part(std::string_view, Error&) { return true; }
  static bool on_comment_part(std::string_view, Error&) { return true; }
  static bool on_comment(std::string_view, Error&) { return true; }

  bool on_null(Error&) { return push_value(std::monostate()); }
  bool on_bool(bool value, Error&) { return push_value(value); }
  bool on_int64(std::int64_t value, std::string_view, Error&) { return push_value(static_cast<double>(value)); }
  bool on_uint64(std::uint64_t value, std::string_view, Error&) { return push_value(static_cast<double>(value)); }
  bool on_double(double value, std::string_view, Error&) { return push_value(value); }

  bool on_string_part(std::string_view part, std::size_t, Error&) { return append_part(part); }
  bool on_string(std::string_view last_part, std::size_t, Error&) { return push_value(store_string(last_part)); }
  bool on_key_part(std::string_view part, std::size_t, Error&) { return append_part(part); }
  bool on_key(std::string_view last_part, std::size_t, Error&) {
    pending_name_ = store_string(last_part);
    return true;
  }

  bool on_array_begin(Error&) { return push_value(JsonValue::Array()); }
  bool on_array_end(std::size_t count, Error&) { return close_container<JsonValue::Array>(count); }
  bool on_object_begin(Error&) { return push_value(JsonValue::Object()); }
  bool on_object_end(std::size_t count, Error&) { return close_container<JsonValue::Object>(count); }

 private:
  template <class T>
  std::span<const T> copy_to_storage(std::span<const T> source) {
    T* const copy = std::pmr::polymorphic_allocator<T>(storage_.get()).allocate(source.size());
    std::uninitialized_copy(source.begin(), source.end(), copy);
    return {copy, source.size()};
  }

  bool append_part(std::string_view part) {
    string_parts_ += part;
    return true;
  }

  std::string_view store_string(std::string_view last_part) {
    const std::string_view text = string_parts_.empty() ? last_part : string_parts_.append(last_part);
    const std::string_view stored_text(copy_to_storage<char>(text));
    string_parts_.clear();
    return stored_text;
  }

  bool push_value(auto content) {
    stack_.emplace_back(std::exchange(pending_name_, {}), content);
    return true;
  }

  // Moves the top `count` values of the stack into the container below them.
  template <class Container>
  bool close_container(std::size_t count) {
    const Container container{copy_to_storage<JsonValue>(std::span(stack_).last(count))};
    stack_.resize(stack_.size() - count);
    stack_.back().content = container;
    return true;
  }

  std::unique_ptr<std::pmr::monotonic_buffer_resource> storage_ =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
  std::vector<JsonValue> stack_;  // Each open container, followed by its values so far.
  std::string string_parts_;
  std::string_view pending_name_;
};

}  // namespace reports
