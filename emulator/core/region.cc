#include "emulator/core/region.h"

#include <fmt/format.h>

namespace emulator {

std::string Region::describe() const {
  if (allocation_site == 0) return name;
  const unsigned line = resolve_source_line(allocation_site).line;
  return line == 0 ? "the " + name : fmt::format("the {} from line {}", name, line);
}

std::string Region::describe_element(std::int64_t offset, std::size_t bytes) const {
  if (offset == 0 && bytes == size && kind != MemoryKind::kDevice && kind != MemoryKind::kManaged) return describe();
  const auto element_bytes = static_cast<std::int64_t>(bytes);
  if (offset % element_bytes != 0) return fmt::format("byte {} of {}", offset, describe());
  if (allocation_site != 0) return fmt::format("element {} of {}", offset / element_bytes, describe());
  return fmt::format("{}[{}]", name, offset / element_bytes);
}

}  // namespace emulator
