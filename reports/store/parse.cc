#include "reports/store/parse.h"

#include <boost/json/basic_parser_impl.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "reports/csv.h"
#include "reports/store/json_builder.h"
#include "support/errors.h"

namespace reports {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxNestingDepth = 64;

void check_file_size(std::uintmax_t byte_count) {
  if (byte_count > kMaxFileBytes) {
    throw support::UsageError(fmt::format("the file is larger than {} GiB", kMaxFileBytes >> 30));
  }
}

// It is several times faster than std::count, which widens each comparison to 64 bits.
std::ptrdiff_t count_line_breaks(std::string_view text) {
  std::ptrdiff_t count = 0;
  for (std::size_t index = text.find('\n'); index != std::string_view::npos; index = text.find('\n', index + 1))
    ++count;
  return count;
}

[[noreturn]] void throw_parse_error(const boost::system::error_code& error, std::ptrdiff_t line_number) {
  if (error == json::error::too_deep) {
    throw support::UsageError(
        fmt::format("the file is nested more than {} levels deep, at line {}", kMaxNestingDepth, line_number));
  }
  throw support::UsageError(fmt::format("the file is not JSON in UTF-8: {} at line {}", error.message(), line_number));
}

}  // namespace

JsonDocument parse_json_file(const std::filesystem::path& path) {
  if (std::filesystem::is_regular_file(path)) check_file_size(std::filesystem::file_size(path));
  std::ifstream file(path, std::ios::binary);

  json::parse_options options;
  options.max_depth = kMaxNestingDepth;
  options.allow_infinity_and_nan = true;
  options.allow_invalid_utf8 = true;  // A failed benchmark's message may contain arbitrary bytes.
  json::basic_parser<JsonBuilder> parser(options);

  std::array<char, 1 << 16> buffer{};
  boost::system::error_code error;
  std::size_t byte_count = 0;
  std::ptrdiff_t line_number = 1;
  bool is_blank = true;
  while (file) {
    file.read(buffer.data(), buffer.size());
    std::string_view chunk(buffer.data(), static_cast<std::size_t>(file.gcount()));
    if (byte_count == 0 && chunk.starts_with(kUtf8ByteOrderMark)) chunk.remove_prefix(kUtf8ByteOrderMark.size());
    check_file_size(byte_count += chunk.size());  // The size of a pipe is not known in advance.
    is_blank = is_blank && chunk.find_first_not_of(" \t\r\n") == std::string_view::npos;
    const std::size_t parsed_bytes = parser.write_some(true, chunk.data(), chunk.size(), error);
    line_number += count_line_breaks(chunk.substr(0, parsed_bytes));
    if (!error && parsed_bytes < chunk.size()) error = json::error::extra_data;
    if (error) throw_parse_error(error, line_number);
  }
  if (!file.eof()) throw std::system_error(errno, std::generic_category());
  if (is_blank) throw support::UsageError("the file is empty");
  parser.write_some(false, nullptr, 0, error);
  if (error) {
    throw support::UsageError(
        fmt::format("the file is truncated: unexpected end of JSON input at line {}", line_number));
  }
  return parser.handler().release_document();
}

}  // namespace reports
