// The copies to and from arrays whose offsets and widths are in bytes. cudaMemcpy3D is in transfer_api.cc.
#include <fmt/format.h>

#include "emulator/runtime/array.h"

namespace emulator::runtime {
namespace {

// One side of a copy: an array with a position in it, or else `pointer` with its `pitch`.
struct ArrayCopyOperand {
  std::optional<cudaArray_const_t> array;
  std::size_t byte_offset = 0;
  std::size_t row = 0;
  const void* pointer = nullptr;
  std::size_t pitch = 0;
};

ArrayCopyOperand make_pointer_operand(const void* pointer, std::size_t pitch = 0) {
  return {.pointer = pointer, .pitch = pitch};
}

// If `height` is nullopt, the copy is of `width` consecutive bytes, which may span rows.
cudaPitchedPtr locate_array_operand(const ArrayCopyOperand& operand, std::size_t width,
                                    std::optional<std::size_t> height, bool may_be_on_device) {
  if (!operand.array)
    return {const_cast<void*>(operand.pointer), height ? operand.pitch : width, width, height.value_or(1)};
  cudaPitchedPtr memory = get_array(*operand.array).memory;
  if (!may_be_on_device) {
    fail_call(cudaErrorInvalidMemcpyDirection, "the direction treats the array as host memory",
              "An array is in device memory.");
  }
  const std::size_t row_count = memory.ysize - operand.row;
  if (operand.row > memory.ysize || operand.byte_offset > memory.xsize || height.value_or(1) > row_count ||
      width > (height ? 1 : row_count) * memory.xsize - operand.byte_offset) {
    fail_call(cudaErrorInvalidValue,
              fmt::format("{} rows of {} bytes at ({}, {}) do not fit in an array with {} rows of {} bytes",
                          height.value_or(1), width, operand.byte_offset, operand.row, memory.ysize, memory.xsize),
              "The width and the horizontal offset of this copy are in bytes.");
  }
  memory.ptr = static_cast<std::byte*>(memory.ptr) + operand.row * memory.pitch + operand.byte_offset;
  return memory;
}

cudaMemcpy3DParms describe_array_copy(const ArrayCopyOperand& destination, const ArrayCopyOperand& source,
                                      std::size_t width, std::optional<std::size_t> height, cudaMemcpyKind kind) {
  const bool involves_device = kind != cudaMemcpyHostToHost;
  return {.srcPtr = locate_array_operand(source, width, height, involves_device && kind != cudaMemcpyHostToDevice),
          .dstPtr = locate_array_operand(destination, width, height, involves_device && kind != cudaMemcpyDeviceToHost),
          .extent = {width, height.value_or(1), 1},
          .kind = kind};
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2DToArray(cudaArray_t destination, std::size_t destination_offset, std::size_t destination_row,
                                const void* source, std::size_t pitch, std::size_t width, std::size_t height,
                                cudaMemcpyKind kind) {
  return run_api_call([&] {
    issue_copy(describe_array_copy({destination, destination_offset, destination_row},
                                   make_pointer_operand(source, pitch), width, height, kind));
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t destination, std::size_t destination_offset,
                                     std::size_t destination_row, const void* source, std::size_t pitch,
                                     std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return run_api_call([&] {
    issue_copy(describe_array_copy({destination, destination_offset, destination_row},
                                   make_pointer_operand(source, pitch), width, height, kind),
               stream);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* destination, std::size_t pitch, cudaArray_const_t source,
                                  std::size_t source_offset, std::size_t source_row, std::size_t width,
                                  std::size_t height, cudaMemcpyKind kind) {
  return run_api_call([&] {
    issue_copy(describe_array_copy(make_pointer_operand(destination, pitch), {source, source_offset, source_row}, width,
                                   height, kind));
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* destination, std::size_t pitch, cudaArray_const_t source,
                                       std::size_t source_offset, std::size_t source_row, std::size_t width,
                                       std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return run_api_call([&] {
    issue_copy(describe_array_copy(make_pointer_operand(destination, pitch), {source, source_offset, source_row}, width,
                                   height, kind),
               stream);
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t destination, std::size_t destination_offset,
                                     std::size_t destination_row, cudaArray_const_t source, std::size_t source_offset,
                                     std::size_t source_row, std::size_t width, std::size_t height,
                                     cudaMemcpyKind kind) {
  return run_api_call([&] {
    issue_copy(describe_array_copy({destination, destination_offset, destination_row},
                                   {source, source_offset, source_row}, width, height, kind));
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t destination, std::size_t destination_offset, std::size_t destination_row,
                              const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] {
    issue_copy(describe_array_copy({destination, destination_offset, destination_row}, make_pointer_operand(source),
                                   bytes, std::nullopt, kind));
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t destination, std::size_t destination_offset, std::size_t destination_row,
                                   const void* source, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return run_api_call([&] {
    issue_copy(describe_array_copy({destination, destination_offset, destination_row}, make_pointer_operand(source),
                                   bytes, std::nullopt, kind),
               stream);
  });
}

cudaError_t cudaMemcpyFromArray(void* destination, cudaArray_const_t source, std::size_t source_offset,
                                std::size_t source_row, std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] {
    issue_copy(describe_array_copy(make_pointer_operand(destination), {source, source_offset, source_row}, bytes,
                                   std::nullopt, kind));
  });
}

cudaError_t cudaMemcpyFromArrayAsync(void* destination, cudaArray_const_t source, std::size_t source_offset,
                                     std::size_t source_row, std::size_t bytes, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return run_api_call([&] {
    issue_copy(describe_array_copy(make_pointer_operand(destination), {source, source_offset, source_row}, bytes,
                                   std::nullopt, kind),
               stream);
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t destination, std::size_t destination_offset, std::size_t destination_row,
                                   cudaArray_const_t source, std::size_t source_offset, std::size_t source_row,
                                   std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] {
    issue_copy(describe_array_copy({destination, destination_offset, destination_row},
                                   {source, source_offset, source_row}, bytes, std::nullopt, kind));
  });
}
}

}  // namespace emulator::runtime
