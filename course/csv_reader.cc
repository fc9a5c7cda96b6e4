#include "course/csv_reader.h"

#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "course/archive.h"
#include "course/encoding.h"
#include "support/text_decoding.h"

namespace course {
namespace {

std::string read_csv_text(const std::filesystem::path& path) {
  constexpr std::size_t kMaxCsvBytes = 16 << 20;
  if (!std::filesystem::exists(path)) throw std::runtime_error("the file does not exist");
  if (std::filesystem::is_directory(path)) throw std::runtime_error("it is a directory");
  const std::string bytes = make_file_reader(path)(kMaxCsvBytes + 1);
  if (bytes.size() > kMaxCsvBytes) throw std::runtime_error("the file is larger than 16 MiB");
  const std::string decoded_bytes = support::decode_text(bytes);
  std::optional<std::string> text = convert_encoding(decoded_bytes, "UTF-8", "UTF-8");
  if (!text) text = convert_encoding(decoded_bytes, "CP1252", "UTF-8");
  if (!text || text->contains('\0')) throw std::runtime_error("the file is not text; save it as CSV");
  return *text;
}

char detect_delimiter(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n', text.find_first_not_of('\n')));
  return std::ranges::max({',', '\t', ';'}, {},
                          [&](char delimiter) { return std::ranges::count(first_line, delimiter); });
}

}  // namespace

// Boost.Tokenizer implements neither the doubled quotes nor the quoted line breaks of RFC 4180.
std::vector<CsvRecord> read_csv_file(const std::filesystem::path& path) {
  const std::string text = read_csv_text(path) + '\n';
  const char delimiter = detect_delimiter(text);
  std::vector<CsvRecord> records;
  CsvRecord record;
  std::string field;
  bool is_quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char character = text[index];
    if (character == '"' && is_quoted && text[index + 1] == '"') {
      field += text[++index];
    } else if (character == '"' && (is_quoted || field.empty())) {
      is_quoted = !is_quoted;
    } else if (is_quoted || (character != delimiter && character != '\n')) {
      if (!field.empty() || character != ' ') field += character;
    } else {
      record.push_back(boost::trim_copy(std::exchange(field, {})));
      if (character == delimiter) continue;
      if (!std::ranges::all_of(record, &std::string::empty)) records.push_back(record);
      record.clear();
    }
  }
  if (is_quoted) throw std::runtime_error("a quotation mark is not closed");
  return records;
}

}  // namespace course
