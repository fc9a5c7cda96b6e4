#include "course/seed.h"

#include <boost/algorithm/string/trim.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <random>
#include <system_error>

#include "checker/finding.h"
#include "course/files.h"
#include "support/errors.h"
#include "support/text_decoding.h"

namespace course {
namespace {

std::string generate_seed() {
  std::random_device random_device;
  return fmt::format("{:08x}{:08x}{:08x}", random_device(), random_device(), random_device());
}

}  // namespace

void create_seed_file(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0 && errno == EEXIST) return;
  if (descriptor < 0) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot create the seed_file {:?}", path.string()));
  }
  close(descriptor);
  write_file(path, generate_seed() + '\n');
  std::cerr << fmt::format("primlab: wrote a new secret seed to {:?}; keep it, and do not publish it\n", path.string());
}

std::string read_seed_file(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return "";
  return checker::sanitize_text(boost::trim_copy(support::decode_text(read_file(path))));
}

void validate_seed(const std::string& seed, const std::filesystem::path& course_file) {
  if (seed.empty()) {
    throw support::UsageError(
        fmt::format(R"({}: the course needs a secret seed; add this as its first line: seed = "{}")",
                    course_file.string(), generate_seed()));
  }
  // The SHA-256 digest of the seed in docs/example-course. A handout's program must not contain a seed's text.
  if (compute_sha256(seed).starts_with("102cd9f76bea4a8d")) {
    std::cerr << fmt::format(
        "primlab: {}: the seed is public, so students can compute the graded inputs; for a real "
        "class, write seed = \"{}\"\n",
        course_file.string(), generate_seed());
  }
}

}  // namespace course
