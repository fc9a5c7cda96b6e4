#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace checker {

inline constexpr std::size_t kMaxSourceBytes = 1 << 20;

// A source file to check. Its text has LF line endings and no byte order mark, UTF-16 is converted to UTF-8, and a
// leading notebook cell magic is replaced by an empty line. Line numbers are those of the original file.
class Submission {
 public:
  // Reads the file at `path`, which is resolved against `root`. `root` is the directory that contains all of the
  // submission's files, and name() returns `path` unchanged. Throws UsageError if the file is unreadable, empty,
  // binary or larger than kMaxSourceBytes.
  explicit Submission(const std::filesystem::path& path, const std::filesystem::path& root = ".");

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path directory() const { return path_.parent_path(); }

  // Returns true if the file on disk is UTF-16 or starts with a cell magic, in which case text() must be compiled
  // instead.
  [[nodiscard]] bool needs_decoding() const { return needs_decoding_; }

  // Returns true if the text has a function `main` and no function `solve`.
  [[nodiscard]] bool is_whole_program() const;

  // Returns the sentence that refers the user to `primlab exec`.
  [[nodiscard]] std::string format_exec_advice() const;

  // Returns the line with the 1-based `line_number` without its indentation, or "" if there is no such line.
  [[nodiscard]] std::string_view get_line(unsigned line_number) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path path_;
  std::string name_;
  std::string text_;
  bool needs_decoding_ = false;
};

}  // namespace checker
