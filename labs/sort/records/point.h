#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>

namespace problems {

// A 16-byte record.
struct Point {
  float x;
  float y;
  float z;
  unsigned id;
};

__host__ __device__ inline float compute_squared_distance(const Point& record) {
  return record.x * record.x + record.y * record.y + record.z * record.z;
}

// Orders records by their distance from the origin, and those at the same distance by `id`.
struct IsCloser {
  __host__ __device__ bool operator()(const Point& a, const Point& b) const {
    const float a_distance = compute_squared_distance(a);
    const float b_distance = compute_squared_distance(b);
    return a_distance < b_distance || (a_distance == b_distance && a.id < b.id);
  }
};

// Returns an integer with the order of IsCloser. The bits of a non-negative float have the order of its value.
__host__ __device__ inline std::uint64_t make_sort_key(const Point& record) {
  const float distance = compute_squared_distance(record);
  std::uint32_t distance_bits = 0;
  std::memcpy(&distance_bits, &distance, sizeof distance);
  return std::uint64_t{distance_bits} << 32 | record.id;
}

}  // namespace problems
