#include "emulator/core/address_space.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>

#include "emulator/core/alignment.h"
#include "emulator/core/zeroed_array.h"

namespace emulator {
namespace {

// A region occupies whole slots of the reserved range, so that a table maps an address to its region.
constexpr std::size_t kSlotBytes = std::size_t{1} << 21;
constexpr std::size_t kSlotCount = std::size_t{1} << 22;
constexpr std::size_t kReservedBytes = kSlotCount * kSlotBytes;

constexpr std::size_t kMaxFreedRegions = 16384;  // Accesses to regions that were freed earlier are not attributed.
constexpr std::size_t kMinMappedBytes = std::size_t{1} << 20;  // Smaller storage comes from the heap.
constexpr std::size_t kMaxCachedBytes = std::size_t{1} << 28;
constexpr std::size_t kStorageAlignment = 64;  // Storage is also padded by this many bytes, for vector loads.

// Linux limits the number of mappings. Beyond this many managed and pinned regions, gaps are accessible, so that
// adjacent mappings merge.
constexpr std::size_t kMaxGuardedRegions = 8192;

std::byte* map_pages(void* address, std::size_t bytes, int protection) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != nullptr ? MAP_FIXED : 0);
  void* const pages = mmap(address, bytes, protection, flags, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
}

std::byte* reserve_pages(std::size_t bytes, int protection) {
  if (std::byte* const pages = map_pages(nullptr, bytes, protection)) return pages;
  throw std::system_error(errno, std::generic_category(), "the emulator cannot reserve address space (see ulimit -v)");
}

std::size_t read_machine_memory_bytes() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

struct PlacedRegion : Region {
  std::size_t first_slot = 0;
  std::size_t slot_count = 0;    // Including the gaps. 0 for a region from register_host_region.
  std::size_t mapped_bytes = 0;  // The size of the mapping at `data`, if the storage is a mapping of its own.
  mutable bool is_host_accessible = false;
};

struct AddressSpace {
  std::uint64_t base = align_up(get_address(reserve_pages(kReservedBytes + kSlotBytes, PROT_NONE)), kSlotBytes);
  PlacedRegion** owners =
      reinterpret_cast<PlacedRegion**>(reserve_pages(kSlotCount * sizeof(void*), PROT_READ | PROT_WRITE));
  std::size_t next_slot = 0;
  std::size_t capacity = read_machine_memory_bytes() / 5 * 4;
  std::size_t allocated_bytes = 0;
  std::size_t host_region_count = 0;
  std::map<std::uint64_t, PlacedRegion*> registered_regions;  // By end address.
  std::deque<std::unique_ptr<PlacedRegion>> freed_regions;

  // Freed storage by size. Reusing it avoids page faults, which cost more than most kernels do.
  std::multimap<std::size_t, std::byte*> cached_mappings;
  std::size_t cached_bytes = 0;

  [[nodiscard]] std::byte* get_slot_pointer(std::size_t slot) const { return get_pointer(base + slot * kSlotBytes); }

  // Finds unused slots for `region`, with a gap on each side that grows with its size.
  bool assign_address(PlacedRegion& region) {
    const std::size_t gap_slots = region.size / kSlotBytes + 1;
    region.slot_count = 3 * gap_slots;
    for (std::size_t tried = 0, found = 0; found < region.slot_count; ++tried, ++next_slot) {
      if (tried == 2 * kSlotCount) return false;
      if (next_slot == kSlotCount) next_slot = found = 0;
      found = owners[next_slot] == nullptr ? found + 1 : 0;
    }
    region.first_slot = next_slot - region.slot_count;
    region.address = get_address(get_slot_pointer(region.first_slot + gap_slots));
    return true;
  }

  bool map_host_storage(PlacedRegion& region) {
    std::byte* const data = get_pointer(region.address);
    const bool is_guarded = host_region_count < kMaxGuardedRegions;
    if (mprotect(is_guarded ? data : get_slot_pointer(region.first_slot),
                 is_guarded ? region.size : region.slot_count * kSlotBytes, PROT_READ | PROT_WRITE) != 0) {
      return false;
    }
    request_huge_pages(data, region.size);
    region.data = data;
    region.is_host_accessible = true;
    region.initialized_bytes.fill();
    ++host_region_count;
    return true;
  }

  void evict_smallest_mapping() {
    const auto mapping = cached_mappings.extract(cached_mappings.begin());
    munmap(mapping.mapped(), mapping.key());
    cached_bytes -= mapping.key();
  }

  // Sets the `data` of `region`, to null on failure. Returns whether the storage is known to be zero.
  bool allocate_device_storage(PlacedRegion& region) {
    const std::size_t bytes = align_up(region.size + kStorageAlignment, kStorageAlignment);
    if (bytes < kMinMappedBytes) {
      region.data = static_cast<std::byte*>(std::aligned_alloc(kStorageAlignment, bytes));
      return false;
    }
    const auto cached = cached_mappings.lower_bound(bytes);
    if (cached != cached_mappings.end() && cached->first / 4 <= bytes) {
      std::tie(region.mapped_bytes, region.data) = *cached;
      cached_bytes -= cached->first;
      cached_mappings.erase(cached);
      return false;
    }
    // The cache must not raise the peak of resident memory.
    const std::size_t max_cached_bytes = cached_bytes - std::min(cached_bytes, bytes);
    while (cached_bytes > max_cached_bytes) evict_smallest_mapping();
    region.mapped_bytes = align_up(bytes, kSlotBytes);
    region.data = map_pages(nullptr, region.mapped_bytes, PROT_READ | PROT_WRITE);
    if (region.data != nullptr) request_huge_pages(region.data, region.mapped_bytes);
    return true;
  }

