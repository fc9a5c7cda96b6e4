#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>

#include "lib/core/arithmetic.cuh"

namespace prim::detail {

// The size of the widest vectorized load or store of one thread.
inline constexpr std::size_t kMaxVectorBytes = 16;

// The number of elements of T in a vectorized access of kMaxVectorBytes, or 1 if sizeof(T) does not divide that size.
template <class T>
inline constexpr int kPackWidth = kMaxVectorBytes % sizeof(T) == 0 ? static_cast<int>(kMaxVectorBytes / sizeof(T)) : 1;

// An array of Width values that is passed by value, and that the compiler keeps in registers.
template <class T, int Width>
struct Pack {
  T items[Width];

  __device__ T& operator[](int i) { return items[i]; }
  __device__ const T& operator[](int i) const { return items[i]; }
};

// Returns the pack whose element i is generate_item(i), converted to T.
template <class T, int Width, class GenerateItem>
__device__ Pack<T, Width> make_pack(GenerateItem generate_item) {
  Pack<T, Width> pack;
#pragma unroll
  for (int i = 0; i < Width; ++i) pack[i] = static_cast<T>(generate_item(i));
  return pack;
}

// Reinterprets the bytes of `source` as a To. Excess bytes are truncated, and missing bytes are zero.
template <class To, class From>
__device__ To bit_cast_padded(const From& source) {
  To result{};
  memcpy(static_cast<void*>(&result), static_cast<const void*>(&source), select_min(sizeof(To), sizeof(From)));
  return result;
}

// Returns the alignment in bytes that a vectorized access of `width` elements of T requires.
template <class T>
__host__ __device__ constexpr std::size_t get_pack_alignment(int width) {
  const std::size_t bytes = sizeof(T) * static_cast<std::size_t>(width);
  return width == 1 ? alignof(T) : select_min(bytes & (~bytes + 1), kMaxVectorBytes);  // The lowest set bit of `bytes`.
}

// The memory representation of a Pack. Its alignment lets the compiler use vectorized loads and stores.
template <class T, int Width>
struct alignas(get_pack_alignment<T>(Width)) AlignedPack {
  Pack<T, Width> pack;
};

// The cache operator of a global-memory access. kStreaming (ld.cs and st.cs in PTX) is for data that will not be
// accessed again, and makes it the first to be evicted.
enum class CacheHint : bool { kDefault, kStreaming };

// Whether an access uses the streaming cache operator.
template <CacheHint Hint, class T, int Width>
inline constexpr bool kUsesStreamingAccess =
    Hint == CacheHint::kStreaming && get_pack_alignment<T>(Width) == kMaxVectorBytes;

// Loads Width elements from `address`, which must be aligned to get_pack_alignment<T>(Width).
template <int Width, CacheHint Hint, class T>
__device__ Pack<T, Width> load_pack(const T* address) {
  if constexpr (kUsesStreamingAccess<Hint, T, Width>) {
    const auto load_vector = [&](int i) { return __ldcs(reinterpret_cast<const uint4*>(address) + i); };
    return bit_cast_padded<Pack<T, Width>>(make_pack<uint4, sizeof(T) * Width / kMaxVectorBytes>(load_vector));
  } else if constexpr (Width > kPackWidth<char> && sizeof(T) == 1) {
    // Without the cast to uint4, nvcc emits one scalar load per byte for a pack of this size.
    return bit_cast_padded<Pack<T, Width>>(
        load_pack<sizeof(T) * Width / kMaxVectorBytes, Hint>(reinterpret_cast<const uint4*>(address)));
  } else {
    const auto aligned_pack = *reinterpret_cast<const AlignedPack<T, Width>*>(address);
    return aligned_pack.pack;
  }
}

// Stores `pack` at `address`, which must be aligned to get_pack_alignment<T>(Width).
template <CacheHint Hint, class T, int Width>
__device__ void store_pack(T* address, const Pack<T, Width>& pack) {
  if constexpr (kUsesStreamingAccess<Hint, T, Width>) {
    constexpr int kVectorCount = sizeof(T) * Width / kMaxVectorBytes;
    const auto vectors = bit_cast_padded<Pack<uint4, kVectorCount>>(pack);
#pragma unroll
    for (int i = 0; i < kVectorCount; ++i) __stcs(reinterpret_cast<uint4*>(address) + i, vectors[i]);
  } else {
    *reinterpret_cast<AlignedPack<T, Width>*>(address) = {pack};
  }
}

// Loads the calling thread's Width consecutive elements of `array`, which is in a blocked arrangement.
template <int Width, class T>
__device__ Pack<T, Width> load_blocked(const T* array) {
  return load_pack<Width, CacheHint::kDefault>(array + threadIdx.x * Width);
}

// Stores `pack` as the calling thread's Width consecutive elements of `array`.
template <class T, int Width>
__device__ void store_blocked(T* array, const Pack<T, Width>& pack) {
  store_pack<CacheHint::kDefault>(array + threadIdx.x * Width, pack);
}

// Returns the block's dynamic shared memory as a pointer to T.
template <class T>
__device__ T* get_dynamic_shared_memory() {
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

// Uninitialized storage for Count values of T. A __shared__ variable must not have a non-trivial constructor.
template <class T, int Count>
class SharedArray {
 public:
  __device__ T* data() { return reinterpret_cast<T*>(bytes_); }

  template <class Index>
  __device__ T& operator[](Index i) {
    return data()[i];
  }

 private:
  alignas(select_max(alignof(T), kMaxVectorBytes)) unsigned char bytes_[sizeof(T) * Count];
};

}  // namespace prim::detail
