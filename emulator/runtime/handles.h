// The objects that a program refers to by handle. A handle is never reused, so that a stale one is always detected.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string_view>

namespace emulator::runtime {

// A derived class declares its `Handle` type, and its `kTypeName` for messages.
struct Object : std::enable_shared_from_this<Object> {
  static constexpr cudaError_t kInvalidHandleError = cudaErrorInvalidValue;

  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  void* handle = nullptr;
};

// Assigns a handle to `object`, and keeps it alive until destroy_object.
void register_object(const std::shared_ptr<Object>& object);

// Invalidates `handle`, if it is valid. The object lives on while it has other owners.
void destroy_object(const void* handle);

// Invalidates every handle.
void destroy_all_objects();

// Returns the object of `handle`, or null.
Object* find_object(const void* handle);

[[noreturn]] void reject_handle(cudaError_t error, std::string_view type_name);

template <class T>
T& create_object() {
  auto* const object = new T;
  register_object(std::shared_ptr<Object>(static_cast<Object*>(object)));
  return *object;
}

// Returns the object of `handle`. Fails the current call unless it is a T.
template <class T>
T& get_object(typename T::Handle handle) {
  T* const object = dynamic_cast<T*>(find_object(handle));
  if (object == nullptr) reject_handle(T::kInvalidHandleError, T::kTypeName);
  return *object;
}

template <class T>
typename T::Handle get_handle(const T& object) {
  return static_cast<typename T::Handle>(object.handle);
}

// Returns the object of `handle`. On first use, and after cudaDeviceReset, it creates one and sets `handle`.
template <class T>
T& get_or_create_object(typename T::Handle& handle) {
  if (find_object(handle) == nullptr) handle = get_handle(create_object<T>());
  return get_object<T>(handle);
}

template <class T>
std::shared_ptr<T> share_object(T& object) {
  return {object.shared_from_this(), &object};
}

}  // namespace emulator::runtime
