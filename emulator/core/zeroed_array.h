#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace emulator {

struct FreeDeleter {
  void operator()(void* memory) const { std::free(memory); }
};

// An owning pointer to an array from calloc. The pages of a large one use no physical memory until they are written.
template <class T>
using ZeroedArray = std::unique_ptr<T[], FreeDeleter>;

// Requests transparent huge pages for the `bytes` bytes at `memory` if the range is large, to reduce page faults.
void request_huge_pages(void* memory, std::size_t bytes);

template <class T>
ZeroedArray<T> allocate_zeroed(std::size_t count) {
  ZeroedArray<T> array(static_cast<T*>(std::calloc(count + 1, sizeof(T))));
  if (!array) throw std::bad_alloc();
  request_huge_pages(array.get(), count * sizeof(T));
  return array;
}

}  // namespace emulator
