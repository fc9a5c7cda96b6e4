#include "bench/harness/element_type.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "bench/harness/split_text.h"

namespace bench {

double Field::load(const std::byte* element) const {
  return visit_field_type(*this, [&](auto number) {
    std::memcpy(&number, element + offset, sizeof number);
    return static_cast<double>(number);
  });
}

void Field::store(std::byte* element, double value) const {
  visit_field_type(*this, [&]<class T>(T number) {
    number = static_cast<T>(value);
    std::memcpy(element + offset, &number, sizeof number);
  });
}

std::string Field::format(const std::byte* element) const {
  return visit_field_type(*this, [&](auto number) {
    std::memcpy(&number, element + offset, sizeof number);
    return fmt::to_string(+number);
  });
}

std::string Field::get_dtype() const { return fmt::format("{}{}", "iufu"[kind], 8 * bytes); }

std::string ElementType::format(const std::byte* element) const {
  if (fields.size() == 1 && fields.front().path.empty()) return fields.front().format(element);
  std::vector<std::string> members;
  members.reserve(fields.size());
  for (const Field& field : fields) {
    members.push_back(
        fmt::format("{} = {}", field.path.substr(field.path.starts_with('.') ? 1 : 0), field.format(element)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::vector<Field> detail::join_members(std::string_view names, const std::vector<Member>& members) {
  const std::vector<std::string_view> member_names = split_text(names, ',');
  std::vector<Field> fields;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].fields.empty()) return {};
    for (Field field : members[i].fields) {
      field.offset += members[i].offset;
      field.path.insert(0, names.empty() ? fmt::format("[{}]", i) : fmt::format(".{}", member_names[i]));
      fields.push_back(std::move(field));
    }
  }
  return fields;
}

ElementType detail::describe_type(const std::type_info& type, std::vector<Field> fields, bool is_number) {
  static const std::map<std::string, std::string> kUsualNames{{"signed char", "char"},
                                                              {"long", "long long"},
                                                              {"unsigned int", "unsigned"},
                                                              {"unsigned long", "std::size_t"},
                                                              {"unsigned long long", "std::size_t"}};
  const std::string name = boost::erase_all_copy(boost::core::demangle(type.name()), "(anonymous namespace)::");
  const bool is_cuda_vector =
      std::ranges::any_of(std::array{"char", "short", "int", "long", "float", "double"}, [&](std::string_view scalar) {
        return name.substr(name.starts_with('u') ? 1 : 0).starts_with(scalar) &&
               name.find_first_of("1234") != std::string::npos;
      });
  return {kUsualNames.contains(name) ? kUsualNames.at(name) : name, std::move(fields), !is_number && !is_cuda_vector};
}

}  // namespace bench
