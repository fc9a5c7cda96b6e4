#include "emulator/core/address_space.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "emulator/core/sites.h"

namespace emulator {
namespace {

TEST(AddressSpace, AttributesNearbyAndFreedAddressesAndFillsReusedStorage) {
  std::mt19937 random(1);
  std::vector<Region*> regions;
  for (int i = 0; i < 200; ++i) {
    const std::size_t bytes = 1 + random() % (std::size_t{1} << random() % 23);
    const MemoryKind kind = random() % 4 == 0 ? MemoryKind::kManaged : MemoryKind::kDevice;
    const auto fill = static_cast<std::byte>(random() % 2);
    Region* const region = regions.emplace_back(allocate_region(bytes, kind, "buffer", fill));
    ASSERT_EQ(region->address % 512, 0);
    ASSERT_EQ(get_address(region->data) == region->address, kind == MemoryKind::kManaged);
    ASSERT_EQ(std::count(region->data, region->data + bytes, fill), bytes);
    std::fill_n(region->data, bytes, std::byte{7});
    free_region(*region);
  }
  for (const Region* region : regions) {
    EXPECT_EQ(find_region(region->address - region->size), region);
    EXPECT_EQ(find_region(region->address + 2 * region->size), region);
  }
  EXPECT_EQ(get_allocated_bytes(), 0);
}

TEST(AddressSpace, RefusesMoreThanItsCapacity) {
  EXPECT_EQ(allocate_region(get_memory_capacity() + 1, MemoryKind::kDevice, "buffer"), nullptr);
  EXPECT_EQ(allocate_region(SIZE_MAX, MemoryKind::kPinned, "buffer"), nullptr);
}

TEST(AddressSpace, FindsHostMemoryOnlyWhileItIsRegistered) {
  std::vector<std::byte> memory(100);
  Region* const region = register_host_region(std::span(memory).subspan(10, 20), "buffer");
  EXPECT_EQ(find_region(get_address(&memory[9])), nullptr);
  EXPECT_EQ(find_region(get_address(&memory[29])), region);
  EXPECT_EQ(find_region(get_address(&memory[30])), nullptr);
  EXPECT_FALSE(overlaps_host_region(std::span(memory).first(10)));
  EXPECT_TRUE(overlaps_host_region(std::span(memory).first(11)));
  free_region(*region);
  EXPECT_EQ(find_region(get_address(&memory[29])), nullptr);
}

TEST(Sites, ResolveToTheInnermostFrameOutsideTheLibraries) {
  const Site kernel =
      make_device_site({"/home/user/project/include/../include/scan.cuh", 4}, make_device_site({"a.cu", 9}));
  const Site library = make_device_site({"/opt/include/cccl/cub/block/block_scan.cuh", 7});
  EXPECT_EQ(resolve_source_line(nest_sites(library, kernel)), (SourceLine{"/home/user/project/include/scan.cuh", 4}));
  EXPECT_EQ(resolve_source_line(library).line, 0);
  EXPECT_EQ(nest_sites(library, kernel), nest_sites(library, kernel));
  EXPECT_FALSE(is_library_file("lib/core/scratch.cuh"));
  EXPECT_TRUE(is_library_file("/usr/include/stdio.h"));
}

}  // namespace
}  // namespace emulator
