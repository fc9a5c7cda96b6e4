#include "bench/harness/file_contents.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "bench/harness/split_text.h"
#include "support/errors.h"
#include "support/text_decoding.h"

namespace bench {
namespace {

// Collects numbers as the fields of consecutive elements.
class ElementWriter {
 public:
  ElementWriter(const ElementType& type, std::size_t element_bytes) : type_(type), element_bytes_(element_bytes) {}

  // Appends the number `text`. Throws UsageError unless the next field can hold it.
  void append_number(std::string_view text) {
    if (number_count_ % type_.fields.size() == 0) elements_.resize(elements_.size() + element_bytes_);
    const Field& field = type_.fields[number_count_++ % type_.fields.size()];
    visit_field_type(field, [&]<class T>(T number) {
      using Limits = std::numeric_limits<T>;
      if (!parse_number(text, number)) {
        // Also accepts an integer that is written as 3.0 or 3e0, and a float that underflows.
        long double real = 0;
        const bool is_in_range = parse_number(text, real) && real >= Limits::lowest() && real <= Limits::max();
        if (is_in_range) number = static_cast<T>(real);
        if (!is_in_range || (Limits::is_integer && static_cast<long double>(number) != real)) {
          throw support::UsageError(
              fmt::format("{:?} is not a number of type {}", text.substr(0, 40), field.get_dtype()));
        }
      }
      std::memcpy(&elements_[elements_.size() - element_bytes_ + field.offset], &number, sizeof number);
    });
  }

  // Returns the elements. `extents` is the shape of the numbers, whose last axis contains the fields of a struct.
  FileContents make_contents(Extents extents) {
    if (extents.back() % type_.fields.size() != 0) {
      throw support::UsageError(fmt::format("it has groups of {} numbers, but {} has {} fields", extents.back(),
                                            type_.name, type_.fields.size()));
    }
    extents.back() /= type_.fields.size();
    while (extents.size() > 1 && extents.back() == 1) extents.pop_back();
    return {.elements = std::move(elements_), .extents = std::move(extents)};
  }

  [[nodiscard]] std::size_t get_number_count() const { return number_count_; }

