// Divides the index range of a loop among OpenMP's threads.
#pragma once

#include <omp.h>

#include <cstddef>
#include <numeric>
#include <vector>

namespace problems {

// Returns the number of threads for a loop over `bytes` of memory: one or all. libgomp ends the threads that a smaller
// team does not use, and the next loop would have to create them again.
inline std::size_t choose_thread_count(std::size_t bytes) {
  // Below this size, one core finishes in about the time that waking and joining the other threads takes.
  constexpr std::size_t kMinParallelBytes = std::size_t{256} << 10;
  return bytes < kMinParallelBytes ? 1 : static_cast<std::size_t>(omp_get_max_threads());
}

// Partitions [0, n) into `chunk_count` contiguous ranges, and calls `body(chunk, begin, end)` for each, in parallel.
template <class Body>
void for_each_chunk(std::size_t n, std::size_t chunk_count, Body body) {
  if (chunk_count == 1) return body(0, 0, n);
#pragma omp parallel for schedule(static)
  for (std::size_t chunk = 0; chunk < chunk_count; ++chunk) {
    body(chunk, n * chunk / chunk_count, n * (chunk + 1) / chunk_count);
  }
}

// Partitions [0, n) into one contiguous range for each thread, and calls `body(begin, end)` for each. The work for one
// index accesses `bytes_per_index` of memory.
template <class Body>
void for_each_thread_range(std::size_t n, std::size_t bytes_per_index, Body body) {
  for_each_chunk(n, choose_thread_count(n * bytes_per_index),
                 [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) { body(begin, end); });
}

// Like for_each_thread_range(), but returns `init` combined by `op` with the result of each `reduce_range(begin, end)`.
// The results are combined in index order, so a floating-point sum does not depend on the threads' timing.
template <class T, class Op, class ReduceRange>
T reduce_thread_ranges(std::size_t n, std::size_t bytes_per_index, T init, Op op, ReduceRange reduce_range) {
  const std::size_t thread_count = choose_thread_count(n * bytes_per_index);
  if (thread_count == 1) return op(init, reduce_range(0, n));
  std::vector<T> aggregates(thread_count);
  for_each_chunk(n, thread_count, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    aggregates[chunk] = reduce_range(begin, end);
  });
  return std::accumulate(aggregates.begin(), aggregates.end(), init, op);
}

}  // namespace problems
