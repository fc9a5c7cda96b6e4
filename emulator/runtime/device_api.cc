// Device management, limits and versions.
#include <array>
#include <cstdio>

#include "emulator/runtime/allocations.h"
#include "emulator/runtime/capture.h"
#include "emulator/runtime/device_properties.h"
#include "emulator/runtime/instance.h"
#include "emulator/runtime/registry.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

// What a program can set and read back. None of it changes the emulation.
struct DeviceConfiguration {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache_config = cudaFuncCachePreferNone;
  std::array<std::size_t, cudaLimitPersistingL2CacheSize + 1> limits{1024, 8650752, 8 << 20, 0, 2048, 64, 0};
};

std::size_t& get_limit(cudaLimit limit) {
  auto& limits = get_instance<DeviceConfiguration>().limits;
  if (static_cast<std::size_t>(limit) >= limits.size() || limit == cudaLimitDevRuntimeSyncDepth) {
    fail_call(cudaErrorUnsupportedLimit, "the device has no such limit",
              "Compute capability 9.0 has every cudaLimit except cudaLimitDevRuntimeSyncDepth.");
  }
  return limits[limit];
}

void set_device_flags(unsigned flags) {
  check_flags(flags, cudaDeviceMask);
  get_instance<DeviceConfiguration>().flags = flags | cudaDeviceMapHost;
}

[[noreturn]] void reject_peer(int device) {
  check_device(device);
  fail_call(cudaErrorPeerAccessUnsupported, "a device cannot be its own peer", "The emulator has one device.");
}

// The driver API is not emulated.
void find_driver_entry_point(void** function, cudaDriverEntryPointQueryResult* status) {
  dereference(function, "funcPtr") = nullptr;
  store_if_requested(status, cudaDriverEntryPointSymbolNotFound);
  if (status == nullptr) reject_unsupported("the driver API");
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return run_api_call([&] { dereference(count, "count") = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return run_api_call([&] { dereference(device, "device") = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return run_api_call([&] { check_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return run_api_call([&] {
    check_device(device);
    if (flags == cudaInitDeviceFlagsAreValid) set_device_flags(device_flags);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*properties*/) {
  return run_api_call([&] { dereference(device, "device") = 0; });
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
  return run_api_call([&] {
    for (int i = 0; devices != nullptr && i < count; ++i) check_device(devices[i]);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return run_api_call([&] {
    check_device(device);
    dereference(properties, "prop") = get_device_properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return run_api_call([&] {
    check_device(device);
    dereference(value, "value") = get_device_attribute(attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return run_api_call([&] {
    check_device(device);
    if (length <= 0) reject_argument("len", length);
    std::snprintf(&dereference(id, "pciBusId"), static_cast<std::size_t>(length), "0000:00:00.0");
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer_device) {
  return run_api_call([&] {
    check_device(device);
    check_device(peer_device);
    dereference(can_access, "canAccessPeer") = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer_device, unsigned /*flags*/) {
  return run_api_call([&] { reject_peer(peer_device); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer_device) {
  return run_api_call([&] { reject_peer(peer_device); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return run_api_call([&] { set_device_flags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return run_api_call([&] { dereference(flags, "flags") = get_instance<DeviceConfiguration>().flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return run_api_call([&] { get_limit(limit) = value; });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return run_api_call([&] { dereference(value, "pValue") = get_limit(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return run_api_call([&] { get_instance<DeviceConfiguration>().cache_config = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return run_api_call([&] { dereference(config, "pCacheConfig") = get_instance<DeviceConfiguration>().cache_config; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return run_api_call([&] { dereference(config, "pConfig") = cudaSharedMemBankSizeFourByte; });
}

// The bank size is fixed, and neither a cache nor a profiler is emulated.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) { return cudaSuccess; }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceReset() {
  return run_api_call([] {
    complete_all_operations();
    abort_all_captures();
    destroy_all_objects();
    free_program_allocations();
    reset_modules();
    get_instance<DeviceConfiguration>() = {};
    clear_errors();
  });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return run_api_call([&] { dereference(version, "driverVersion") = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return run_api_call([&] { dereference(version, "runtimeVersion") = CUDART_VERSION; });
}

cudaError_t cudaGetDriverEntryPoint(const char* /*symbol*/, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  return run_api_call([&] { find_driver_entry_point(function, status); });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* /*symbol*/, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/, cudaDriverEntryPointQueryResult* status) {
  return run_api_call([&] { find_driver_entry_point(function, status); });
}
}

}  // namespace emulator::runtime
