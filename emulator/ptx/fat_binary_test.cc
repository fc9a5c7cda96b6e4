#include "emulator/ptx/fat_binary.h"

#include <fatbinary_section.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "emulator/ptx/kernel_resources.h"
#include "emulator/ptx/parser.h"
#include "emulator/ptx/test_data.h"

namespace emulator::ptx {
namespace {

FatBinary read_container(const std::string& container, void* prelinked_containers = nullptr) {
  const __fatBinC_Wrapper_t wrapper = {
      FATBINC_MAGIC, prelinked_containers == nullptr ? FATBINC_VERSION : FATBINC_LINK_VERSION,
      reinterpret_cast<const unsigned long long*>(container.data()), prelinked_containers};
  return read_fat_binary(&wrapper);
}

TEST(FatBinary, SelectsTheEmulatedArchitectureInEachCompressionMode) {
  const std::string cubin = read_test_data("sample.cubin");
  for (const std::string mode : {"none", "speed", "size"}) {
    const std::string container = read_test_data(mode + ".fatbin");
    EXPECT_EQ(container.contains(cubin), mode == "none");
    const FatBinary binary = read_container(container);
    EXPECT_EQ(parse_module(binary.ptx).target, 86) << mode;
    EXPECT_TRUE(binary.cubin.starts_with(cubin)) << mode;
  }
}

TEST(FatBinary, ReadsTheInputsOfADeviceLink) {
  std::string container = read_test_data("size.fatbin");
  void* inputs[] = {container.data(), container.data(), nullptr};
  const FatBinary binary = read_container(container, static_cast<void*>(inputs));
  EXPECT_THAT(binary.prelinked_ptx, testing::ElementsAre(binary.ptx, binary.ptx));
}

TEST(FatBinary, RejectsCorruptData) {
  std::string container = read_test_data("size.fatbin");
  const std::string zstd_magic = "\x28\xB5\x2F\xFD";
  while (container.contains(zstd_magic)) container[container.find(zstd_magic)] = 0;
  EXPECT_THROW(read_container(container), std::runtime_error);
  EXPECT_THROW(read_container(std::string(64, 'x')), std::runtime_error);
}

TEST(KernelResources, MatchTheReportOfPtxas) {
  const std::string cubin = read_test_data("sample.cubin");
  const std::string log = read_test_data("ptxas.log");
  for (const std::string name : {"kernel", "empty"}) {
    const KernelResources resources = read_kernel_resources(cubin, name).value_or(KernelResources());
    EXPECT_THAT(log, testing::ContainsRegex("properties for " + name + "\n +" + std::to_string(resources.local_bytes) +
                                            " bytes stack frame[^\n]*\n[^\n]*Used " +
                                            std::to_string(resources.register_count) + " registers"));
  }
  EXPECT_FALSE(read_kernel_resources(cubin, "kern"));
  EXPECT_FALSE(read_kernel_resources("", "kernel"));
  EXPECT_THROW(read_kernel_resources(cubin.substr(0, cubin.size() / 2), "kernel"), std::runtime_error);
}

}  // namespace
}  // namespace emulator::ptx
