#pragma once

#include <optional>
#include <string>

namespace course {

// Converts `text` from `source_encoding` to `target_encoding`, which are iconv's names. Returns nullopt if `text` is
// invalid in the former or cannot be represented in the latter.
std::optional<std::string> convert_encoding(std::string text, const char* source_encoding, const char* target_encoding);

}  // namespace course