 private:
  const ElementType& type_;
  std::size_t element_bytes_;
  std::string elements_;
  std::size_t number_count_ = 0;
};

// Returns the cells of `line`, which it modifies. If semicolons or tabs separate them, a comma is a decimal separator.
std::vector<std::string_view> split_cells(std::string& line) {
  line.erase(std::min(line.find('#'), line.size()));
  line.erase(line.find_last_not_of(" \t,;") + 1);
  line.erase(0, line.find_first_not_of(" \t"));
  const char delimiter = line.contains(';')                                                    ? ';'
                         : line.contains('\t') && !line.contains(' ') && !line.contains(",\t") ? '\t'
                                                                                               : ',';
  if (delimiter != ',') std::ranges::replace(line, ',', '.');
  if (line.contains(delimiter) && (delimiter != '\t' || !line.contains("\t\t"))) return split_text(line, delimiter);
  std::ranges::replace(line, '\t', ' ');
  std::vector<std::string_view> cells = split_text(line, ' ');
  std::erase(cells, "");
  return cells;
}

FileContents decode_table(const std::string& text, ElementWriter writer) {
  if (text.contains('\0')) {
    throw support::UsageError("it is not text; convert an image to .pgm or .ppm, and name a raw array .bin");
  }
  const auto is_number = [](std::string_view cell) {
    long double number = 0;
    return parse_number(cell, number);
  };
  std::size_t line_number = 0;
  std::size_t column_count = 0;
  std::size_t uneven_line = 0;
  bool is_first_row = true;
  for (const auto range : std::views::split(text, '\n')) {
    ++line_number;
    std::string line(range.begin(), range.end());
    const std::vector<std::string_view> cells = split_cells(line);
    if (cells.empty() || (std::exchange(is_first_row, false) && std::ranges::none_of(cells, is_number))) continue;
    if (column_count == 0) column_count = cells.size();
    if (uneven_line == 0 && cells.size() != column_count) uneven_line = line_number;
    try {
      for (const std::string_view cell : cells) writer.append_number(cell);
    } catch (const support::UsageError& error) {
      throw support::UsageError(fmt::format("line {}: {}", line_number, error.what()));
    }
  }
  const std::size_t number_count = writer.get_number_count();
  if (number_count == 0) throw support::UsageError("it contains no numbers");
  FileContents contents = writer.make_contents(uneven_line != 0 ? Extents{number_count}
                                                                : Extents{number_count / column_count, column_count});
  contents.uneven_line = uneven_line;
  return contents;
}

// Removes the next token from the header or the plain raster `text` of a Netpbm image, and returns it.
std::string_view take_netpbm_token(std::string_view& text) {
  const auto remove_until = [&](std::size_t end) { text.remove_prefix(std::min(end, text.size())); };
  constexpr std::string_view kWhitespace = " \t\r\n";
  for (remove_until(text.find_first_not_of(kWhitespace)); text.starts_with('#');) {
    remove_until(text.find_first_of("\r\n"));
    remove_until(text.find_first_not_of(kWhitespace));
  }
  const std::string_view token = text.substr(0, text.find_first_of(" \t\r\n#"));
  remove_until(token.size());
  return token;
}

FileContents decode_netpbm(std::string_view text, ElementWriter writer) {
  if (text.starts_with(support::kUtf8Bom)) text.remove_prefix(support::kUtf8Bom.size());
  const std::string_view magic = take_netpbm_token(text);
  const bool is_plain = magic == "P2" || magic == "P3";
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t max_sample = 0;
  if ((!is_plain && magic != "P5" && magic != "P6") || !parse_number(take_netpbm_token(text), width) ||
      !parse_number(take_netpbm_token(text), height) || !parse_number(take_netpbm_token(text), max_sample) ||
      width == 0 || height == 0) {
    throw support::UsageError("it does not start with the header of a PGM or PPM image (P2, P3, P5 or P6)");
  }
  const std::size_t channel_count = magic == "P3" || magic == "P6" ? 3 : 1;
  const std::size_t sample_bytes = max_sample > UINT8_MAX && !is_plain ? 2 : 1;
  const auto require_samples = [&](bool condition) {
    if (!condition) throw support::UsageError(fmt::format("it ends before its {} x {} pixels do", width, height));
  };
  const std::size_t pixel_count = std::size_t{width} * height;
  require_samples(!text.empty() && pixel_count <= (text.size() - 1) / channel_count / sample_bytes);
  const std::size_t sample_count = pixel_count * channel_count;
  // One whitespace character ends the header, but a program that writes in text mode on Windows produces two.
  text.remove_prefix(text.starts_with("\r\n") && text.size() == sample_count * sample_bytes + 2 ? 2 : 1);
  for (std::size_t i = 0; i < sample_count; ++i) {
    if (is_plain) {
      const std::string_view token = take_netpbm_token(text);
      require_samples(!token.empty());
      writer.append_number(token);
    } else {
      unsigned sample = 0;
      for (const char byte : text.substr(i * sample_bytes, sample_bytes))
        sample = sample << 8 | static_cast<unsigned char>(byte);
      writer.append_number(fmt::format_int(sample).c_str());
    }
  }
  return writer.make_contents({height, width, channel_count});
}

}  // namespace

FileContents decode_input_file(std::string_view file_name, std::string bytes, const ElementType& type,
                               std::size_t element_bytes) try {
  const auto has_extension = [&](const char* extension) { return boost::iends_with(file_name, extension); };
  if (has_extension(".bin") || has_extension(".raw")) {
    const std::size_t count = bytes.size() / element_bytes;
    if (count == 0 || bytes.size() % element_bytes != 0) {
      throw support::UsageError(fmt::format("its {} bytes are not a positive multiple of {}, the size of {}",
                                            bytes.size(), element_bytes, type.name));
    }
    return {.elements = std::move(bytes), .extents = {count}, .is_raw = true};
  }
  if (type.fields.empty()) throw support::UsageError(fmt::format("{0} needs PRIMLAB_FIELDS({0}, ...)", type.name));
  const ElementWriter writer(type, element_bytes);
  if (has_extension(".pgm") || has_extension(".ppm") || has_extension(".pnm")) return decode_netpbm(bytes, writer);
  return decode_table(support::decode_text(std::move(bytes)), writer);
} catch (const support::UsageError& error) {
  throw support::UsageError(fmt::format("cannot read {:?}: {}", file_name, error.what()));
}

}  // namespace bench
