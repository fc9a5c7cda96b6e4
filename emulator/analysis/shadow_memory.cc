#include "emulator/analysis/shadow_memory.h"

#include <algorithm>

namespace emulator {

void ShadowMemory::split_cells(unsigned shift, Segment first_segment) {
  const auto split_plane = [&]<class T>(ShadowPlane<T>& plane) {
    const ZeroedArray<T> old_cells = std::move(plane.cells);
    if (plane.max_segment < first_segment) return;
    plane.cells = allocate_zeroed<T>(count_cells(shift));
    for (std::size_t cell = 0; cell < count_cells(shift); ++cell)
      plane.cells[cell] = old_cells[cell >> (cell_shift_ - shift)];
  };
  for (AccessHistory* history : {&plain_reads, &atomic_writes, &atomic_reads}) {
    split_plane(history->latest);
    split_plane(history->farthest);
  }
  split_plane(plain_writes);
  split_plane(narrow_writes);
  split_plane(releases);
  cell_shift_ = shift;
}

}  // namespace emulator
