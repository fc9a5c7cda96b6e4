#include "emulator/runtime/device_properties.h"

#include <array>
#include <limits>

#include "emulator/core/address_space.h"
#include "emulator/interpreter/launch.h"
#include "emulator/runtime/api_call.h"
#include "emulator/runtime/instance.h"

namespace emulator::runtime {
namespace {

constexpr int kMaxInt = std::numeric_limits<int>::max();

struct DeviceDescription {
  cudaDeviceProp properties{.name = "Emulated H100 (primlab)"};
  std::array<int, cudaDevAttrMax> attributes{};

  DeviceDescription() {
    define_limits();
    define_features();
    define_texture_limits();
  }

  template <class T>
  void define(T& property, cudaDeviceAttr attribute, int value) {
    property = static_cast<T>(value);
    attributes[attribute] = value;
  }

  void define_limits() {
    define(properties.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock, 1024);
    define(properties.maxThreadsDim[0], cudaDevAttrMaxBlockDimX, 1024);
    define(properties.maxThreadsDim[1], cudaDevAttrMaxBlockDimY, 1024);
    define(properties.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ, 64);
    define(properties.maxGridSize[0], cudaDevAttrMaxGridDimX, kMaxInt);
    define(properties.maxGridSize[1], cudaDevAttrMaxGridDimY, 65535);
    define(properties.maxGridSize[2], cudaDevAttrMaxGridDimZ, 65535);
    define(properties.warpSize, cudaDevAttrWarpSize, 32);
    define(properties.major, cudaDevAttrComputeCapabilityMajor, 9);
    define(properties.multiProcessorCount, cudaDevAttrMultiProcessorCount, kMultiprocessorCount);
    define(properties.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor, 2048);
    define(properties.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor, 32);
    define(properties.regsPerBlock, cudaDevAttrMaxRegistersPerBlock, 65536);
    define(properties.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor, 65536);
    define(properties.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock, 49152);
    define(properties.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin, 232448);
    define(properties.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 233472);
    define(properties.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock, 1024);
    define(properties.totalConstMem, cudaDevAttrTotalConstantMemory, 65536);
    define(properties.memPitch, cudaDevAttrMaxPitch, kMaxInt);
    define(properties.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth, 5120);
    define(properties.l2CacheSize, cudaDevAttrL2CacheSize, 52428800);
    define(properties.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize, 32768000);
    define(properties.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize, 134217728);
    define(properties.asyncEngineCount, cudaDevAttrAsyncEngineCount, 3);
    attributes[cudaDevAttrClockRate] = 1980000;
    attributes[cudaDevAttrMemoryClockRate] = 2619000;
    attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2;
    attributes[cudaDevAttrMemSyncDomainCount] = 4;
    define(properties.deviceNumaId, cudaDevAttrNumaId, -1);
  }

  // Features that the emulator lacks, such as interprocess handles and access to pageable memory, remain 0.
  void define_features() {
    attributes[cudaDevAttrGpuOverlap] = 1;
    define(properties.canMapHostMemory, cudaDevAttrCanMapHostMemory, 1);
    define(properties.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem, 1);
    define(properties.clusterLaunch, cudaDevAttrClusterLaunch, 1);
    define(properties.computePreemptionSupported, cudaDevAttrComputePreemptionSupported, 1);
    define(properties.concurrentKernels, cudaDevAttrConcurrentKernels, 1);
    define(properties.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess, 1);
    define(properties.cooperativeLaunch, cudaDevAttrCooperativeLaunch, 1);
    define(properties.ECCEnabled, cudaDevAttrEccEnabled, 1);
    define(properties.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported, 1);
    define(properties.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported, 1);
    define(properties.hostRegisterSupported, cudaDevAttrHostRegisterSupported, 1);
    define(properties.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported, 1);
    define(properties.managedMemory, cudaDevAttrManagedMemory, 1);
    define(properties.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported, 1);
    define(properties.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported, 1);
    define(properties.unifiedAddressing, cudaDevAttrUnifiedAddressing, 1);
  }

