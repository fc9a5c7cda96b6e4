#pragma once

#include <cstdint>

namespace emulator {

// kUpdate is an atomic read-modify-write operation.
enum class AccessKind : std::uint8_t { kLoad, kStore, kUpdate };

}  // namespace emulator
