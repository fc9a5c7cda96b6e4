// What the functions of CUDA's runtime API share: the lock, the error state, and the findings for failed calls.
#pragma once

#include <cuda_runtime_api.h>

#include <mutex>
#include <string>
#include <string_view>

#include "emulator/core/sites.h"

namespace emulator::runtime {

// Serializes the API among host threads.
std::recursive_mutex& get_api_mutex();

cudaError_t invoke_api_call(const char* function, void (*invoke)(const void* body), const void* body);

// Runs `body` under the lock as the implementation of `function`. Returns the error with which it fails, if any.
template <class Body>
cudaError_t run_api_call(const Body& body, const char* function = __builtin_FUNCTION()) {
  return invoke_api_call(function, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

// Return the name and the site of the current call, and whether it is a _ptsz or _ptds form, for which stream 0 is the
// per-thread default stream.
const char* get_call_name();
Site get_call_site();
bool uses_per_thread_stream();

// Attributes the current call to `site` instead of the calling thread's stack.
void set_call_site(Site site);

// Makes the calling thread's next call a _ptsz or _ptds form.
extern "C" [[gnu::visibility("hidden")]] void primlab_select_per_thread_stream();

// Ends the current call with `error`, and reports a finding with `message` and `usual_cause`, a string literal.
[[noreturn]] void fail_call(cudaError_t error, std::string message, std::string_view usual_cause);

// Ends the current call with `error` and no finding: the error is a query's result, or has been reported.
[[noreturn]] void fail_call_silently(cudaError_t error);

// Ends the current call with cudaErrorInvalidValue, because of the value of the argument `name`.
[[noreturn]] void reject_argument(std::string_view name, long long value);
[[noreturn]] void reject_null_argument(std::string_view name);

// Reports that `feature` is not emulated, sets the sticky error, and ends the current call.
[[noreturn]] void reject_unsupported(std::string_view feature);

// Reports a use of the API whose behavior is undefined, but for which a GPU returns no error.
void report_undefined_behavior(std::string_view message, std::string_view usual_cause);

// Returns the target of the argument `name`, which is `pointer`. Fails if it is null.
template <class T>
T& dereference(T* pointer, std::string_view name) {
  if (pointer == nullptr) reject_null_argument(name);
  return *pointer;
}

// Stores `value` in the optional output argument `pointer`.
template <class T, class Value>
void store_if_requested(T* pointer, const Value& value) {
  if (pointer != nullptr) *pointer = value;
}

// Fails unless the argument `flags` has only bits of `valid_flags`.
void check_flags(unsigned long long flags, unsigned long long valid_flags);

// Fails unless `device` is the index of the emulated device.
void check_device(int device);

// The sticky error is that of a kernel's fault. While it is set, no work is executed.
cudaError_t get_sticky_error();
void set_sticky_error(cudaError_t error);
void check_sticky_error();

// Clears the sticky error and the calling thread's last error.
void clear_errors();

// Calls `function(argument)`, during which API calls fail, as they do in a stream's host function.
void call_host_function(cudaHostFn_t function, void* argument);

}  // namespace emulator::runtime
