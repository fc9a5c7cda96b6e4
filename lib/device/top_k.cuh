// Device-wide top-k. A radix select writes the first k keys in input order, and the sort then orders them. If k is a
// small fraction of a large input, one pass first computes the minimum of each chunk of keys, and only the k chunks
// with the smallest minima take part in the selection. No step depends on a sample or on the distribution of the keys.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include "lib/core/device_properties.h"
#include "lib/core/execution.h"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/sort.cuh"
#include "lib/device/top_k/chunks.cuh"
#include "lib/device/top_k/radix_select.cuh"
#include "lib/device/transform.cuh"

namespace prim {
namespace detail {

struct WriteChunkIndex {
  std::size_t* chunk_indices;

  __device__ void operator()(std::size_t rank, std::size_t index) const { chunk_indices[rank] = index; }
};

template <class Key, class Value, View Keys, View Values>
struct WriteSelectedItem {
  Keys keys;
  Values values;
  Key* selected_keys;
  Value* selected_values;

  __device__ void operator()(std::size_t rank, std::size_t index) const {
    const auto key = static_cast<Key>(load_element(keys, index));
    if constexpr (kHasValues<Value>) selected_values[rank] = static_cast<Value>(load_element(values, index));
    selected_keys[rank] = key;
  }
};

// The scratch layout for selecting `k` > 0 of `n` keys, with chunks of 2^`chunk_bits` keys unless `chunk_bits` is 0. It
// has counters for the selection of the keys and for that of the chunks.
template <class Key, class Value>
struct TopKLayout : ScratchLayout {
  TopKLayout(std::size_t n, std::size_t k, int chunk_bits, const DeviceProperties& device)
      : chunk_count(chunk_bits > 0 ? ceil_div(n, std::size_t{1} << chunk_bits) : 0),
        counters_offset(
            add_array<SelectCounters<KeyBits<Key>>>(chunk_bits > 0 || compute_select_blocks(n, device) > 1 ? 2 : 0)),
        zeroed_bytes(total_bytes),
        minima_offset(add_array<KeyBits<Key>>(chunk_count)),
        chunk_indices_offset(add_array<std::size_t>(chunk_bits > 0 ? k : 0)),
        sort_bytes(sort_scratch_bytes<Key, Value>(k)),
        sort_offset(add_array<std::byte>(sort_bytes)) {}

  std::size_t chunk_count, counters_offset, zeroed_bytes, minima_offset, chunk_indices_offset, sort_bytes, sort_offset;
};

// The array in which `k` elements of T are sorted. It is the view `Out` if that is an array of T, and otherwise
// scratch.
template <class T, View Out>
class TopKOutput {
 public:
  TopKOutput(Out out, std::size_t k, ScratchLayout& layout)
      : out_(out), size_(k), scratch_offset_(layout.add_array<T>(kIsStaged ? k : 0)) {}

  [[nodiscard]] T* get_array(const Scratch& scratch) const {
    if constexpr (std::is_same_v<Out, PointerView<T>>) {
      return out_.data;
    } else {
      return scratch.get_pointer<T>(scratch_offset_);
    }
  }

  // Enqueues the copy of a staged array to the view.
  void enqueue_copy(const Scratch& scratch) const {
    if constexpr (kIsStaged && !std::is_same_v<Out, DiscardView>)
      prim::copy(get_array(scratch), out_, size_, scratch.stream());
  }

 private:
  static constexpr bool kIsStaged = !std::is_same_v<Out, PointerView<T>> && kHasValues<T>;

