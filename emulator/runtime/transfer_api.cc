// cudaMemcpy and cudaMemset in all their forms.
#include "emulator/runtime/transfers.h"

namespace emulator::runtime {
namespace {

cudaMemcpy3DParms describe_2d_copy(void* destination, std::size_t destination_pitch, const void* source,
                                   std::size_t source_pitch, std::size_t width, std::size_t height,
                                   cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(source), source_pitch, width, height},
          .dstPtr = {destination, destination_pitch, width, height},
          .extent = {width, height, 1},
          .kind = kind};
}

cudaMemcpy3DParms describe_peer_copy(void* destination, int destination_device, const void* source, int source_device,
                                     std::size_t bytes) {
  check_device(destination_device);
  check_device(source_device);
  return describe_copy(destination, source, bytes, cudaMemcpyDeviceToDevice);
}

cudaMemcpy3DParms describe_peer_copy(const cudaMemcpy3DPeerParms& peer) {
  check_device(peer.dstDevice);
  check_device(peer.srcDevice);
  return {peer.srcArray, peer.srcPos, peer.srcPtr, peer.dstArray,
          peer.dstPos,   peer.dstPtr, peer.extent, cudaMemcpyDeviceToDevice};
}

FillWork make_byte_fill(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return FillWork({memory.ptr, memory.pitch, static_cast<unsigned char>(value), 1, extent.width, extent.height},
                  extent.depth, memory.pitch * memory.ysize);
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] { issue_copy(describe_copy(destination, source, bytes, kind)); });
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return run_api_call([&] { issue_copy(describe_copy(destination, source, bytes, kind), stream); });
}

cudaError_t cudaMemcpy2D(void* destination, std::size_t destination_pitch, const void* source, std::size_t source_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return run_api_call(
      [&] { issue_copy(describe_2d_copy(destination, destination_pitch, source, source_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy2DAsync(void* destination, std::size_t destination_pitch, const void* source,
                              std::size_t source_pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return run_api_call([&] {
    issue_copy(describe_2d_copy(destination, destination_pitch, source, source_pitch, width, height, kind), stream);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return run_api_call([&] { issue_copy(dereference(parameters, "p")); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return run_api_call([&] { issue_copy(dereference(parameters, "p"), stream); });
}

cudaError_t cudaMemcpyPeer(void* destination, int destination_device, const void* source, int source_device,
                           std::size_t bytes) {
  return run_api_call(
      [&] { issue_copy(describe_peer_copy(destination, destination_device, source, source_device, bytes)); });
}

cudaError_t cudaMemcpyPeerAsync(void* destination, int destination_device, const void* source, int source_device,
                                std::size_t bytes, cudaStream_t stream) {
  return run_api_call(
      [&] { issue_copy(describe_peer_copy(destination, destination_device, source, source_device, bytes), stream); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
  return run_api_call([&] { issue_copy(describe_peer_copy(dereference(parameters, "p"))); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
  return run_api_call([&] { issue_copy(describe_peer_copy(dereference(parameters, "p")), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  return run_api_call([&] { issue_copy(describe_copy_to_symbol(symbol, source, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return run_api_call([&] { issue_copy(describe_copy_to_symbol(symbol, source, bytes, offset, kind), stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* destination, const void* symbol, std::size_t bytes, std::size_t offset,
                                 cudaMemcpyKind kind) {
  return run_api_call([&] { issue_copy(describe_copy_from_symbol(destination, symbol, bytes, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* destination, const void* symbol, std::size_t bytes, std::size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return run_api_call([&] { issue_copy(describe_copy_from_symbol(destination, symbol, bytes, offset, kind), stream); });
}

cudaError_t cudaMemset(void* pointer, int value, std::size_t bytes) {
  return run_api_call([&] { issue_fill(make_byte_fill({pointer, bytes}, value, {bytes, 1, 1})); });
}

cudaError_t cudaMemsetAsync(void* pointer, int value, std::size_t bytes, cudaStream_t stream) {
  return run_api_call([&] { issue_fill(make_byte_fill({pointer, bytes}, value, {bytes, 1, 1}), stream); });
}

cudaError_t cudaMemset2D(void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height) {
  return run_api_call([&] { issue_fill(make_byte_fill({pointer, pitch}, value, {width, height, 1})); });
}

cudaError_t cudaMemset2DAsync(void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height,
                              cudaStream_t stream) {
  return run_api_call([&] { issue_fill(make_byte_fill({pointer, pitch}, value, {width, height, 1}), stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return run_api_call([&] { issue_fill(make_byte_fill(memory, value, extent)); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent, cudaStream_t stream) {
  return run_api_call([&] { issue_fill(make_byte_fill(memory, value, extent), stream); });
}

cudaError_t cudaMemcpyBatchAsync(void* const* destinations, const void* const* sources, const std::size_t* sizes,
                                 std::size_t count, cudaMemcpyAttributes* /*attributes*/,
                                 std::size_t* /*attribute_indices*/, std::size_t /*attribute_count*/,
                                 cudaStream_t stream) {
  return run_api_call([&] {
    if (destinations == nullptr || sources == nullptr || sizes == nullptr) reject_null_argument("dsts, srcs or sizes");
    for (std::size_t i = 0; i < count; ++i) {
      issue_copy(describe_copy(destinations[i], sources[i], sizes[i], cudaMemcpyDefault), stream);
    }
  });
}
}

}  // namespace emulator::runtime
