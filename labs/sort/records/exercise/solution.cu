// A bitonic sorting network with a comparator.
#include <cstddef>

struct Point {
  float x;
  float y;
  float z;
  unsigned id;
};

constexpr unsigned kThreadsPerBlock = 256;

__device__ bool is_closer(const Point& a, const Point& b) {
  const float a_distance = a.x * a.x + a.y * a.y + a.z * a.z;
  const float b_distance = b.x * b.x + b.y * b.y + b.z * b.z;
  return a_distance < b_distance || (a_distance == b_distance && a.id < b.id);
}

// Orders records[i] and records[i ^ partner_mask]. An index of `n` or more is treated as an infinitely distant record.
__global__ void compare_exchange(Point* records, std::size_t n, std::size_t partner_mask) {
  const std::size_t low_index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t high_index = low_index ^ partner_mask;
  if (high_index < low_index || high_index >= n) return;
  const Point low_record = records[low_index];
  const Point high_record = records[high_index];
  if (is_closer(high_record, low_record)) {
    records[low_index] = high_record;
    records[high_index] = low_record;
  }
}

void solve(Point* records, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  for (std::size_t run_length = 1; run_length < n; run_length *= 2) {
    compare_exchange<<<block_count, kThreadsPerBlock>>>(records, n, 2 * run_length - 1);
    for (std::size_t stride = run_length / 2; stride > 0; stride /= 2) {
      compare_exchange<<<block_count, kThreadsPerBlock>>>(records, n, stride);
    }
  }
}