  Out out_;
  std::size_t size_;
  std::size_t scratch_offset_;
};

// Enqueues the selection and the sort of the first `k` > 0 of `n` items in `order`. If `chunk_bits` is not 0, the input
// must have at least `k` chunks. `values` is unused if its elements are NoValue.
template <View Keys, View Values, View OutKeys, View OutValues>
void launch_top_k(Keys keys, Values values, OutKeys out_keys, OutValues out_values, std::size_t n, std::size_t k,
                  Order order, int chunk_bits, const Execution& execution,
                  const DeviceProperties& device = query_current_device()) {
  using Key = KnownElement<Keys, OutKeys>;
  using Value = KnownElement<Values, OutValues>;
  using Bits = KeyBits<Key>;
  TopKLayout<Key, Value> layout(n, k, chunk_bits, device);
  const TopKOutput<Key, OutKeys> key_output(out_keys, k, layout);
  const TopKOutput<Value, OutValues> value_output(out_values, k, layout);
  const Scratch scratch(layout.total_bytes, execution);
  const LaunchMode launch_mode = scratch.enqueue_zero_fill(layout.zeroed_bytes);
  auto* const counters = scratch.get_pointer<SelectCounters<Bits>>(layout.counters_offset);

  SelectInput<KeyReader<Key, Keys>> input{{keys, n, make_key_order<Key>(order, kHasValues<Value>)}, {}, n};
  if (chunk_bits > 0) {
    auto* const minima = scratch.get_pointer<Bits>(layout.minima_offset);
    auto* const chunk_indices = scratch.get_pointer<std::size_t>(layout.chunk_indices_offset);
    launch_chunk_minima(input.reader, chunk_bits, minima, execution.stream, launch_mode);
    const SelectInput<KeyReader<Bits, PointerView<Bits>>> chunk_input{
        {{minima}, layout.chunk_count, {}}, {}, layout.chunk_count};
    launch_radix_select(chunk_input, k, counters + 1, WriteChunkIndex{chunk_indices}, execution.stream, device);
    input.chunks = {chunk_indices, chunk_bits};
    input.size = k << chunk_bits;
  }

  const WriteSelectedItem<Key, Value, Keys, Values> write_item{keys, values, key_output.get_array(scratch),
                                                               value_output.get_array(scratch)};
  launch_radix_select(input, k, counters, write_item, execution.stream, device);
  dispatch_sort(write_item.selected_keys, write_item.selected_values, k, order,
                {execution.stream, {scratch.get_pointer<std::byte>(layout.sort_offset), layout.sort_bytes}}, device);
  key_output.enqueue_copy(scratch);
  value_output.enqueue_copy(scratch);
}

template <class Keys, class Values, class OutKeys, class OutValues>
constexpr bool check_top_k_types() {
  if constexpr (check_types<Keys, OutKeys>()) {
    constexpr bool kIsRadixKey = RadixKey<KnownElement<ViewType<Keys>, ViewType<OutKeys>>>;
    static_assert(kIsRadixKey, "prim: the keys of top_k must be integers, floats or doubles");
    if constexpr (kIsRadixKey) return check_types<Values, OutValues>();
  }
  return false;
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to select `k` of `n` keys of type Key on the current device. For
// top_k_pairs, pass the input's value type as Value.
template <class Key, class Value = detail::NoValue>
std::size_t top_k_scratch_bytes(std::size_t n, std::size_t k) {
  using namespace detail;
  if (k == 0) return 0;
  TopKLayout<Key, Value> layout(n, k, compute_chunk_bits(n, k), query_current_device());
  layout.template add_array<Key>(k);
  layout.template add_array<Value>(kHasValues<Value> ? k : 0);
  return layout.total_bytes;
}

// Writes the first `k` pairs that sort_pairs would give for the first `n` `keys` and `values` in `order` to `out_keys`
// and `out_values`, asynchronously on the stream of `execution`. No output may overlap an input. Throws Error if `k` is
// greater than `n`.
template <Sequence Keys, Sequence Values, Sequence OutKeys, Sequence OutValues>
void top_k_pairs(Keys&& keys, Values&& values, OutKeys&& out_keys, OutValues&& out_values, std::size_t n, std::size_t k,
                 Order order = Order::kDescending, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_top_k_types<Keys, Values, OutKeys, OutValues>()) {
    if (k > n) throw Error(cudaErrorInvalidValue, "k is " + std::to_string(k) + ", but n is only " + std::to_string(n));
    if (k == 0) return;
    launch_top_k(make_checked_view(keys, n), make_checked_view(values, n), make_checked_view(out_keys, k),
                 make_checked_view(out_values, k), n, k, order, compute_chunk_bits(n, k), execution);
  }
}

// Writes the first `k` keys that sort_keys would give for the first `n` elements of `in` in `order` to `out`,
// asynchronously on the stream of `execution`. `out` must not overlap `in`. Throws Error if `k` is greater than `n`.
template <Sequence In, Sequence Out>
void top_k(In&& in, Out&& out, std::size_t n, std::size_t k, Order order = Order::kDescending,
           const Execution& execution = {}) {
  prim::top_k_pairs(in, constant(detail::NoValue{}), out, discard(), n, k, order, execution);
}

}  // namespace prim
