// The emulator's interface to the harness and the checker. The emulator is a shared library that implements CUDA's
// runtime API, so code that nvcc compiled runs on it unmodified. Its state is global: a process has one instance.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "emulator/core/counts.h"
#include "emulator/core/findings.h"
#include "emulator/core/settings.h"
#include "emulator/core/sites.h"

namespace emulator {

// Thrown when a module references a symbol that nothing defines. what() returns the symbol's demangled name.
class MissingSymbol : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Loads the shared object at `path`, whose objects nvcc compiled and which is linked without a CUDA runtime, and runs
// its static initializers. Throws MissingSymbol if it has an unresolved reference.
void load_module(const std::filesystem::path& path);

// Waits for all streams, as cudaDeviceSynchronize does.
void synchronize_device();

// Waits for all streams, and clears the CUDA error state and the result of was_launch_aborted.
void reset_state();

// Returns whether a fault or the instruction limit has aborted a launch since the last reset_state. The launch's
// outputs are then undefined.
bool was_launch_aborted();

// For a SIGSEGV handler, with the handler's `address` (si_addr) and `context` (ucontext_t). If `address` is in memory
// that the emulator protects from the host, reports any finding and returns true; the handler must then return, and the
// access is repeated and succeeds. Otherwise returns false.
bool handle_host_fault(void* address, void* context);

// Allocates `bytes` of uninitialized device memory, which findings refer to as `name`. Each byte has the value 0xff.
// Throws std::bad_alloc if the device is out of memory.
std::byte* allocate_memory(std::size_t bytes, const std::string& name);

// Frees `memory`, which allocate_memory returned, unless the emulated code has already freed it.
void free_memory(void* memory);

// Marks the device range `memory` as initialized, and returns a view through which the host writes it.
std::span<std::byte> map_memory_for_writing(std::span<std::byte> memory);

// Returns a host-readable view of the device range `memory`.
std::span<const std::byte> read_memory(std::span<const std::byte> memory);

struct LiveAllocation {
  std::size_t bytes = 0;
  Site site = 0;
};

// Returns the device and managed memory that the program has allocated and not freed.
std::vector<LiveAllocation> list_live_allocations();

// Returns whether the program has called cudaEventElapsedTime, whose result is not a GPU's time.
bool has_measured_event_time();

}  // namespace emulator
