#include "emulator/core/byte_set.h"

#include <algorithm>
#include <bit>

namespace emulator {
namespace {

constexpr std::size_t kWordBits = 64;
constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

// Calls `visit(word_index, bits)` for each word that `range` overlaps, with the bits of that word which are in `range`.
template <class Visit>
void for_each_word(ByteRange range, Visit visit) {
  for (std::size_t begin = range.begin; begin < range.end;) {
    const std::size_t bit_count = std::min(kWordBits - begin % kWordBits, range.end - begin);
    visit(begin / kWordBits, kAllBits >> (kWordBits - bit_count) << (begin % kWordBits));
    begin += bit_count;
  }
}

std::size_t count_bits(std::uint64_t bits) { return static_cast<std::size_t>(std::popcount(bits)); }

}  // namespace

void ByteSet::update(ByteRange range, bool is_member) {
  if (range.end - range.begin == size_) {
    count_ = is_member ? size_ : 0;
    return;
  }
  if (is_empty() || is_full()) {
    const std::size_t word_count = size_ / kWordBits + 1;
    if (!words_) words_ = allocate_zeroed<std::uint64_t>(word_count);
    if (is_full()) used_words_ = {0, word_count};
    if (used_words_.begin < used_words_.end) {
      std::fill(&words_[used_words_.begin], &words_[used_words_.end], is_full() ? kAllBits : 0);
    }
    if (is_empty()) used_words_ = {word_count, 0};
  }
  used_words_ = {std::min(used_words_.begin, range.begin / kWordBits),
                 std::max(used_words_.end, range.end / kWordBits + 1)};
  std::size_t changed_count = 0;
  for_each_word(range, [&](std::size_t index, std::uint64_t bits) {
    const std::uint64_t changed_bits = bits & (is_member ? ~words_[index] : words_[index]);
    words_[index] ^= changed_bits;
    changed_count += count_bits(changed_bits);
  });
  count_ = is_member ? count_ + changed_count : count_ - changed_count;
}

std::size_t ByteSet::count(ByteRange range) const {
  if (is_empty() || is_full()) return is_empty() ? 0 : range.end - range.begin;
  std::size_t total = 0;
  for_each_word(range, [&](std::size_t index, std::uint64_t bits) { total += count_bits(words_[index] & bits); });
  return total;
}

std::vector<ByteRange> ByteSet::list_ranges(ByteRange range) const {
  if (is_empty() || range.begin == range.end) return {};
  if (is_full()) return {range};
  std::vector<ByteRange> ranges;
  for_each_word(range, [&](std::size_t index, std::uint64_t bits) {
    for (std::uint64_t word = words_[index] & bits; word != 0;) {
      const auto first_bit = static_cast<std::size_t>(std::countr_zero(word));
      const std::size_t begin = index * kWordBits + first_bit;
      const std::size_t end = begin + static_cast<std::size_t>(std::countr_one(word >> first_bit));
      if (ranges.empty() || ranges.back().end != begin) ranges.push_back({begin, end});
      ranges.back().end = end;
      word &= word + (std::uint64_t{1} << first_bit);  // Clears the lowest run of set bits.
    }
  });
  return ranges;
}

void ByteSet::copy(std::size_t destination, const ByteSet& source, ByteRange source_range) {
  const std::vector<ByteRange> ranges = source.list_ranges(source_range);
  const auto translate = [&](ByteRange range) {
    return ByteRange{range.begin - source_range.begin + destination, range.end - source_range.begin + destination};
  };
  if (ranges.size() != 1 || ranges.front() != source_range) erase(translate(source_range));
  for (const ByteRange range : ranges) insert(translate(range));
}

}  // namespace emulator
