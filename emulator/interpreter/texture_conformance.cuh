// Arrays, textures and surfaces.
#pragma once

#include <numeric>

#include "emulator/runtime/test_kernels.cuh"

namespace emulator::testing {

template <class T>
void fill_array(cudaArray_t array, std::vector<T> texels) {
  cudaExtent extent{};
  EXPECT_SUCCESS(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
  cudaMemcpy3DParms copy{};
  copy.extent = {extent.width, std::max<std::size_t>(extent.height, 1), std::max<std::size_t>(extent.depth, 1)};
  copy.srcPtr = {texels.data(), extent.width * sizeof(T), extent.width, copy.extent.height};
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT_SUCCESS(cudaMemcpy3D(&copy));
}

// Returns an array whose texels are 1, 2, 3 and so on.
template <class T = float>
cudaResourceDesc create_array_resource(cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource{};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  EXPECT_SUCCESS(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  std::vector<T> texels(100);
  std::iota(texels.begin(), texels.end(), T{1});
  fill_array(resource.res.array.array, texels);
  return resource;
}

inline cudaTextureDesc describe_sampling(cudaTextureAddressMode mode,
                                         cudaTextureFilterMode filter = cudaFilterModePoint,
                                         bool is_normalized = false) {
  cudaTextureDesc description{{mode, mode, mode}, filter};
  description.borderColor[0] = 100;
  description.normalizedCoords = is_normalized ? 1 : 0;
  return description;
}

enum class Fetch : std::uint8_t { kIndex, k1D, k2D, k3D, kLayered, kCubemap, kLevel, kGradient, kGather };

static __global__ void fetch_texels(cudaTextureObject_t texture, Fetch fetch, const float3* positions, float* results) {
  const auto [x, y, z] = positions[threadIdx.x];
  float& result = results[threadIdx.x];
  if (fetch == Fetch::kIndex) result = tex1Dfetch<float>(texture, static_cast<int>(x));
  if (fetch == Fetch::k1D) result = tex1D<float>(texture, x);
  if (fetch == Fetch::k2D) result = tex2D<float>(texture, x, y);
  if (fetch == Fetch::k3D) result = tex3D<float>(texture, x, y, z);
  if (fetch == Fetch::kLayered) result = tex2DLayered<float>(texture, x, y, static_cast<int>(z));
  if (fetch == Fetch::kCubemap) result = texCubemap<float>(texture, x, y, z);
  if (fetch == Fetch::kLevel) result = tex2DLod<float>(texture, x, y, z);
  if (fetch == Fetch::kGradient) result = tex2DGrad<float>(texture, 0.5F, 0.5F, {x, 0}, {0, y});
  if (fetch == Fetch::kGather) {
    const float4 texels = tex2Dgather<float4>(texture, x, y);
    result = texels.x * 1000 + texels.y * 100 + texels.z * 10 + texels.w;
  }
}

using Floats = std::vector<float>;

inline Floats sample_texture(const cudaResourceDesc& resource, const cudaTextureDesc& description, Fetch fetch,
                             const std::vector<float3>& positions) {
  cudaTextureObject_t texture = 0;
  EXPECT_SUCCESS(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  const auto count = static_cast<unsigned>(positions.size());
  auto* const device_positions = reinterpret_cast<float3*>(allocate_zeros(std::size_t{3} * count));
  auto* const device_results = reinterpret_cast<float*>(allocate_zeros(count));
  EXPECT_SUCCESS(cudaMemcpy(device_positions, positions.data(), count * sizeof(float3), cudaMemcpyHostToDevice));
  fetch_texels<<<1, count>>>(texture, fetch, device_positions, device_results);
  Floats results(count);
  EXPECT_SUCCESS(cudaMemcpy(results.data(), device_results, count * sizeof(float), cudaMemcpyDeviceToHost));
  EXPECT_SUCCESS(cudaDestroyTextureObject(texture));
  return results;
}

TEST(Texture, AppliesAddressModes) {
  const cudaResourceDesc array = create_array_resource({5, 0, 0});
  const auto sample = [&](cudaTextureAddressMode mode, bool is_normalized) {
    return sample_texture(array, describe_sampling(mode, cudaFilterModePoint, is_normalized), Fetch::k1D,
                          {{-0.3F}, {0.2F}, {0.5F}, {1.1F}});
  };
  EXPECT_EQ(sample(cudaAddressModeWrap, true), (Floats{4, 1, 3, 1}));
  EXPECT_EQ(sample(cudaAddressModeClamp, true), (Floats{1, 1, 3, 5}));
  EXPECT_EQ(sample(cudaAddressModeMirror, true), (Floats{2, 1, 3, 5}));
  EXPECT_EQ(sample(cudaAddressModeBorder, true), (Floats{100, 1, 3, 100}));
  EXPECT_EQ(sample(cudaAddressModeWrap, false), (Floats{1, 1, 1, 2}));
}

TEST(Texture, FiltersWithEightBitWeights) {
  const cudaTextureDesc linear = describe_sampling(cudaAddressModeClamp, cudaFilterModeLinear);
  EXPECT_EQ(sample_texture(create_array_resource({2, 0, 0}), linear, Fetch::k1D, {{0.501F}, {0.503F}, {1.25F}}),
            (Floats{1, 1 + 0x1p-8F, 1.75}));
  EXPECT_EQ(sample_texture(create_array_resource({2, 2, 2}), linear, Fetch::k3D, {{1, 1, 1}, {0.75F, 9, 1.25F}}),
            (Floats{4.5, 6.25}));
  cudaTextureDesc normalized_read = linear;
  normalized_read.readMode = cudaReadModeNormalizedFloat;
  EXPECT_EQ(sample_texture(create_array_resource<unsigned char>({2, 2, 0}), normalized_read, Fetch::k2D,
                           {{0.5F, 1.5F}, {0.75F, 0.5F}}),
            (Floats{3 / 255.0F, 321 / 65535.0F}));
}

TEST(Texture, SelectsLayersFacesAndGatheredTexels) {
  const cudaTextureDesc point = describe_sampling(cudaAddressModeClamp);
  EXPECT_EQ(sample_texture(create_array_resource({2, 2, 3}, cudaArrayLayered), point, Fetch::kLayered,
                           {{1, 0, 1}, {0, 1, 7}}),
            (Floats{6, 11}));
  EXPECT_EQ(sample_texture(create_array_resource({2, 2, 6}, cudaArrayCubemap), point, Fetch::kCubemap,
                           {{2, 1, 1}, {-2, 1, 1}, {1, 2, 1}, {1, -2, 1}, {1, 1, 2}, {1, 1, -2}}),
            (Floats{1, 6, 12, 14, 18, 21}));
  EXPECT_EQ(sample_texture(create_array_resource({3, 2, 0}, cudaArrayTextureGather), point, Fetch::kGather, {{2, 1}}),
            Floats{5632});
}

TEST(Texture, BlendsMipmapLevels) {
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  EXPECT_SUCCESS(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {8, 8, 0}, 9));
  cudaArray_t array = nullptr;
  for (unsigned level = 0; level < 4; ++level) {
    EXPECT_SUCCESS(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill_array(array, Floats(64, static_cast<float>(level)));
  }
  cudaTextureDesc description = describe_sampling(cudaAddressModeClamp, cudaFilterModeLinear, true);
  description.maxMipmapLevelClamp = 9;
  EXPECT_EQ(sample_texture(resource, description, Fetch::kLevel, {{0, 0, 0.4F}, {0, 0, 1.5F}}), (Floats{0, 2}));
  EXPECT_EQ(sample_texture(resource, description, Fetch::kGradient, {{0.25F, 0.5F}}), Floats{2});
  description.mipmapFilterMode = cudaFilterModeLinear;
  EXPECT_EQ(sample_texture(resource, description, Fetch::kLevel, {{0, 0, 1.25F}, {0, 0, 5}}), (Floats{1.25, 3}));
  EXPECT_SUCCESS(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

TEST(Texture, ReadsLinearAndPitchedMemory) {
  Floats values(16);
  std::iota(values.begin(), values.end(), 1.0F);
  int* const memory = allocate_zeros(16);
  EXPECT_SUCCESS(cudaMemcpy(memory, values.data(), 64, cudaMemcpyHostToDevice));
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 20};
  const cudaTextureDesc point = describe_sampling(cudaAddressModeClamp);
  EXPECT_EQ(sample_texture(resource, point, Fetch::kIndex, {{-1}, {4}, {5}}), (Floats{0, 5, 0}));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), 3, 2, 32};
  EXPECT_EQ(sample_texture(resource, point, Fetch::k2D, {{1, 1}, {7, 0}}), (Floats{10, 3}));
}

static __global__ void copy_between_surface_rows(cudaSurfaceObject_t surface, int* results) {
  const int x = static_cast<int>(threadIdx.x) * 4 - 4;
  const int value = surf2Dread<int>(surface, x, 0, cudaBoundaryModeClamp);
  results[threadIdx.x] = 10 * value + surf2Dread<int>(surface, x, 0, cudaBoundaryModeZero);
  surf2Dwrite(-value, surface, x, 1, cudaBoundaryModeZero);
}

TEST(Surface, AppliesBoundaryModes) {
  const cudaResourceDesc resource = create_array_resource<int>({3, 2, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  EXPECT_SUCCESS(cudaCreateSurfaceObject(&surface, &resource));
  int* const results = allocate_zeros(5);
  copy_between_surface_rows<<<1, 5>>>(surface, results);
  EXPECT_EQ(read_values(results, 5), (std::vector{10, 11, 22, 33, 30}));
  std::vector<int> texels(4);
  EXPECT_SUCCESS(cudaMemcpy2DFromArray(texels.data(), 8, resource.res.array.array, 4, 0, 8, 2, cudaMemcpyDeviceToHost));
  EXPECT_EQ(texels, (std::vector{2, 3, -2, -3}));
  EXPECT_SUCCESS(cudaDestroySurfaceObject(surface));
  EXPECT_SUCCESS(cudaFreeArray(resource.res.array.array));
}

TEST(Texture, RejectsInvalidArguments) {
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc three_channels = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  const cudaChannelFormatDesc one_channel = cudaCreateChannelDesc<float>();
  EXPECT_EQ(cudaMallocArray(&array, &three_channels, 4, 4), cudaErrorInvalidChannelDescriptor);
  EXPECT_EQ(cudaMalloc3DArray(&array, &one_channel, {4, 4, 5}, cudaArrayCubemap), cudaErrorInvalidValue);
  const cudaResourceDesc integers = create_array_resource<int>({3, 2, 0});
  const cudaTextureDesc linear = describe_sampling(cudaAddressModeClamp, cudaFilterModeLinear);
  cudaTextureObject_t texture = 0;
  EXPECT_EQ(cudaCreateTextureObject(&texture, &integers, &linear, nullptr), cudaErrorInvalidFilterSetting);
  const int texels[6] = {};
  array = integers.res.array.array;
  EXPECT_EQ(cudaMemcpy2DToArray(array, 0, 1, texels, 12, 12, 2, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy2DToArray(array, 0, 0, texels, 12, 12, 2, cudaMemcpyDeviceToHost),
            cudaErrorInvalidMemcpyDirection);
  cudaGetLastError();
}

}  // namespace emulator::testing
