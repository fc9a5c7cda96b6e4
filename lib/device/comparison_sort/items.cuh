// The representation of keys and values in the registers and the shared memory of a comparison sort, and their
// transfers from and to global memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lib/block/merge_path.cuh"
#include "lib/core/invoke.cuh"
#include "lib/core/pack.cuh"
#include "lib/core/words.cuh"
#include "lib/device/sort/buffers.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// A key and its value as 32-bit words, so that the number of registers does not depend on the members of Key and Value.
template <class Key, class Value>
struct MergeItem {
  static constexpr int kKeyWords = kWordCount<Key>;
  static constexpr int kDataWords = kKeyWords + (kHasValues<Value> ? kWordCount<Value> : 0);
  // Without padding, items of 64 or 128 bytes would all start in the same one or two of the 32 banks.
  static constexpr int kWords = kDataWords + (kDataWords % 16 == 0 ? kPackWidth<std::uint32_t> : 0);

  alignas(get_pack_alignment<std::uint32_t>(kWords)) Pack<std::uint32_t, kWords> words;

  // Returns the T that starts at word `FirstWord`.
  template <class T, int FirstWord>
  [[nodiscard]] __device__ T get_field() const {
    return assemble_from_words<T>(make_pack<std::uint32_t, kWordCount<T>>([&](int i) { return words[FirstWord + i]; }));
  }

  template <int FirstWord, class T>
  __device__ void set_field(const T& field) {
    if constexpr (sizeof(T) == sizeof(std::uint16_t)) {
      // The load itself extends an integer. split_into_words would add an instruction that waits for each load.
      words[FirstWord] = bit_cast_padded<std::uint16_t>(field);
    } else {
      const Words<T> field_words = split_into_words(field);
#pragma unroll
      for (int i = 0; i < kWordCount<T>; ++i) words[FirstWord + i] = field_words[i];
    }
  }
};

template <class Key, class Value>
inline constexpr bool kComparesOneWord<MergeItem<Key, Value>> = kComparesOneWord<Key>;

// Compares the keys of two MergeItems with the user's comparator.
template <class Compare>
struct MergeItemLess {
  Compare less;

  template <class Key, class Value>
  __device__ bool operator()(const MergeItem<Key, Value>& left, const MergeItem<Key, Value>& right) const {
    return static_cast<bool>(
        detail::invoke_on_device(less, left.template get_field<Key, 0>(), right.template get_field<Key, 0>()));
  }
};

// The alignment at which the widest vectorized accesses that divide sizeof(T) can transfer a T. It exceeds alignof(T)
// for a struct such as four floats.
template <class T>
inline constexpr std::size_t kVectorAlignment = select_max(get_pack_alignment<char>(sizeof(T)), alignof(T));

// Loads and stores MergeItems in global memory. If IsVectorized, each array must be aligned to its kVectorAlignment.
template <class Key, class Value, bool IsVectorized>
class MergeItemAccessor {
  using Item = MergeItem<Key, Value>;

 public:
  [[nodiscard]] __device__ static Item load_item(SortBuffers<Key, Value> source) {
    Item item{};
    item.template set_field<0>(load_element(source.keys));
    if constexpr (kHasValues<Value>) item.template set_field<Item::kKeyWords>(load_element(source.values));
    return item;
  }

  __device__ static void store_item(SortBuffers<Key, Value> destination, Item item) {
    store_element(destination.keys, item.template get_field<Key, 0>());
    if constexpr (kHasValues<Value>)
      store_element(destination.values, item.template get_field<Value, Item::kKeyWords>());
  }

 private:
  // The bytes of a T, as the widest units that its alignment allows.
  template <class T, std::size_t Alignment = IsVectorized ? kVectorAlignment<T> : alignof(T)>
  struct Units {
    using Unit =
        std::conditional_t<(Alignment >= 8), std::conditional_t<(Alignment >= 16), uint4, uint2>,
                           std::conditional_t<(Alignment >= 4), unsigned,
                                              std::conditional_t<Alignment == 2, unsigned short, unsigned char>>>;
    Unit units[sizeof(T) / sizeof(Unit)];  // NOLINT(bugprone-sizeof-expression): T may be Unit.
  };

  template <class T>
  __device__ static T load_element(const T* address) {
    const Units<T> units = *reinterpret_cast<const Units<T>*>(address);
    return bit_cast_padded<T>(units);
  }

  template <class T>
  __device__ static void store_element(T* address, const T& element) {
    *reinterpret_cast<Units<T>*>(address) = bit_cast_padded<Units<T>>(element);
  }
};

// Calls body(accessor) with the fastest MergeItemAccessor that the alignment of `buffers` allows.
template <class Key, class Value, class Body>
__device__ void visit_item_accessor(SortBuffers<Key, Value> buffers, Body body) {
  if constexpr (kVectorAlignment<Key> > alignof(Key) || kVectorAlignment<Value> > alignof(Value)) {
    if (reinterpret_cast<std::uintptr_t>(buffers.keys) % kVectorAlignment<Key> != 0 ||
        reinterpret_cast<std::uintptr_t>(buffers.values) % kVectorAlignment<Value> != 0) {
      return body(MergeItemAccessor<Key, Value, false>{});
    }
  }
  body(MergeItemAccessor<Key, Value, true>{});
}

// Returns the index in its tile of the calling thread's first item in a warp-striped arrangement.
template <class Shape>
__device__ int get_warp_striped_index() {
  return get_warp_index() * kWarpSize * Shape::kItemsPerThread + get_lane_index();
}

// Stores the calling thread's `items` at `destination`, `Stride` items apart.
template <int Stride, class Item, int Count>
__device__ void store_thread_items(Item* destination, const Pack<Item, Count>& items) {
#pragma unroll
  for (int i = 0; i < Count; ++i) destination[static_cast<std::ptrdiff_t>(i) * Stride] = items[i];
}

// Copies the first `item_count` items of `tile` to `output`, from index `offset`. All threads must call it. It contains
// no barrier.
template <class Shape, class Key, class Value>
__device__ void store_merge_tile(const MergeItem<Key, Value>* tile, int item_count, SortBuffers<Key, Value> output,
                                 std::size_t offset) {
  const int remaining_count = item_count - get_thread_index();
  const SortBuffers<Key, Value> destination = output.add_offset(offset + threadIdx.x);
  visit_item_accessor(output, [&](const auto& accessor) {
#pragma unroll
    for (int row = 0; row < Shape::kItemsPerThread; ++row) {
      const int row_offset = row * Shape::kBlockThreads;
      if (row_offset < remaining_count)
        accessor.store_item(destination.add_offset(row_offset), tile[get_thread_index() + row_offset]);
    }
  });
}

}  // namespace prim::detail
