#include "checker/submission.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <ranges>
#include <regex>
#include <system_error>

#include "support/errors.h"
#include "support/text_decoding.h"

namespace checker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWhitespace = " \t\r\n";

// Clears the first non-blank line of `text` if it is a notebook cell magic, such as `%%writefile sum.cu`. Returns true
// if the line was cleared.
bool erase_cell_magic(std::string& text) {
  const std::size_t start = text.find_first_not_of(kWhitespace);
  if (start == std::string::npos || text.compare(start, 2, "%%") != 0) return false;
  text.erase(start, text.find('\n', start) - start);
  return true;
}

}  // namespace

Submission::Submission(const fs::path& path, const fs::path& root)
    : root_(fs::absolute(root)), path_(root_ / path), name_(path) {
  const auto make_error = [&](std::string_view reason) {
    return support::UsageError(fmt::format("cannot check {:?}: {}", name_, reason));
  };
  std::error_code error;
  if (fs::is_directory(path_, error)) throw make_error("it is a directory");
  std::ifstream file(path_, std::ios::binary);
  if (!file) throw make_error(std::strerror(errno));
  text_.resize(kMaxSourceBytes + support::kUtf8Bom.size() + 1);
  text_.resize(static_cast<std::size_t>(file.read(text_.data(), std::ssize(text_)).gcount()));

  if (text_.starts_with(support::kUtf8Bom)) text_.erase(0, support::kUtf8Bom.size());
  const bool is_too_large = text_.size() > kMaxSourceBytes;
  needs_decoding_ = support::is_utf16(text_);
  text_ = support::decode_text(std::move(text_));
  if (text_.contains('\0')) throw make_error("it is a binary file, not CUDA source");
  if (is_too_large) throw make_error("it is larger than 1 MiB");

  if (erase_cell_magic(text_)) needs_decoding_ = true;
  if (text_.find_first_not_of(kWhitespace) == std::string::npos) throw make_error("it is empty");
}

bool Submission::is_whole_program() const {
  const auto has_function = [&](const std::string& name) {
    return std::regex_search(text_, std::regex(R"(\b)" + name + R"(\s{0,9}\()"));
  };
  return has_function("main") && !has_function("solve");
}

std::string Submission::format_exec_advice() const {
  return fmt::format("{0} is a whole program; run it with: primlab exec {0}", name_);
}

std::string_view Submission::get_line(unsigned line_number) const {
  auto lines = text_ | std::views::split('\n') | std::views::drop(line_number - 1);
  if (lines.empty()) return "";
  const std::string_view line(lines.front().begin(), lines.front().end());
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace checker
