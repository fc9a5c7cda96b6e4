#include "emulator/runtime/registry.h"

#include <cpptrace/utils.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "emulator/core/address_space.h"
#include "emulator/ptx/fat_binary.h"
#include "emulator/ptx/kernel_resources.h"
#include "emulator/runtime/api_call.h"
#include "emulator/runtime/device_properties.h"
#include "emulator/runtime/instance.h"

namespace emulator::runtime {
namespace {

struct ManagedVariable {
  void** host_pointer;  // The host code accesses the variable through this pointer.
  std::string name;
};

struct Binary {
  const void* wrapper = nullptr;
  std::vector<ManagedVariable> managed_variables;
  std::deque<Module> modules;  // Several with relocatable device code.
  std::string cubin;
};

struct RegisteredFunction {
  Binary* binary = nullptr;
  DeviceFunction function;  // Its `kernel` is null until its first use.
  cudaFuncAttributes default_attributes{};
};

struct RegisteredVariable {
  Binary* binary = nullptr;
  std::string name;
  std::size_t bytes = 0;
};

struct Registry {
  std::deque<Binary> binaries;
  std::deque<RegisteredFunction> functions;
  std::unordered_map<const void*, RegisteredFunction*> functions_by_stub;
  std::map<std::uint64_t, RegisteredVariable> variables;  // By host address.
};

[[noreturn]] void reject_missing_ptx(std::string_view name) {
  reject_unsupported(fmt::format("{} without its PTX (compile it with -arch=sm_90)", name));
}

Region& resolve_variable(Binary& binary, const std::string& name) {
  for (Module& module : binary.modules) {
    if (Region* const region = module.find_variable(name)) return *region;
  }
  reject_missing_ptx(cpptrace::demangle(name));
}

ptx::FatBinary read_binary(const Binary& binary) {
  try {
    return ptx::read_fat_binary(binary.wrapper);
  } catch (const std::runtime_error& error) {
    reject_unsupported(fmt::format("this fat binary ({})", error.what()));
  }
}

Binary& load_binary(Binary& binary) {
  if (!binary.modules.empty()) return binary;
  ptx::FatBinary contents = read_binary(binary);
  if (!contents.ptx.empty()) contents.prelinked_ptx = {std::move(contents.ptx)};
  std::deque<Module> modules;
  std::vector<Module*> linked_modules;
  linked_modules.reserve(contents.prelinked_ptx.size());
  for (std::string& text : contents.prelinked_ptx) linked_modules.push_back(&modules.emplace_back(std::move(text)));
  if (modules.size() > 1) {
    for (Module& module : modules) module.set_linked_modules(linked_modules);
  }
  binary.modules.swap(modules);
  binary.cubin = std::move(contents.cubin);
  for (const auto& [host_pointer, name] : binary.managed_variables) {
    const Region& region = resolve_variable(binary, name);
    *host_pointer = region.data;
    get_instance<Registry>().variables[region.address] = {&binary, name, 0};
  }
  return binary;
}

// Returns the largest block whose registers fit in a multiprocessor. Each of its four partitions holds whole warps, and
// a thread's registers are allocated in multiples of 8.
int compute_max_block_threads(int register_count) {
  const cudaDeviceProp& device = get_device_properties();
  const int warp_registers = (std::max(register_count, 1) + 7) / 8 * 8 * device.warpSize;
  return std::min(device.regsPerBlock / 4 / warp_registers * 4 * device.warpSize, device.maxThreadsPerBlock);
}

cudaFuncAttributes make_attributes(const Kernel& kernel, const Module& module, const std::string& cubin) {
  const ptx::Function& declaration = *kernel.declaration;
  const ptx::KernelResources resources =
      ptx::read_kernel_resources(cubin, declaration.name).value_or(ptx::KernelResources{.register_count = 32});
  const ptx::Extents cluster = declaration.required_cluster.value_or(ptx::Extents{});
  cudaFuncAttributes attributes{
      .sharedSizeBytes = kernel.static_shared_bytes,
      .localSizeBytes = resources.local_bytes,
      .maxThreadsPerBlock = compute_max_block_threads(static_cast<int>(resources.register_count)),
      .numRegs = static_cast<int>(resources.register_count),
      .ptxVersion = static_cast<int>(module.syntax().target),
      .binaryVersion = 90,
      .maxDynamicSharedSizeBytes =
          static_cast<int>(get_device_properties().sharedMemPerBlock) - static_cast<int>(kernel.static_shared_bytes),
      .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
      .clusterDimMustBeSet = declaration.required_cluster ? 1 : 0,
      .requiredClusterWidth = static_cast<int>(cluster[0]),
      .requiredClusterHeight = static_cast<int>(cluster[1]),
      .requiredClusterDepth = static_cast<int>(cluster[2])};
  if (const auto bounds = declaration.max_threads ? declaration.max_threads : declaration.required_threads) {
    const auto [x, y, z] = *bounds;
    attributes.maxThreadsPerBlock = std::min(attributes.maxThreadsPerBlock, static_cast<int>(x * y * z));
  }
  for (const ptx::Variable& variable : module.syntax().variables) {
    if (variable.space == ptx::StateSpace::kConstant) attributes.constSizeBytes += variable.bytes;
  }
  return attributes;
}

void load_function(RegisteredFunction& registered) {
  DeviceFunction& function = registered.function;
  for (Module& module : load_binary(*registered.binary).modules) {
    Kernel* const kernel = module.find_kernel(function.mangled_name);
    if (kernel == nullptr) continue;
    function.attributes = registered.default_attributes = make_attributes(*kernel, module, registered.binary->cubin);
    function.description = "kernel " + kernel->name;
    function.kernel = kernel;
    return;
  }
  reject_missing_ptx(cpptrace::demangle(function.mangled_name));
}

Binary& get_binary(void** handle) { return *reinterpret_cast<Binary*>(handle); }

}  // namespace

DeviceFunction& get_device_function(const void* host_function) {
  const auto& functions = get_instance<Registry>().functions_by_stub;
  const auto entry = functions.find(host_function);
  if (entry == functions.end()) {
    fail_call(host_function == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle,
              "the function is not a kernel", "Pass a __global__ function.");
  }
  if (entry->second->function.kernel == nullptr) load_function(*entry->second);
  return entry->second->function;
}

Region& get_device_variable(const void* symbol) {
  const auto& variables = get_instance<Registry>().variables;
  const auto entry = variables.find(get_address(symbol));
  if (entry == variables.end()) {
    fail_call(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable",
              "Pass the variable itself, with no & and no quotes.");
  }
  return resolve_variable(load_binary(*entry->second.binary), entry->second.name);
}

std::optional<std::string> find_shadowed_variable(const void* address) {
  const auto& variables = get_instance<Registry>().variables;
  const auto next = variables.upper_bound(get_address(address));
  if (next == variables.begin()) return std::nullopt;
  const auto& [shadow_address, variable] = *std::prev(next);
  if (get_address(address) - shadow_address >= variable.bytes) return std::nullopt;
  return cpptrace::demangle(variable.name);
}

void reset_modules() {
  auto& registry = get_instance<Registry>();
  for (RegisteredFunction& registered : registry.functions)
    registered.function.attributes = registered.default_attributes;
  for (Binary& binary : registry.binaries) {
    for (Module& module : binary.modules) module.reset_variables();
  }
}

// The signatures are those of the toolkit's crt/host_runtime.h.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const std::scoped_lock lock(get_api_mutex());
  Binary& binary = get_instance<Registry>().binaries.emplace_back();
  binary.wrapper = wrapper;
  return reinterpret_cast<void**>(&binary);
}