  void release_storage(const PlacedRegion& region) {
    if (get_address(region.data) == region.address) {
      --host_region_count;
    } else if (region.mapped_bytes == 0) {
      std::free(region.data);
    } else if (cached_bytes + region.mapped_bytes > kMaxCachedBytes) {
      munmap(region.data, region.mapped_bytes);
    } else {
      cached_mappings.emplace(region.mapped_bytes, region.data);
      cached_bytes += region.mapped_bytes;
    }
  }

  void revoke_host_access(const PlacedRegion& region) const {
    if (std::exchange(region.is_host_accessible, false)) {
      map_pages(get_slot_pointer(region.first_slot), region.slot_count * kSlotBytes, PROT_NONE);
    }
  }
};

// Never destroyed, because a program's static destructors call CUDA.
AddressSpace& get_address_space() {
  static auto* const space = new AddressSpace;
  return *space;
}

std::unique_ptr<PlacedRegion> make_region(std::size_t bytes, MemoryKind kind, std::string name) {
  auto region = std::make_unique<PlacedRegion>();
  region->size = bytes;
  region->kind = kind;
  region->name = std::move(name);
  region->initialized_bytes = ByteSet(bytes);
  return region;
}

}  // namespace

Region* allocate_region(std::size_t bytes, MemoryKind kind, std::string name, std::byte fill) {
  AddressSpace& space = get_address_space();
  if (bytes > space.capacity - std::min(space.capacity, space.allocated_bytes)) return nullptr;
  auto region = make_region(bytes, kind, std::move(name));
  if (!space.assign_address(*region)) return nullptr;
  const bool is_zero = kind == MemoryKind::kManaged || kind == MemoryKind::kPinned
                           ? space.map_host_storage(*region)
                           : space.allocate_device_storage(*region);
  if (region->data == nullptr) return nullptr;
  if (!is_zero || fill != std::byte{}) std::memset(region->data, static_cast<int>(fill), bytes);
  std::fill_n(space.owners + region->first_slot, region->slot_count, region.get());
  space.allocated_bytes += bytes;
  return region.release();
}

Region* register_host_region(std::span<std::byte> memory, std::string name) {
  PlacedRegion* const region = make_region(memory.size(), MemoryKind::kPinned, std::move(name)).release();
  region->address = get_address(memory.data());
  region->data = memory.data();
  region->initialized_bytes.fill();
  return get_address_space().registered_regions[region->address + region->size] = region;
}

void free_region(Region& region) {
  AddressSpace& space = get_address_space();
  auto& placed = static_cast<PlacedRegion&>(region);
  if (placed.slot_count == 0) {
    space.registered_regions.erase(region.address + region.size);
  } else {
    space.release_storage(placed);
    space.revoke_host_access(placed);
    space.allocated_bytes -= region.size;
  }
  region.is_freed = true;
  region.data = nullptr;
  region.shadow_memory.reset();
  region.initialized_bytes = ByteSet(region.size);

  space.freed_regions.emplace_back(&placed);
  if (space.freed_regions.size() > kMaxFreedRegions) {
    const PlacedRegion& oldest = *space.freed_regions.front();
    space.revoke_host_access(oldest);
    std::fill_n(space.owners + oldest.first_slot, oldest.slot_count, nullptr);
    space.freed_regions.pop_front();
  }
}

Region* find_region(std::uint64_t address) {
  const AddressSpace& space = get_address_space();
  if (address - space.base < kReservedBytes) return space.owners[(address - space.base) / kSlotBytes];
  const auto entry = space.registered_regions.upper_bound(address);
  return entry != space.registered_regions.end() && entry->second->address <= address ? entry->second : nullptr;
}

bool overlaps_host_region(std::span<const std::byte> memory) {
  const auto& regions = get_address_space().registered_regions;
  const auto entry = regions.upper_bound(get_address(memory.data()));
  return entry != regions.end() && entry->second->address < get_address(memory.data()) + memory.size();
}

bool is_reserved_address(std::uint64_t address) { return address - get_address_space().base < kReservedBytes; }

void permit_host_access(const Region& region) {
  const auto& placed = static_cast<const PlacedRegion&>(region);
  placed.is_host_accessible = true;
  mprotect(get_address_space().get_slot_pointer(placed.first_slot), placed.slot_count * kSlotBytes,
           PROT_READ | PROT_WRITE);
}

std::size_t get_memory_capacity() { return get_address_space().capacity; }
void set_memory_capacity(std::size_t bytes) { get_address_space().capacity = bytes; }
std::size_t get_allocated_bytes() { return get_address_space().allocated_bytes; }

}  // namespace emulator
