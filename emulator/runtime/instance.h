#pragma once

namespace emulator::runtime {

// Returns the process's one object of type T. It is never destroyed, because a program's static destructors call CUDA.
template <class T>
T& get_instance() {
  static auto* const instance = new T;
  return *instance;
}

}  // namespace emulator::runtime
