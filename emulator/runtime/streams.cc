#include "emulator/runtime/streams.h"

#include <algorithm>

#include "emulator/core/address_space.h"
#include "emulator/runtime/capture.h"
#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

constexpr int kGreatestStreamPriority = -5;

cudaStream_t legacy_stream = nullptr;
thread_local cudaStream_t per_thread_stream = nullptr;

Stream& get_default_stream(cudaStream_t& handle, QueueType type) {
  auto& stream = get_or_create_object<Stream>(handle);
  stream.queue.type = type;
  return stream;
}

void create_stream(cudaStream_t* handle, unsigned flags, int priority) {
  cudaStream_t& result = dereference(handle, "pStream");
  check_flags(flags, cudaStreamNonBlocking);
  auto& stream = create_object<Stream>();
  stream.queue.type = flags == cudaStreamNonBlocking ? QueueType::kNonBlocking : QueueType::kBlocking;
  stream.attributes[cudaLaunchAttributePriority].priority = std::clamp(priority, kGreatestStreamPriority, 0);
  result = get_handle(stream);
}

}  // namespace

Stream& get_stream(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (handle == nullptr && uses_per_thread_stream())) {
    return get_default_stream(per_thread_stream, QueueType::kBlocking);
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return get_default_stream(legacy_stream, QueueType::kLegacy);
  return get_object<Stream>(handle);
}

void submit_work(Stream& stream, const SharedWork& work) {
  if (stream.position.capture) return capture_work(stream, work);
  check_implicit_capture_dependency(stream);
  execute_work(*work, stream.queue);
}

void synchronize_stream(Stream& stream) {
  check_not_captured(stream);
  check_unsafe_call();
  complete_queue(stream.queue);
  check_sticky_error();
}

void synchronize_all_streams() {
  check_no_capture();
  complete_all_operations();
  check_sticky_error();
}

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return run_api_call([&] { create_stream(stream, 0, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return run_api_call([&] { create_stream(stream, flags, 0); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return run_api_call([&] { create_stream(stream, flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return run_api_call([&] {
    abort_capture(get_object<Stream>(stream));
    destroy_object(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return run_api_call([&] { synchronize_stream(get_stream(stream)); });
}

// All work has been executed, so a query succeeds, which tells the host as much as a wait does.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return run_api_call([&] { synchronize_stream(get_stream(stream)); });
}

cudaError_t cudaDeviceSynchronize() {
  return run_api_call([] { synchronize_all_streams(); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least_priority, int* greatest_priority) {
  store_if_requested(least_priority, 0);
  store_if_requested(greatest_priority, kGreatestStreamPriority);
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return run_api_call(
      [&] { dereference(priority, "priority") = get_stream(stream).attributes[cudaLaunchAttributePriority].priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return run_api_call([&] {
    dereference(flags, "flags") = get_stream(stream).queue.type == QueueType::kNonBlocking ? cudaStreamNonBlocking : 0;
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return run_api_call([&] {
    if (get_stream(stream).position.capture) check_not_captured(get_stream(stream));
    dereference(id, "streamId") = get_address(get_stream(stream).handle);
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return run_api_call([&] {
    get_stream(stream);
    dereference(device, "device") = 0;
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue* value) {
  return run_api_call([&] { dereference(value, "value_out") = get_stream(stream).attributes[attribute]; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  return run_api_call([&] { get_stream(stream).attributes[attribute] = dereference(value, "value"); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t destination, cudaStream_t source) {
  return run_api_call([&] { get_stream(destination).attributes = get_stream(source).attributes; });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* argument) {
  return run_api_call([&] { submit_work(get_stream(stream), share_work(HostWork({function, argument}))); });
}

// Unlike a host function, a callback also runs after a fault, whose error it receives.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* argument, unsigned flags) {
  return run_api_call([&] {
    if (callback == nullptr) reject_null_argument("callback");
    check_flags(flags, 0);
    check_not_captured(get_stream(stream));
    auto bound_callback = [&] { callback(stream, get_sticky_error(), argument); };
    const cudaHostFn_t invoke = [](void* erased) { (*static_cast<decltype(bound_callback)*>(erased))(); };
    HostWork({invoke, &bound_callback}).execute(get_stream(stream).queue);
  });
}
}

}  // namespace emulator::runtime
