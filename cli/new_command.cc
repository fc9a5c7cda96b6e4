#include "cli/new_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <system_error>

#include "cli/problem_arguments.h"
#include "support/errors.h"
#include "support/modules.h"
#include "support/output_file.h"
#include "support/read_file.h"

namespace cli {

namespace fs = std::filesystem;

void write_new_problem(const fs::path& directory) {
  const auto is_hidden = [](const fs::path& path) { return path.filename().string().starts_with('.'); };
  if (fs::exists(directory) &&
      !(fs::is_directory(directory) && std::ranges::all_of(fs::directory_iterator(directory), is_hidden))) {
    throw support::UsageError(
        fmt::format("{:?} is a file or a non-empty directory; choose a new or empty directory", directory.string()));
  }
  if (std::error_code error; !fs::create_directories(directory, error) && error) {
    throw std::system_error(error, fmt::format("cannot create the directory {:?}", directory.string()));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(support::get_source_root() / "builder/template")) {
    support::OutputFile(directory / entry.path().filename()).write(support::read_file(entry));
  }
  std::cout << fmt::format("Wrote a problem. Edit its loop in {:?}, and then run: primlab run {:?} --sweep\n",
                           (directory / "loop.h").string(),
                           (is_explicit_path(directory) ? directory : "." / directory).string());
}

}  // namespace cli