  void define_texture_limits() {
    define(properties.textureAlignment, cudaDevAttrTextureAlignment, 512);
    define(properties.texturePitchAlignment, cudaDevAttrTexturePitchAlignment, 32);
    define(properties.surfaceAlignment, cudaDevAttrSurfaceAlignment, 512);
    define(properties.maxTexture1D, cudaDevAttrMaxTexture1DWidth, 131072);
    define(properties.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth, 32768);
    attributes[cudaDevAttrMaxTexture1DLinearWidth] = 268435456;
    define(properties.maxTexture1DLayered[0], cudaDevAttrMaxTexture1DLayeredWidth, 32768);
    define(properties.maxTexture1DLayered[1], cudaDevAttrMaxTexture1DLayeredLayers, 2048);
    define(properties.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth, 131072);
    define(properties.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight, 65536);
    define(properties.maxTexture2DMipmap[0], cudaDevAttrMaxTexture2DMipmappedWidth, 32768);
    define(properties.maxTexture2DMipmap[1], cudaDevAttrMaxTexture2DMipmappedHeight, 32768);
    define(properties.maxTexture2DLinear[0], cudaDevAttrMaxTexture2DLinearWidth, 131072);
    define(properties.maxTexture2DLinear[1], cudaDevAttrMaxTexture2DLinearHeight, 65000);
    define(properties.maxTexture2DLinear[2], cudaDevAttrMaxTexture2DLinearPitch, 2097120);
    define(properties.maxTexture2DGather[0], cudaDevAttrMaxTexture2DGatherWidth, 32768);
    define(properties.maxTexture2DGather[1], cudaDevAttrMaxTexture2DGatherHeight, 32768);
    define(properties.maxTexture2DLayered[0], cudaDevAttrMaxTexture2DLayeredWidth, 32768);
    define(properties.maxTexture2DLayered[1], cudaDevAttrMaxTexture2DLayeredHeight, 32768);
    define(properties.maxTexture2DLayered[2], cudaDevAttrMaxTexture2DLayeredLayers, 2048);
    define(properties.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth, 16384);
    define(properties.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight, 16384);
    define(properties.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth, 16384);
    define(properties.maxTexture3DAlt[0], cudaDevAttrMaxTexture3DWidthAlt, 8192);
    define(properties.maxTexture3DAlt[1], cudaDevAttrMaxTexture3DHeightAlt, 8192);
    define(properties.maxTexture3DAlt[2], cudaDevAttrMaxTexture3DDepthAlt, 32768);
    define(properties.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth, 32768);
    define(properties.maxTextureCubemapLayered[0], cudaDevAttrMaxTextureCubemapLayeredWidth, 32768);
    define(properties.maxTextureCubemapLayered[1], cudaDevAttrMaxTextureCubemapLayeredLayers, 2046);
    define(properties.maxSurface1D, cudaDevAttrMaxSurface1DWidth, 32768);
    define(properties.maxSurface1DLayered[0], cudaDevAttrMaxSurface1DLayeredWidth, 32768);
    define(properties.maxSurface1DLayered[1], cudaDevAttrMaxSurface1DLayeredLayers, 2048);
    define(properties.maxSurface2D[0], cudaDevAttrMaxSurface2DWidth, 131072);
    define(properties.maxSurface2D[1], cudaDevAttrMaxSurface2DHeight, 65536);
    define(properties.maxSurface2DLayered[0], cudaDevAttrMaxSurface2DLayeredWidth, 32768);
    define(properties.maxSurface2DLayered[1], cudaDevAttrMaxSurface2DLayeredHeight, 32768);
    define(properties.maxSurface2DLayered[2], cudaDevAttrMaxSurface2DLayeredLayers, 2048);
    define(properties.maxSurface3D[0], cudaDevAttrMaxSurface3DWidth, 16384);
    define(properties.maxSurface3D[1], cudaDevAttrMaxSurface3DHeight, 16384);
    define(properties.maxSurface3D[2], cudaDevAttrMaxSurface3DDepth, 16384);
    define(properties.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth, 32768);
    define(properties.maxSurfaceCubemapLayered[0], cudaDevAttrMaxSurfaceCubemapLayeredWidth, 32768);
    define(properties.maxSurfaceCubemapLayered[1], cudaDevAttrMaxSurfaceCubemapLayeredLayers, 2046);
  }
};

}  // namespace

const cudaDeviceProp& get_device_properties() {
  cudaDeviceProp& properties = get_instance<DeviceDescription>().properties;
  properties.totalGlobalMem = get_memory_capacity();
  return properties;
}

int get_device_attribute(cudaDeviceAttr attribute) {
  if (attribute < cudaDevAttrMaxThreadsPerBlock || attribute >= cudaDevAttrMax) reject_argument("attr", attribute);
  return get_instance<DeviceDescription>().attributes[attribute];
}

}  // namespace emulator::runtime
