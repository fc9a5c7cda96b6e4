// The tokens of delimited text.
#pragma once

#include <algorithm>
#include <charconv>
#include <ranges>
#include <string_view>
#include <vector>

namespace bench {

// Returns the parts of `text` between occurrences of `delimiter`, without surrounding blanks and double quotes.
inline std::vector<std::string_view> split_text(std::string_view text, char delimiter) {
  constexpr std::string_view kPadding = " \t\"";
  std::vector<std::string_view> parts;
  for (const auto range : std::views::split(text, delimiter)) {
    std::string_view& part = parts.emplace_back(range);
    part.remove_prefix(std::min(part.find_first_not_of(kPadding), part.size()));
    part = part.substr(0, part.find_last_not_of(kPadding) + 1);
  }
  return parts;
}

// Sets `number` and returns true if the whole of `text` is a value of T.
template <class T>
bool parse_number(std::string_view text, T& number) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

}  // namespace bench
