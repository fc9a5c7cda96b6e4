// Converts a source file, as an editor saved it, to UTF-8 with LF line endings.
#pragma once

#include <boost/nowide/convert.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace support {

inline constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";

// Returns whether `bytes` start with a UTF-16 byte order mark.
inline bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

// Returns `bytes` without a byte order mark, converted from UTF-16 if they have its mark, and with CR and CRLF line
// endings converted to LF.
inline std::string decode_text(std::string bytes) {
  if (bytes.starts_with(kUtf8Bom)) bytes.erase(0, kUtf8Bom.size());
  if (is_utf16(bytes)) {
    std::u16string code_units(bytes.size() / 2, u'\0');
    std::memcpy(code_units.data(), bytes.data(), 2 * code_units.size());
    if (code_units.front() != u'\ufeff')
      std::ranges::transform(code_units, code_units.begin(), std::byteswap<char16_t>);
    bytes = boost::nowide::narrow(code_units.substr(1));
  }
  if (!bytes.contains('\n')) std::ranges::replace(bytes, '\r', '\n');
  std::erase(bytes, '\r');
  return bytes;
}

}  // namespace support
