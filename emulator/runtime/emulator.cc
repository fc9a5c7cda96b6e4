// The functions of emulator/emulator.h that the harness uses to load and run a module.
#include "emulator/emulator.h"

#include <cpptrace/utils.hpp>
#include <dlfcn.h>

#include <new>
#include <unordered_map>

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/capture.h"
#include "emulator/runtime/host_protection.h"
#include "emulator/runtime/instance.h"
#include "emulator/runtime/stream_races.h"

namespace emulator {
namespace {

// The harness's allocations keep their storage until free_memory, even if the emulated code frees them.
using HarnessAllocations = std::unordered_map<const void*, std::shared_ptr<runtime::Allocation>>;

}  // namespace

void load_module(const std::filesystem::path& path) {
  if (dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr) return;
  const std::string error = dlerror();
  constexpr std::string_view kUndefined = "undefined symbol: ";
  if (!error.contains(kUndefined)) throw std::runtime_error(error);
  const std::string name = error.substr(error.rfind(kUndefined) + kUndefined.size());
  throw MissingSymbol(cpptrace::demangle(name.substr(0, name.find(','))));
}

void synchronize_device() {
  const std::scoped_lock lock(runtime::get_api_mutex());
  runtime::complete_all_operations();
}

void reset_state() {
  const std::scoped_lock lock(runtime::get_api_mutex());
  runtime::complete_all_operations();
  runtime::abort_all_captures();
  runtime::clear_errors();
  runtime::reset_single_step_budget();
}

bool was_launch_aborted() { return runtime::get_sticky_error() != cudaSuccess; }

std::byte* allocate_memory(std::size_t bytes, const std::string& name) {
  const std::scoped_lock lock(runtime::get_api_mutex());
  Region* const region = allocate_region(bytes, MemoryKind::kDevice, name, std::byte{0xff});
  if (region == nullptr) throw std::bad_alloc();
  const auto allocation = std::make_shared<runtime::Allocation>(*region, runtime::AllocationSource::kHarness);
  allocation->make_live();
  runtime::get_instance<HarnessAllocations>()[get_pointer(region->address)] = allocation;
  return get_pointer(region->address);
}

void free_memory(void* memory) {
  const std::scoped_lock lock(runtime::get_api_mutex());
  if (const auto entry = runtime::get_instance<HarnessAllocations>().extract(memory)) entry.mapped()->release(0);
}

std::span<std::byte> map_memory_for_writing(std::span<std::byte> memory) {
  if (memory.empty()) return {};
  const std::scoped_lock lock(runtime::get_api_mutex());
  Region& region = *find_region(get_address(memory.data()));
  const std::size_t offset = get_address(memory.data()) - region.address;
  region.initialized_bytes.insert({offset, offset + memory.size()});
  return {region.data + offset, memory.size()};
}

std::span<const std::byte> read_memory(std::span<const std::byte> memory) {
  if (memory.empty()) return {};
  const std::scoped_lock lock(runtime::get_api_mutex());
  const Region& region = *find_region(get_address(memory.data()));
  return {region.data + (get_address(memory.data()) - region.address), memory.size()};
}

}  // namespace emulator