// A binary stays registered, because static destructors may still use it.
void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}

// Each function ignores the arguments that follow its parameters.
void __cudaRegisterFunction(void** handle, const char* host_function, char* /*device_function*/, const char* name) {
  const std::scoped_lock lock(get_api_mutex());
  auto& registry = get_instance<Registry>();
  registry.functions.push_back({.binary = &get_binary(handle), .function = {.mangled_name = name}});
  registry.functions_by_stub[host_function] = &registry.functions.back();
}

void __cudaRegisterVar(void** handle, char* shadow, char* /*device_address*/, const char* name, int /*is_extern*/,
                       std::size_t bytes) {
  const std::scoped_lock lock(get_api_mutex());
  get_instance<Registry>().variables[get_address(shadow)] = {&get_binary(handle), name, bytes};
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/, const char* name) {
  const std::scoped_lock lock(get_api_mutex());
  get_binary(handle).managed_variables.push_back({host_pointer, name});
}

// Called before the host's first access to a managed variable. Returns whether it succeeded.
char __cudaInitModule(void** handle) {
  return handle != nullptr && run_api_call([&] { load_binary(get_binary(handle)); }) == cudaSuccess ? 1 : 0;
}

// These register what only the driver API can look up.
void __cudaRegisterHostVar() {}
void __cudaRegisterUnifiedTable() {}
}

}  // namespace emulator::runtime
