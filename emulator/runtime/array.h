// CUDA arrays and mipmapped arrays. An array is stored in row-major order without padding.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>
#include <vector>

#include "emulator/interpreter/texture.h"
#include "emulator/runtime/transfers.h"

namespace emulator::runtime {

struct Array : ArrayStorage {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  // As the program gave it, with 0 for an absent dimension.
  unsigned flags = 0;
  Image image;
  bool is_mipmap_level = false;
};

struct MipmappedArray : Object {
  using Handle = cudaMipmappedArray_t;
  static constexpr std::string_view kTypeName = "mipmapped array";
  static constexpr cudaError_t kInvalidHandleError = cudaErrorInvalidResourceHandle;

  std::vector<cudaArray_t> levels;
};

// Fails the current call if `format` is invalid.
TexelFormat convert_channel_format(const cudaChannelFormatDesc& format);

inline const Array& get_array(cudaArray_const_t handle) { return get_object<Array>(const_cast<cudaArray_t>(handle)); }

}  // namespace emulator::runtime
