#include "course/encoding.h"

#include <iconv.h>

#include <memory>

namespace course {

std::optional<std::string> convert_encoding(std::string text, const char* source_encoding,
                                            const char* target_encoding) {
  constexpr std::size_t kMaxExpansion = 4;
  const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open(target_encoding, source_encoding),
                                                                iconv_close);
  std::string converted_text(kMaxExpansion * text.size(), '\0');
  char* input = text.data();
  char* output = converted_text.data();
  std::size_t input_bytes = text.size();
  std::size_t free_bytes = converted_text.size();
  iconv(converter.get(), &input, &input_bytes, &output, &free_bytes);
  if (input_bytes > 0) return std::nullopt;
  converted_text.resize(converted_text.size() - free_bytes);
  return converted_text;
}

}  // namespace course
