// The regions of global memory. Device addresses lie in a range that the host cannot access, with an unused gap around
// each region, and are not reused soon after they are freed.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "emulator/core/region.h"

namespace emulator {

// Allocates a region of `bytes` bytes, aligned to 512. Returns null if the memory is exhausted. Managed and pinned
// memory counts as initialized, because the host's writes are not observed; other kinds start uninitialized.
// Each byte has the value `fill`.
Region* allocate_region(std::size_t bytes, MemoryKind kind, std::string name, std::byte fill = {});

// Returns a pinned region whose storage is `memory`, which the program owns and no other region overlaps.
Region* register_host_region(std::span<std::byte> memory, std::string name);

// Releases the storage of `region` and sets its `is_freed`. The Region object remains valid at least until the next
// launch starts, so that a later access can be attributed to it.
void free_region(Region& region);

// Returns the live or freed region that contains `address` or has it in its surrounding gap, or null. It may be called
// from several threads while no region is being allocated or freed.
Region* find_region(std::uint64_t address);

// Returns whether a live region from register_host_region overlaps `memory`.
bool overlaps_host_region(std::span<const std::byte> memory);

// Returns whether `address` is in the range from which allocate_region takes addresses.
bool is_reserved_address(std::uint64_t address);

// Lets the host access the addresses of `region` and of its gap until it is freed. Unless the region is managed or
// pinned, these accesses do not reach its storage.
void permit_host_access(const Region& region);

// The limit on the total size of the live regions. It defaults to 80% of the memory of the machine or its container.
std::size_t get_memory_capacity();
void set_memory_capacity(std::size_t bytes);

// Returns the total size of the live regions that allocate_region has returned.
std::size_t get_allocated_bytes();

// Convert between a pointer and an address of emulated code.
inline std::uint64_t get_address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline std::byte* get_pointer(std::uint64_t address) { return std::bit_cast<std::byte*>(address); }

}  // namespace emulator
