// Run-time descriptions of the element types of arrays: numbers, and structs of numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace bench {

// A number within an element. An element that is itself a number has one field, with an empty `path`.
struct Field {
  enum Kind : std::uint8_t { kSigned, kUnsigned, kFloat, kBool };
  Kind kind;
  std::size_t bytes;
  std::size_t offset = 0;
  std::string path;  // The suffix that selects the field, such as ".position[2]".

  // load(), store() and format() access this field of the element at `element`.
  [[nodiscard]] double load(const std::byte* element) const;
  void store(std::byte* element, double value) const;
  [[nodiscard]] std::string format(const std::byte* element) const;

  // Returns the name of the type in the style of kDtypes, such as "f32".
  [[nodiscard]] std::string get_dtype() const;
};

struct ElementType {
  std::string name;           // As a student declares it, such as "long long" or "Particle".
  std::vector<Field> fields;  // Empty for a struct that lacks PRIMLAB_FIELDS.
  bool needs_header = false;  // The type is neither a built-in number nor one of CUDA's vector types.

  // Formats the element at `element` as a number, or as "{x = 1, y = 2}".
  [[nodiscard]] std::string format(const std::byte* element) const;
};

// Calls `visit` with a value-initialized number of the type of `field`.
template <class Visitor>
auto visit_field_type(const Field& field, const Visitor& visit) {
  if (field.kind == Field::kFloat) return field.bytes == sizeof(float) ? visit(float{}) : visit(double{});
  const bool is_signed = field.kind == Field::kSigned;
  if (field.bytes == 1) return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
  if (field.bytes == 2) return is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  if (field.bytes == 4) return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
  return is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
}

namespace detail {

// Set by PRIMLAB_FIELDS. It is hidden, because the structs of two problems may have the same name.
template <class T>
[[gnu::visibility("hidden")]] inline std::vector<Field> (*list_declared_fields)() = nullptr;

struct Member {
  std::size_t offset;
  std::vector<Field> fields;
};

// Returns the fields of `members`, or none if a member has none. `names` has their comma-separated names, and is empty
// for the elements of an array.
std::vector<Field> join_members(std::string_view names, const std::vector<Member>& members);

ElementType describe_type(const std::type_info& type, std::vector<Field> fields, bool is_number);

template <class T>
std::vector<Field> list_fields();

template <class T, class... Members>
std::vector<Field> list_member_fields(const T& element, std::string_view names, const Members&... members) {
  const auto get_address = [](const void* object) { return reinterpret_cast<std::uintptr_t>(object); };
  return join_members(names, {{get_address(&members) - get_address(&element), list_fields<Members>()}...});
}

template <class T>
std::vector<Field> list_fields() {
  if constexpr (std::is_enum_v<T>) {
    return list_fields<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return {{Field::kBool, 1}};
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::int64_t)) {
    return {{std::is_signed_v<T> ? Field::kSigned : Field::kUnsigned, sizeof(T)}};
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return {{Field::kFloat, sizeof(T)}};
  } else if constexpr (std::is_array_v<T> || requires(T array) { array.fill(array[0]); }) {
    using Item = std::remove_cvref_t<decltype(std::declval<T&>()[0])>;
    std::vector<Member> items;
    for (std::size_t offset = 0; offset < sizeof(T); offset += sizeof(Item))
      items.push_back({offset, list_fields<Item>()});
    return join_members("", items);
  } else {
    if (list_declared_fields<T> != nullptr) return list_declared_fields<T>();
    // CUDA's vector types, such as float3, need no declaration.
    if constexpr (requires(T vector) {
                    requires sizeof vector == 4 * sizeof vector.x;
                    vector.y, vector.z, vector.w;
                  }) {
      const T vector{};
      return list_member_fields(vector, "x,y,z,w", vector.x, vector.y, vector.z, vector.w);
    } else if constexpr (requires(T vector) {
                           requires sizeof vector == 3 * sizeof vector.x;
                           vector.y, vector.z;
                         }) {
      const T vector{};
      return list_member_fields(vector, "x,y,z", vector.x, vector.y, vector.z);
    } else if constexpr (requires(T vector) {
                           requires sizeof vector == 2 * sizeof vector.x;
                           vector.y;
                         }) {
      const T vector{};
      return list_member_fields(vector, "x,y", vector.x, vector.y);
    }
    return {};
  }
}

template <class T>
ElementType make_element_type() {
  static_assert(std::is_trivially_copyable_v<T>,
                "an element must be a number or a plain struct, which is copied as bytes");
  return describe_type(typeid(T), list_fields<T>(), std::is_arithmetic_v<T>);
}

}  // namespace detail
}  // namespace bench

#define PRIMLAB_JOIN_TOKENS(a, b) a##b
#define PRIMLAB_JOIN(a, b) PRIMLAB_JOIN_TOKENS(a, b)

// Names every member of the struct `Type`, so that its elements can be compared and printed. The structured binding
// makes an omitted member a compile error, and the derived class resolves each name to the member.
#define PRIMLAB_FIELDS(Type, ...)                                                         \
  [[maybe_unused]] static const bool PRIMLAB_JOIN(kHasFields, __COUNTER__) =              \
      (::bench::detail::list_declared_fields<Type> = [] {                                 \
        {                                                                                 \
          [[maybe_unused]] const auto [__VA_ARGS__] = Type{};                             \
        }                                                                                 \
        struct PrimlabMembers : Type {                                                    \
          auto primlab_list_fields() const {                                              \
            return ::bench::detail::list_member_fields(*this, #__VA_ARGS__, __VA_ARGS__); \
          }                                                                               \
        };                                                                                \
        return PrimlabMembers{}.primlab_list_fields();                                    \
      }) != nullptr
