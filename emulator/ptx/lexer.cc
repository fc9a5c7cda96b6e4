#include "emulator/ptx/lexer.h"

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "emulator/ptx/parser.h"

namespace emulator::ptx {
namespace {

constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_word_character(char character) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (char c = 0; c < 127; ++c) {
      table[static_cast<unsigned char>(c)] =
          is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
    }
    return table;
  }();
  return kTable[static_cast<unsigned char>(character)];
}

bool is_whitespace(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

bool is_two_character_operator(char first, char second) {
  if (second == '=') return first == '<' || first == '>' || first == '=' || first == '!';
  return first == second && (first == '<' || first == '>' || first == '&' || first == '|');
}

// Returns the offset of the first brace, slash or quote in `text` from `offset`, or npos.
std::size_t find_block_delimiter(std::string_view text, std::size_t offset) {
  for (; offset + sizeof(__m128i) <= text.size(); offset += sizeof(__m128i)) {
    const __m128i chunk = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + offset));
    const auto match = [chunk](char character) { return _mm_cmpeq_epi8(chunk, _mm_set1_epi8(character)); };
    const auto mask = static_cast<unsigned>(_mm_movemask_epi8(match('{') | match('}') | match('/') | match('"')));
    if (mask != 0) return offset + static_cast<std::size_t>(std::countr_zero(mask));
  }
  return text.find_first_of("{}/\"", offset);
}

}  // namespace

Lexer::NestingGuard::NestingGuard(Lexer& lexer) : lexer_(lexer) {
  if (lexer.depth_ == kMaxDepth) lexer.throw_error("nesting exceeds " + std::to_string(kMaxDepth) + " levels");
  ++lexer.depth_;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) throw_error("expected '" + std::string(text) + "'");
}

std::string_view Lexer::expect(Token::Kind kind) {
  static constexpr std::array kDescriptions = {"a name",   "a directive", "a number",
                                               "a string", "punctuation", "the end of the input"};
  if (!is_at(kind)) throw_error(std::string("expected ") + kDescriptions[kind]);
  return advance();
}

void Lexer::skip_past(std::string_view text) {
  while (!is_at(text) && !is_at(Token::kEnd)) advance();
  expect(text);
}

std::string_view Lexer::skip_block() {
  if (!is_at("{")) throw_error("expected '{'");
  const std::size_t start = offset_ - 1;
  for (std::size_t depth = 1; depth != 0;) {
    offset_ = find_block_delimiter(text_, offset_);
    if (offset_ == std::string_view::npos) throw_error("unterminated block");
    const char delimiter = text_[offset_];
    if (delimiter == '{') ++depth;
    if (delimiter == '}') --depth;
    offset_ = delimiter == '"' ? skip_string(offset_) : std::max(skip_comment(offset_), offset_ + 1);
  }
  const std::string_view block = text_.substr(start, offset_ - start);
  scan_token();
  return block;
}

void Lexer::throw_error(std::string_view message) const {
  constexpr std::size_t kMaxQuotedLength = 80;
  const char* position = token_.text.data() == nullptr ? text_.data() : token_.text.data();
  const auto line = 1 + std::count(text_.begin(), text_.begin() + (position - text_.data()), '\n');
  const std::string token =
      token_.text.empty() ? "the end of the input" : "'" + std::string(token_.text.substr(0, kMaxQuotedLength)) + "'";
  throw SyntaxError("PTX line " + std::to_string(line) + ", at " + token + ": " + std::string(message));
}

std::size_t Lexer::skip_word(std::size_t offset) const {
  while (is_word_character(get_character(offset))) ++offset;
  return offset;
}

std::size_t Lexer::skip_name(std::size_t offset) const {
  for (offset = skip_word(offset + 1);;) {
    if (get_character(offset) == '.' && is_word_character(get_character(offset + 1))) {
      offset = skip_word(offset + 1);
    } else if (get_character(offset) == ':' && get_character(offset + 1) == ':') {
      offset = skip_word(offset + 2);
    } else {
      return offset;
    }
  }
}

std::size_t Lexer::skip_number(std::size_t offset) const {
  std::size_t end = offset;
  while (is_digit(get_character(end)) || get_character(end) == '.') ++end;
  const bool has_exponent = get_character(end) == 'e' || get_character(end) == 'E';
  if (has_exponent && (get_character(end + 1) == '+' || get_character(end + 1) == '-')) end += 2;
  return skip_word(end);
}

std::size_t Lexer::skip_string(std::size_t offset) const {
  for (++offset; offset < text_.size(); offset += text_[offset] == '\\' ? 2U : 1U) {
    if (text_[offset] == '"') return offset + 1;
  }
  throw_error("an unterminated string follows");
}

std::size_t Lexer::skip_comment(std::size_t offset) const {
  if (get_character(offset) != '/') return offset;
  if (get_character(offset + 1) == '/') return std::min(text_.find('\n', offset), text_.size());
  if (get_character(offset + 1) != '*') return offset;
  const std::size_t end = text_.find("*/", offset + 2);
  if (end == std::string_view::npos) throw_error("an unterminated comment follows");
  return end + 2;
}

void Lexer::scan_token() {
  std::size_t start = 0;
  do {
    while (is_whitespace(get_character(offset_))) ++offset_;
    start = offset_;
    offset_ = skip_comment(start);
  } while (offset_ != start);

  const char first = get_character(start);
  const char second = get_character(start + 1);
  Token::Kind kind = Token::kPunctuation;
  if (start == text_.size()) {
    kind = Token::kEnd;
  } else if (is_digit(first) || (first == '.' && is_digit(second))) {
    kind = Token::kNumber;
    offset_ = skip_number(start);
  } else if (is_word_character(first) || (first == '%' && is_word_character(second))) {
    kind = Token::kName;
    offset_ = skip_name(start);
  } else if (first == '.') {
    kind = Token::kDirective;
    offset_ = skip_word(start + 1);
  } else if (first == '"') {
    kind = Token::kString;
    offset_ = skip_string(start);
  } else {
    offset_ += is_two_character_operator(first, second) ? 2U : 1U;
  }
  token_ = {kind, text_.substr(start, offset_ - start)};
}

}  // namespace emulator::ptx
