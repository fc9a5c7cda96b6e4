#include "emulator/runtime/api_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "emulator/core/findings.h"
#include "emulator/ptx/parser.h"
#include "emulator/runtime/host_protection.h"
#include "emulator/runtime/instance.h"

namespace emulator::runtime {
namespace {

struct ApiError {
  cudaError_t code;
  std::string message;  // Empty if there is no finding.
  std::string_view usual_cause;
};

struct CallState {
  const char* function = "";
  Site site = 0;
  bool uses_per_thread_stream = false;
};

struct ErrorDescription {
  int code;
  const char* name;
  const char* text;
};

// Generated from the toolkit's runtime. The last entry describes every unknown code.
constexpr auto kErrorDescriptions = std::to_array<ErrorDescription>({
#include "emulator/runtime/error_descriptions.inc"
});

cudaError_t sticky_error = cudaSuccess;
thread_local cudaError_t last_error = cudaSuccess;
thread_local CallState current_call;
thread_local bool is_next_call_per_thread = false;
thread_local bool is_in_host_function = false;

const ErrorDescription& describe_error(cudaError_t error) {
  return *std::ranges::find(kErrorDescriptions.begin(), kErrorDescriptions.end() - 1, error, &ErrorDescription::code);
}

// CCCL and primlab's lib probe the device with queries, and lib has another path for a failed allocation.
bool is_handled_by_caller(cudaError_t error) {
  const std::string_view function = current_call.function;
  const bool is_query = function.contains("Get") || function.contains("Occupancy") || function.contains("Query");
  if (!is_query && error != cudaErrorMemoryAllocation) return false;
  const SourceLine caller = find_source_line(
      get_call_site(), [](std::string_view file) { return file.contains("/cccl/") || !is_library_file(file); });
  const bool is_in_lib = ("/" + caller.file).contains("/lib/core/");
  return is_in_lib || (is_query && caller.file.contains("/cccl/"));
}

void report_call(std::string_view message, std::string_view usual_cause) {
  report_finding(FindingKind::kCudaError, {get_call_site()}, usual_cause, [&] {
    const std::string_view function = current_call.function;
    return function.starts_with("cuda") ? fmt::format("{}: {}", function, message) : std::string(message);
  });
}

void invoke_body(void (*invoke)(const void*), const void* body) {
  if (is_in_host_function) {
    fail_call(cudaErrorNotPermitted, "a host function that a stream runs calls the CUDA API",
              "A function passed to cudaLaunchHostFunc or cudaStreamAddCallback must not call CUDA.");
  }
  try {
    invoke(body);
  } catch (const ptx::SyntaxError& error) {
    reject_unsupported(fmt::format("this PTX ({})", error.what()));
  } catch (const std::bad_alloc&) {
    fail_call(cudaErrorMemoryAllocation, "the emulator has run out of memory",
              "The program needs more memory than this machine has; run it with a smaller input.");
  }
}

}  // namespace

std::recursive_mutex& get_api_mutex() { return get_instance<std::recursive_mutex>(); }

cudaError_t invoke_api_call(const char* function, void (*invoke)(const void* body), const void* body) {
  const std::scoped_lock lock(get_api_mutex());
  const CallState outer_call =
      std::exchange(current_call, {function, 0, std::exchange(is_next_call_per_thread, false)});
  cudaError_t result = cudaSuccess;
  try {
    invoke_body(invoke, body);
  } catch (const ApiError& error) {
    // After a fault, a call can fail merely because earlier ones were skipped.
    result = last_error = sticky_error != cudaSuccess ? sticky_error : error.code;
    if (sticky_error == cudaSuccess && !error.message.empty() && !is_handled_by_caller(error.code)) {
      report_call(fmt::format("{} ({})", error.message, describe_error(error.code).name), error.usual_cause);
    }
  }
  protect_host_memory();
  current_call = outer_call;
  return result;
}

const char* get_call_name() { return current_call.function; }
bool uses_per_thread_stream() { return current_call.uses_per_thread_stream; }
void set_call_site(Site site) { current_call.site = site; }
void primlab_select_per_thread_stream() { is_next_call_per_thread = true; }

Site get_call_site() {
  if (current_call.site == 0) current_call.site = capture_host_site();
  return current_call.site;
}

void fail_call(cudaError_t error, std::string message, std::string_view usual_cause) {
  throw ApiError{error, std::move(message), usual_cause};
}

void fail_call_silently(cudaError_t error) { fail_call(error, "", ""); }

void reject_argument(std::string_view name, long long value) {
  fail_call(cudaErrorInvalidValue, fmt::format("argument {} has the invalid value {}", name, value),
            "The CUDA Runtime API reference lists the valid values; check the order of the arguments too.");
}

void reject_null_argument(std::string_view name) {
  fail_call(cudaErrorInvalidValue, fmt::format("argument {} is null", name),
            "For an output argument, pass the address of a variable: &variable.");
}

void reject_unsupported(std::string_view feature) {
  report_unsupported(get_call_site(), feature);
  set_sticky_error(cudaErrorNotSupported);
  fail_call_silently(cudaErrorNotSupported);
}

void report_undefined_behavior(std::string_view message, std::string_view usual_cause) {
  report_call(message, usual_cause);
}

void check_flags(unsigned long long flags, unsigned long long valid_flags) {
  if ((flags & ~valid_flags) != 0) reject_argument("flags", static_cast<long long>(flags));
}

void check_device(int device) {
  if (device != 0) {
    fail_call(cudaErrorInvalidDevice, fmt::format("there is no device {}", device),
              "Devices are numbered from 0, and the emulator has one.");
  }
}

cudaError_t get_sticky_error() { return sticky_error; }

void set_sticky_error(cudaError_t error) {
  if (sticky_error == cudaSuccess) sticky_error = error;
}

void check_sticky_error() {
  if (sticky_error != cudaSuccess) fail_call_silently(sticky_error);
}

void clear_errors() { last_error = sticky_error = cudaSuccess; }

void call_host_function(cudaHostFn_t function, void* argument) {
  protect_host_memory();
  const bool was_in_host_function = std::exchange(is_in_host_function, true);
  function(argument);
  is_in_host_function = was_in_host_function;
}

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return describe_error(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe_error(error).text; }

// The target of the stubs in exports.cc.
[[gnu::visibility("hidden")]] cudaError_t primlab_call_unsupported(const char* function) {
  return run_api_call([&] { reject_unsupported(function); }, function);
}
}

}  // namespace emulator::runtime
