// Sort the n records in place, by their distance from the origin. Records at the same distance are ordered by `id`,
// which is unique. The coordinates are small integers, so x * x + y * y + z * z is exact.
//
// `records` is a device pointer, and n >= 1.
#include <cstddef>

struct Point {
  float x;
  float y;
  float z;
  unsigned id;
};

void solve(Point* records, std::size_t n) {
  // TODO
}
