#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/core/zeroed_array.h"

namespace emulator {

// The byte offsets in [begin, end).
struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const ByteRange&) const = default;
};

// A set of byte offsets below a fixed size. It needs no memory while it is empty or full.
class ByteSet {
 public:
  ByteSet() = default;
  explicit ByteSet(std::size_t size) : size_(size) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_full() const { return count_ == size_; }
  [[nodiscard]] bool is_empty() const { return count_ == 0; }

  void insert(ByteRange range) {
    if (!is_full()) update(range, true);
  }
  void erase(ByteRange range) {
    if (!is_empty()) update(range, false);
  }
  void fill() { count_ = size_; }
  void clear() { count_ = 0; }

  // Returns how many offsets of `range` are in the set.
  [[nodiscard]] std::size_t count(ByteRange range) const;

  // Returns the maximal ranges of offsets in the set that are within `range`, in ascending order.
  [[nodiscard]] std::vector<ByteRange> list_ranges(ByteRange range) const;

  // Makes the offsets from `destination` on equal to the offsets `source_range` of `source`, which may be this set.
  void copy(std::size_t destination, const ByteSet& source, ByteRange source_range);

 private:
  void update(ByteRange range, bool is_member);

  std::size_t size_ = 0;
  std::size_t count_ = 0;
  ZeroedArray<std::uint64_t> words_;  // Valid only while the set is neither empty nor full.
  ByteRange used_words_;              // The indices of the words that may not be 0.
};

}  // namespace emulator
