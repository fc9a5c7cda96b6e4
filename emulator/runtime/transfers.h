// Copies and memsets of up to three dimensions.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "emulator/runtime/handles.h"
#include "emulator/runtime/pitched_range.h"
#include "emulator/runtime/work.h"

namespace emulator::runtime {

// The part of a CUDA array that copies use.
struct ArrayStorage : Object {
  using Handle = cudaArray_t;
  static constexpr std::string_view kTypeName = "array";
  static constexpr cudaError_t kInvalidHandleError = cudaErrorInvalidResourceHandle;

  cudaPitchedPtr memory{};  // Device memory. `xsize` is the width in bytes.
  std::size_t element_bytes = 1;
};

// The constructors fail the current call if an operand is invalid.
struct CopyWork : Work {
  explicit CopyWork(const cudaMemcpy3DParms& copy_parameters);

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return cudaGraphNodeTypeMemcpy; }
  void execute(Queue& queue) const override;

  cudaMemcpy3DParms parameters;
  PitchedRange destination;
  PitchedRange source;
};

struct FillWork : Work {
  explicit FillWork(const cudaMemsetParams& fill_parameters, std::size_t depth = 1, std::size_t slice_pitch = 0);

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return cudaGraphNodeTypeMemset; }
  void execute(Queue& queue) const override;

  cudaMemsetParams parameters;
  PitchedRange destination;
};

// Return the parameters of cudaMemcpy, cudaMemcpyToSymbol and cudaMemcpyFromSymbol.
cudaMemcpy3DParms describe_copy(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind);
cudaMemcpy3DParms describe_copy_to_symbol(const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
                                          cudaMemcpyKind kind);
cudaMemcpy3DParms describe_copy_from_symbol(void* destination, const void* symbol, std::size_t bytes,
                                            std::size_t offset, cudaMemcpyKind kind);

// Issue the work in the default stream, or asynchronously in `stream`, and wait as the section "API synchronization
// behavior" of the CUDA Runtime API reference specifies.
void issue_copy(const cudaMemcpy3DParms& parameters);
void issue_copy(const cudaMemcpy3DParms& parameters, cudaStream_t stream);
void issue_fill(const FillWork& work);
void issue_fill(const FillWork& work, cudaStream_t stream);

}  // namespace emulator::runtime
