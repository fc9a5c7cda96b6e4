// The option --view, which `check` and `exec` share.
#pragma once

#include <iostream>

#include "checker/finding.h"
#include "view/page.h"

namespace cli {

inline constexpr const char* kViewDescription = "Write a page with pictures of the memory accesses, races and trees";

// Writes `page` to `file`, and prints the file's path to standard error.
inline void write_view(const support::OutputFile& file, const view::Page& page) {
  file.write(view::render_page(page));
  std::cerr << checker::sanitize_text("primlab: the pictures are in " + file.path().string() + '\n');
}

}  // namespace cli
