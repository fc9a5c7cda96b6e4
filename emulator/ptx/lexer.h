// Splits PTX into tokens, with one token of lookahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace emulator::ptx {

struct Token {
  enum Kind : std::uint8_t {
    kName,       // An identifier with its suffixes, such as %tid.x or ld.shared::cta.u32.
    kDirective,  // Such as .reg, including the dot.
    kNumber,
    kString,  // Including the quotes.
    kPunctuation,
    kEnd,
  };
  Kind kind = kEnd;
  std::string_view text;
};

// Every member function throws SyntaxError on malformed input.
class Lexer {
 public:
  // Counts one level of recursive descent for its lifetime, and rejects more than kMaxDepth levels.
  class NestingGuard {
   public:
    static constexpr unsigned kMaxDepth = 256;

    explicit NestingGuard(Lexer& lexer);
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;
    ~NestingGuard() { --lexer_.depth_; }

   private:
    Lexer& lexer_;
  };

  // `text` must outlive the tokens.
  explicit Lexer(std::string_view text) : text_(text) { scan_token(); }

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] bool is_at(std::string_view text) const { return token_.text == text; }
  [[nodiscard]] bool is_at(Token::Kind kind) const { return token_.kind == kind; }

  // Consumes the current token and returns its text.
  std::string_view advance() {
    const std::string_view text = token_.text;
    scan_token();
    return text;
  }

  // Consumes the current token if it is `text`, and returns whether it was.
  bool accept(std::string_view text) {
    if (!is_at(text)) return false;
    scan_token();
    return true;
  }

  // Consumes the current token, which must be `text`.
  void expect(std::string_view text);

  // Consumes the current token, which must be of `kind`, and returns its text.
  std::string_view expect(Token::Kind kind);

  // Consumes tokens up to and including `text`.
  void skip_past(std::string_view text);

  // Consumes the { } block at the current token without tokenizing it, and returns it with its braces.
  std::string_view skip_block();

  // Throws a SyntaxError with `message`, the current token and its line number.
  [[noreturn]] void throw_error(std::string_view message) const;

 private:
  [[nodiscard]] char get_character(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

  // Each returns the offset past the construct that starts at `offset`.
  [[nodiscard]] std::size_t skip_word(std::size_t offset) const;
  [[nodiscard]] std::size_t skip_name(std::size_t offset) const;
  [[nodiscard]] std::size_t skip_number(std::size_t offset) const;
  [[nodiscard]] std::size_t skip_string(std::size_t offset) const;
  [[nodiscard]] std::size_t skip_comment(std::size_t offset) const;  // Returns `offset` if no comment starts there.

  void scan_token();

  std::string_view text_;
  std::size_t offset_ = 0;  // The end of `token_`.
  Token token_;
  unsigned depth_ = 0;
};

}  // namespace emulator::ptx
