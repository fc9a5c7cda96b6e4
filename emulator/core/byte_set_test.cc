#include "emulator/core/byte_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace emulator {
namespace {

TEST(ByteSet, AgreesWithAVectorOfFlagsUnderRandomOperations) {
  std::mt19937 random(7);
  for (const std::size_t size : {1U, 63U, 64U, 65U, 700U}) {
    ByteSet set(size);
    std::vector<char> flags(size);
    const auto draw_range = [&] {
      const std::size_t begin = random() % size;
      return ByteRange{begin, begin + random() % (size - begin + 1)};
    };
    for (int step = 0; step < 2000; ++step) {
      const ByteRange range = draw_range();
      const std::span elements = std::span(flags).subspan(range.begin, range.end - range.begin);
      const auto operation = random() % 16;
      if (operation < 2) {
        operation == 0 ? set.clear() : set.fill();
        std::ranges::fill(flags, static_cast<char>(operation));
      } else if (operation < 4) {
        const std::size_t destination = random() % (size - elements.size() + 1);
        set.copy(destination, set, range);
        std::ranges::copy(std::vector(elements.begin(), elements.end()), flags.data() + destination);
      } else {
        operation % 2 == 0 ? set.erase(range) : set.insert(range);
        std::ranges::fill(elements, static_cast<char>(operation % 2));
      }

      const ByteRange query = draw_range();
      std::vector<ByteRange> expected;
      for (std::size_t offset = query.begin; offset < query.end; ++offset) {
        if (flags[offset] == 0) continue;
        if (expected.empty() || expected.back().end != offset) expected.push_back({offset, offset});
        ++expected.back().end;
      }
      ASSERT_EQ(set.list_ranges(query), expected) << "size " << size << ", step " << step;
      ASSERT_EQ(set.count(query), std::count(flags.data() + query.begin, flags.data() + query.end, 1));
      ASSERT_EQ(set.count(), std::ranges::count(flags, 1));
    }
  }
}

}  // namespace
}  // namespace emulator
