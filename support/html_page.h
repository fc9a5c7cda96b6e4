// What the generated HTML pages have in common.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace support {

// Returns the JSON text `json` with every "<" escaped, so that no string in it can close an enclosing <script> element.
inline std::string escape_json_for_script(std::string_view json) {
  std::string text;
  for (const char character : json) character == '<' ? text += "\\u003c" : text += character;
  return text;
}

// Returns whether `path` is a regular file that starts with `signature`.
inline bool has_signature(const std::filesystem::path& path, std::string_view signature) {
  std::string prefix(signature.size(), ' ');
  if (std::filesystem::is_regular_file(path)) std::ifstream(path).read(prefix.data(), std::ssize(prefix));
  return prefix == signature;
}

}  // namespace support
