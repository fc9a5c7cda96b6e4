#include "bench/harness/input_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>

#include "bench/harness/file_contents.h"
#include "bench/harness/problem.h"
#include "support/errors.h"
#include "support/read_file.h"

namespace bench {
namespace {

// Each file is decoded once for each element type, because every case of its problem refers to it.
const FileContents& load_input_file(const CaseSpec& spec, std::string_view file_name, const ElementType& type,
                                    std::size_t element_bytes) {
  constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;
  if (spec.problem == nullptr || !std::ranges::contains(spec.problem->files, file_name)) {
    throw support::UsageError(fmt::format("the input file {0:?} is not declared; add .files = {{{0:?}}}", file_name));
  }
  static std::map<std::pair<std::filesystem::path, std::string>, FileContents> cache;
  const std::pair key(std::filesystem::path(spec.problem->directory) / file_name, type.name);
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  if (std::filesystem::file_size(key.first) > kMaxFileBytes) {
    throw support::UsageError(fmt::format("{:?} is larger than 256 MiB, the limit for an input file", file_name));
  }
  return cache[key] = decode_input_file(file_name, support::read_file(key.first), type, element_bytes);
}

}  // namespace

std::span<const std::byte> detail::load_file_bytes(const CaseSpec& spec, std::string_view file_name,
                                                   const ElementType& type, std::size_t element_bytes) {
  return std::as_bytes(std::span(load_input_file(spec, file_name, type, element_bytes).elements));
}

void detail::throw_file_distribution_error(std::string_view file_name) {
  throw support::UsageError(
      fmt::format("from_file<T>({:?}) must be the distribution of an Input<T> or an InPlace<T> "
                  "with the same T; read_input_file<T> returns a file's elements",
                  file_name));
}

void connect_input_file(const CaseSpec& spec, std::string_view file_name, Array& array) {
  const FileContents& file = load_input_file(spec, file_name, array.type, array.element_bytes);
  Extents array_extents{array.count};
  array.file_extents = {file.elements.size() / array.element_bytes};
  if (array.axes.size() > 1 && !file.is_raw) {
    if (file.uneven_line != 0) {
      throw support::UsageError(fmt::format("line {} of {:?} differs in length from its first row, but {} has {} axes",
                                            file.uneven_line, file_name, array.name, array.axes.size()));
    }
    if (file.extents.size() > array.axes.size()) {
      throw support::UsageError(fmt::format("{:?} has the shape {}, but {} has only {} axes", file_name,
                                            fmt::join(file.extents, " x "), array.name, array.axes.size()));
    }
    array_extents.resize(array.axes.size());
    std::ranges::transform(array.axes, array_extents.begin(), &Axis::extent);
    array.file_extents = file.extents;
    array.file_extents.resize(array.axes.size(), 1);
  }
  array.generate = [&file, array_extents, file_extents = array.file_extents, element_bytes = array.element_bytes](
                       std::byte* elements, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::size_t file_index = 0;
      for (std::size_t axis = array_extents.size(), remainder = i, stride = 1; axis-- > 0;) {
        file_index += remainder % array_extents[axis] % file_extents[axis] * stride;
        remainder /= array_extents[axis];
        stride *= file_extents[axis];
      }
      std::memcpy(elements + i * element_bytes, &file.elements[file_index * element_bytes], element_bytes);
    }
  };
}

}  // namespace bench
