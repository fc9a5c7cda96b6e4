// Decodes input files: tables of numbers, Netpbm images and raw binary arrays.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "bench/harness/case.h"

namespace bench {

struct FileContents {
  std::string elements;         // The bytes of the elements, in row-major order.
  Extents extents;              // Trailing extents of 1 are omitted, except for the first.
  bool is_raw = false;          // The file has no shape, so it fills any array in row-major order.
  std::size_t uneven_line = 0;  // If not 0, the first line of a table that has another length than its first row.
};

// Decodes `bytes` as elements of `type`, in the format that the extension of `file_name` selects. Throws UsageError,
// with the file's name, if they are invalid.
FileContents decode_input_file(std::string_view file_name, std::string bytes, const ElementType& type,
                               std::size_t element_bytes);

// Sets `array.generate` and `array.file_extents` from the file `file_name` of the problem of `spec`.
void connect_input_file(const CaseSpec& spec, std::string_view file_name, Array& array);

}  // namespace bench
