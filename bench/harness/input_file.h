// Inputs from the files that Problem::files lists.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "bench/harness/element_type.h"
#include "bench/harness/inputs.h"

namespace bench {

struct CaseSpec;

namespace detail {

std::span<const std::byte> load_file_bytes(const CaseSpec& spec, std::string_view file_name, const ElementType& type,
                                           std::size_t element_bytes);

[[noreturn]] void throw_file_distribution_error(std::string_view file_name);

// make_case() recognizes this type, and reads the file in the shape of the array instead of calling it.
template <class T>
struct FileDistribution {
  std::string file_name;
  T operator()(const Random& /*random*/, std::size_t /*index*/) const { throw_file_distribution_error(file_name); }
};

}  // namespace detail

// Returns a distribution of the elements of the file `file_name`, which are cropped or repeated along each axis to fill
// the array.
template <class T>
Distribution<T> from_file(std::string file_name) {
  return detail::FileDistribution<T>{std::move(file_name)};
}

// Returns the elements of the file `file_name`, which stay valid until the program exits. Throws UsageError if the
// problem of `spec` does not list the file, or if it is invalid.
template <class T>
std::span<const T> read_input_file(const CaseSpec& spec, std::string_view file_name) {
  const auto bytes = detail::load_file_bytes(spec, file_name, detail::make_element_type<T>(), sizeof(T));
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace bench
