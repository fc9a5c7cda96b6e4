// Texture objects and surface objects.
#include <fmt/format.h>

#include <algorithm>

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/array.h"
#include "emulator/runtime/device_properties.h"

namespace emulator::runtime {
namespace {

struct TextureObject : Object {
  using Handle = void*;
  static constexpr std::string_view kTypeName = "texture or surface object";

  ~TextureObject() override { bind_texture_handle(get_address(handle), nullptr); }

  Texture texture;
  cudaResourceDesc resource{};
  cudaTextureDesc description{};
};

void add_array_level(Texture& texture, cudaArray_t handle) {
  const Array& array = get_array(handle);
  texture.format = convert_channel_format(array.format);
  texture.levels.push_back(array.image);
}

void add_memory_level(Texture& texture, const void* pointer, std::size_t pitch, std::size_t width, std::size_t height) {
  const cudaDeviceProp& device = get_device_properties();
  if (find_live_region(pointer) == nullptr || get_address(pointer) % device.textureAlignment != 0) {
    fail_call(cudaErrorInvalidValue,
              fmt::format("the resource's devPtr is not a device pointer that is aligned to {} bytes",
                          device.textureAlignment),
              "Use a pointer that cudaMalloc or cudaMallocPitch returned, without an offset.");
  }
  if (pitch % device.texturePitchAlignment != 0) {
    fail_call(cudaErrorInvalidValue,
              fmt::format("pitchInBytes is {}, which is not a multiple of {}", pitch, device.texturePitchAlignment),
              "Allocate the memory with cudaMallocPitch, and use the pitch that it returns.");
  }
  const int max_width = texture.is_linear_memory ? get_device_attribute(cudaDevAttrMaxTexture1DLinearWidth)
                                                 : device.maxTexture2DLinear[0];
  if (std::cmp_greater(width, max_width) || (width == 0 && !texture.is_linear_memory)) {
    reject_argument("width", static_cast<long long>(width));
  }
  if (height == 0 || std::cmp_greater(height, device.maxTexture2DLinear[1])) {
    reject_argument("height", static_cast<long long>(height));
  }
  texture.levels.push_back(
      {get_address(pointer), pitch, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1}});
}

Texture describe_resource(const cudaResourceDesc& resource) {
  Texture texture;
  const auto& fields = resource.res;
  switch (resource.resType) {
    case cudaResourceTypeArray:
      add_array_level(texture, fields.array.array);
      break;
    case cudaResourceTypeMipmappedArray:
      for (cudaArray_t level : get_object<MipmappedArray>(fields.mipmap.mipmap).levels) add_array_level(texture, level);
      break;
    case cudaResourceTypeLinear:
      texture.is_linear_memory = true;
      texture.format = convert_channel_format(fields.linear.desc);
      add_memory_level(texture, fields.linear.devPtr, 0, fields.linear.sizeInBytes / texture.format.bytes(), 1);
      break;
    case cudaResourceTypePitch2D:
      texture.format = convert_channel_format(fields.pitch2D.desc);
      add_memory_level(texture, fields.pitch2D.devPtr, fields.pitch2D.pitchInBytes, fields.pitch2D.width,
                       fields.pitch2D.height);
      break;
    default:
      reject_argument("resType", resource.resType);
  }
  return texture;
}

void configure_sampling(Texture& texture, const cudaTextureDesc& description) {
  for (std::size_t axis = 0; axis < texture.address_modes.size(); ++axis) {
    const auto mode = static_cast<unsigned>(description.addressMode[axis]);
    if (mode > cudaAddressModeBorder) reject_argument("addressMode", mode);
    texture.address_modes[axis] = static_cast<TextureAddressMode>(mode);
  }
  std::ranges::copy(description.borderColor, texture.border_color.begin());
  texture.has_normalized_coordinates = description.normalizedCoords != 0;
  texture.is_srgb = description.sRGB != 0;
  texture.filters_texels = description.filterMode == cudaFilterModeLinear && !texture.is_linear_memory;

  texture.level_bias = description.mipmapLevelBias;
  texture.min_level = description.minMipmapLevelClamp;
  texture.max_level = description.maxMipmapLevelClamp;

  const bool is_integer = texture.format.kind != TexelFormat::kFloat;
  texture.reads_normalized_floats = description.readMode == cudaReadModeNormalizedFloat;
  if (texture.reads_normalized_floats && texture.format.channel_bytes == 4) {
    fail_call(cudaErrorInvalidNormSetting, "readMode is cudaReadModeNormalizedFloat, but the channels have 32 bits",
              "Only 8-bit and 16-bit integers can be read as normalized floats.");
  }
  if (texture.filters_texels && is_integer && !texture.reads_normalized_floats) {
    fail_call(cudaErrorInvalidFilterSetting, "filterMode is cudaFilterModeLinear, but fetches return integers",
              "Use cudaFilterModePoint, or cudaReadModeNormalizedFloat.");
  }
  texture.filters_levels =
      description.mipmapFilterMode == cudaFilterModeLinear && (!is_integer || texture.reads_normalized_floats);
  if (description.seamlessCubemap != 0 && texture.filters_texels) reject_unsupported("seamless cubemap filtering");
  if (description.maxAnisotropy > 1 && texture.levels.size() > 1) reject_unsupported("anisotropic filtering");
}

unsigned long long create_texture_object(Texture texture, const cudaResourceDesc& resource,
                                         const cudaTextureDesc& description) {
  auto& object = create_object<TextureObject>();
  object.texture = std::move(texture);
  object.resource = resource;
  object.description = description;
  bind_texture_handle(get_address(object.handle), &object.texture);
  return get_address(object.handle);
}

const TextureObject& get_texture_object(unsigned long long handle) {
  return get_object<TextureObject>(get_pointer(handle));
}

void destroy_texture_object(unsigned long long handle) {
  if (handle != 0) destroy_object(get_texture_object(handle).handle);
}

}  // namespace

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* description, const cudaResourceViewDesc* view) {
  return run_api_call([&] {
    cudaTextureObject_t& result = dereference(object, "pTexObject");
    if (view != nullptr) reject_unsupported("a texture's resource view");
    Texture texture = describe_resource(dereference(resource, "pResDesc"));
    configure_sampling(texture, dereference(description, "pTexDesc"));
    result = create_texture_object(std::move(texture), *resource, *description);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return run_api_call([&] {
    cudaSurfaceObject_t& result = dereference(object, "pSurfObject");
    if (dereference(resource, "pResDesc").resType != cudaResourceTypeArray)
      reject_argument("resType", resource->resType);
    Texture surface = describe_resource(*resource);
    surface.is_surface = true;
    result = create_texture_object(std::move(surface), *resource, {});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return run_api_call([&] { destroy_texture_object(object); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return run_api_call([&] { destroy_texture_object(object); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t object) {
  return run_api_call([&] { dereference(resource, "pResDesc") = get_texture_object(object).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* description, cudaTextureObject_t object) {
  return run_api_call([&] { dereference(description, "pTexDesc") = get_texture_object(object).description; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t object) {
  return run_api_call([&] { dereference(resource, "pResDesc") = get_texture_object(object).resource; });
}
}

}  // namespace emulator::runtime
