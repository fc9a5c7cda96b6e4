// The allocation of arrays and mipmapped arrays, and queries about them.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/array.h"
#include "emulator/runtime/device_properties.h"

namespace emulator::runtime {
namespace {

constexpr unsigned kSlicedArrayFlags = cudaArrayLayered | cudaArrayCubemap;

bool is_valid_array_extent(cudaExtent extent, unsigned flags) {
  const cudaDeviceProp& device = get_device_properties();
  const auto [width, height, depth] = extent;
  const auto fits = [&](int max_width, int max_height, int max_depth) {
    return std::cmp_less_equal(width, max_width) && std::cmp_less_equal(height, max_height) &&
           std::cmp_less_equal(depth, max_depth);
  };
  if (width == 0) return false;
  if ((flags & cudaArrayCubemap) != 0) {
    const int max_depth = (flags & cudaArrayLayered) != 0 ? 6 * device.maxTextureCubemapLayered[1] : 6;
    return width == height && depth != 0 && depth % 6 == 0 &&
           fits(device.maxTextureCubemap, device.maxTextureCubemap, max_depth);
  }
  if ((flags & cudaArrayLayered) != 0) {
    return depth != 0 &&
           fits(device.maxTexture2DLayered[0], device.maxTexture2DLayered[1], device.maxTexture2DLayered[2]);
  }
  if (depth == 0) return fits(device.maxTexture2D[0], device.maxTexture2D[1], 0);
  return height != 0 && (fits(device.maxTexture3D[0], device.maxTexture3D[1], device.maxTexture3D[2]) ||
                         fits(device.maxTexture3DAlt[0], device.maxTexture3DAlt[1], device.maxTexture3DAlt[2]));
}

Array& create_array(const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  const std::size_t element_bytes = convert_channel_format(dereference(format, "desc")).bytes();
  check_flags(flags, kSlicedArrayFlags | cudaArraySurfaceLoadStore | cudaArrayTextureGather);
  if (!is_valid_array_extent(extent, flags)) {
    fail_call(cudaErrorInvalidValue,
              fmt::format("an array with flags {:#x} cannot have the extent ({}, {}, {})", flags, extent.width,
                          extent.height, extent.depth),
              "The extent is in elements. A layered array needs a depth, and a cubemap needs six square faces.");
  }
  const std::size_t row_bytes = extent.width * element_bytes;
  const std::size_t row_count = std::max(extent.height, 1UZ);
  const std::size_t slice_count = std::max(extent.depth, 1UZ);
  void* memory = nullptr;
  allocate_now(&memory, row_bytes * row_count * slice_count, MemoryKind::kDevice);
  find_allocation(memory)->region.name = "array";

  auto& array = create_object<Array>();
  array.memory = {memory, row_bytes, row_bytes, row_count};
  array.element_bytes = element_bytes;
  array.format = *format;
  array.extent = extent;
  array.flags = flags;
  array.image = {get_address(memory),
                 row_bytes,
                 {static_cast<std::uint32_t>(extent.width), static_cast<std::uint32_t>(row_count),
                  static_cast<std::uint32_t>(slice_count)}};
  return array;
}

void destroy_array(const Array& array) {
  void* const memory = array.memory.ptr;
  destroy_object(array.handle);
  free_now(*find_allocation(memory));
}

// `level_count` is clamped to the number of levels that `extent` can have.
MipmappedArray& create_mipmapped_array(const cudaChannelFormatDesc* format, cudaExtent extent, unsigned level_count,
                                       unsigned flags) {
  const bool scales_depth = (flags & kSlicedArrayFlags) == 0;
  const auto halve = [](std::size_t& size) { size = size > 1 ? size / 2 : size; };
  const int max_level_count = std::bit_width(std::max({extent.width, extent.height, scales_depth ? extent.depth : 0}));
  std::vector<cudaArray_t> levels;
  do {
    Array& level = create_array(format, extent, flags);
    level.is_mipmap_level = true;
    levels.push_back(get_handle(level));
    halve(extent.width);
    halve(extent.height);
    if (scales_depth) halve(extent.depth);
  } while (levels.size() < level_count && std::ssize(levels) < max_level_count);
  auto& mipmap = create_object<MipmappedArray>();
  mipmap.levels = std::move(levels);
  return mipmap;
}

}  // namespace

TexelFormat convert_channel_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    reject_unsupported("a block-compressed, planar or normalized channel format");
  const int bits = format.x;
  const bool has_valid_bits = bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
  const unsigned channel_count = format.z != 0 ? 4 : format.y != 0 ? 2 : 1;
  if (!has_valid_bits || format.f == cudaChannelFormatKindNone || format.y != (channel_count > 1 ? bits : 0) ||
      format.z != (channel_count > 2 ? bits : 0) || format.w != format.z) {
    fail_call(cudaErrorInvalidChannelDescriptor,
              fmt::format("channels of ({}, {}, {}, {}) bits are not a valid format of kind {}", format.x, format.y,
                          format.z, format.w, std::to_underlying(format.f)),
              "A texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits; float3 and double are not valid.");
  }
  return {static_cast<TexelFormat::Kind>(format.f), static_cast<unsigned>(bits) / 8, channel_count};
}

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, std::size_t width,
                            std::size_t height, unsigned flags) {
  return run_api_call([&] {
    cudaArray_t& result = dereference(array, "array");
    result = get_handle(create_array(desc, {width, height, 0}, flags));
  });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, cudaExtent extent,
                              unsigned flags) {
  return run_api_call([&] {
    cudaArray_t& result = dereference(array, "array");
    result = get_handle(create_array(desc, extent, flags));
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return run_api_call([&] {
    if (array != nullptr && !get_array(array).is_mipmap_level) destroy_array(get_array(array));
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return run_api_call([&] {
    const Array& object = get_array(array);
    store_if_requested(desc, object.format);
    store_if_requested(extent, object.extent);
    store_if_requested(flags, object.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
  return run_api_call([&] { dereference(desc, "desc") = get_array(array).format; });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* desc, cudaExtent extent,
                                     unsigned level_count, unsigned flags) {
  return run_api_call([&] {
    cudaMipmappedArray_t& result = dereference(mipmap, "mipmappedArray");
    result = get_handle(create_mipmapped_array(desc, extent, level_count, flags));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  return run_api_call([&] {
    const auto& levels = get_object<MipmappedArray>(const_cast<cudaMipmappedArray_t>(mipmap)).levels;
    if (level >= levels.size()) reject_argument("level", level);
    dereference(array, "levelArray") = levels[level];
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return run_api_call([&] {
    if (mipmap == nullptr) return;
    for (cudaArray_t level : get_object<MipmappedArray>(mipmap).levels) destroy_array(get_array(level));
    destroy_object(mipmap);
  });
}
}

}  // namespace emulator::runtime
