#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "emulator/core/byte_set.h"
#include "emulator/core/sites.h"

namespace emulator {

enum class MemoryKind : std::uint8_t { kDevice, kManaged, kPinned, kVariable, kConstant, kShared, kLocal };

class ShadowMemory;

// An allocation or a variable.
struct Region {
  std::uint64_t address = 0;  // The address that emulated code uses.
  std::size_t size = 0;
  std::byte* data = nullptr;  // The storage. It equals `address` only for managed and pinned memory.
  MemoryKind kind = MemoryKind::kDevice;
  std::string name;
  ByteSet initialized_bytes;

  Site allocation_site = 0;
  Site free_site = 0;
  bool is_freed = false;

  std::shared_ptr<ShadowMemory> shadow_memory;  // The race detector's state, which it creates on first use.

  [[nodiscard]] bool contains(std::uint64_t first_address, std::size_t bytes) const {
    return bytes <= size && first_address - address <= size - bytes;
  }

  // Returns `name`, or a phrase such as "the allocation from line 12" if the region has an `allocation_site`.
  [[nodiscard]] std::string describe() const;

  // Returns a name such as "tile[3]" for the element of `bytes` bytes at `offset`, which may be out of bounds.
  [[nodiscard]] std::string describe_element(std::int64_t offset, std::size_t bytes) const;
};

}  // namespace emulator
