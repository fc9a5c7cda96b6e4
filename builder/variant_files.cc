#include "builder/variant_files.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <array>
#include <tuple>

#include "support/read_file.h"
#include "support/text_decoding.h"

namespace builder {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 4> kSourceExtensions{".cc", ".cpp", ".cxx", ".cu"};
constexpr std::array<std::string_view, 6> kHeaderExtensions{".h", ".hh", ".hpp", ".cuh", ".inc", ".inl"};
constexpr std::array<std::string_view, 3> kReservedStems{"problem", "starter", "solution"};

std::string get_extension(const fs::path& path) { return boost::to_lower_copy(path.extension().string()); }

VariantFile read_variant_file(const fs::path& path) {
  const std::string text = support::decode_text(support::read_file(path));
  const std::string first_line = text.substr(0, text.find('\n'));
  const std::string comment =
      first_line.starts_with("//") ? boost::trim_copy_if(first_line, boost::is_any_of("/ \t.")) : "";
  // The conversion replaces invalid UTF-8, which JSON cannot represent.
  return {
      .path = path,
      .name = normalize_name(path.stem().string(), '-'),
      .description = boost::nowide::narrow(boost::nowide::widen(comment.empty() ? path.filename().string() : comment)),
      .processor = get_extension(path) == ".cu" ? bench::Processor::kGpu : bench::Processor::kCpu,
      .is_simd = text.contains("PRIMLAB_SIMD_VARIANTS")};
}

}  // namespace

std::string normalize_name(std::string_view text, char separator) {
  constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_";
  std::string name;
  bool needs_separator = false;
  for (const char character : boost::to_lower_copy(std::string(text))) {
    const bool is_kept = kNameCharacters.contains(character);
    if (is_kept && needs_separator) name += separator;
    if (is_kept) name += character;
    needs_separator = !is_kept && !name.empty();
  }
  return name.empty() ? "unnamed" : name;
}

std::vector<fs::path> list_code_files(const fs::path& directory) {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string extension = get_extension(entry);
    if ((std::ranges::contains(kSourceExtensions, extension) || std::ranges::contains(kHeaderExtensions, extension)) &&
        !entry.path().filename().string().starts_with('.') && entry.is_regular_file()) {
      paths.push_back(entry);
    }
  }
  return paths;
}

std::vector<VariantFile> list_variant_files(const fs::path& directory) {
  std::vector<VariantFile> files;
  for (const fs::path& path : list_code_files(directory)) {
    if (std::ranges::contains(kSourceExtensions, get_extension(path)) &&
        !std::ranges::contains(kReservedStems, boost::to_lower_copy(path.stem().string()))) {
      files.push_back(read_variant_file(path));
    }
  }
  std::ranges::sort(files, {}, [](const VariantFile& file) { return std::tie(file.processor, file.name, file.path); });

  std::vector<VariantFile> variants;
  const auto is_name_used = [&](const std::string& name) {
    return std::ranges::contains(variants, name, &VariantFile::name);
  };
  for (VariantFile& file : files) {
    while (is_name_used(file.name) || (file.is_simd && is_name_used(file.name + "-parallel"))) {
      file.name += '-' + get_extension(file.path).substr(1);
    }
    variants.push_back(file);
    if (!file.is_simd) continue;
    variants.push_back(file);
    variants.back().name += "-parallel";
    variants.back().description = file.name + " on all CPU cores";
  }
  return variants;
}

}  // namespace builder
