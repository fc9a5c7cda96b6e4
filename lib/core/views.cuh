// A view is a sequence that a kernel reads or writes in packs of consecutive elements. Each view has these members:
//
//   value_type                      its element type in host code, which may be Opaque
//   kAccessWidth                    the number of elements per vectorized access, or 1 if accesses must be scalar
//   kStoredBytes                    the bytes of memory that are accessed per element
//   kIsWritable                     whether it has `store`
//   is_aligned(width, offset)       whether consecutive packs of `width` elements may start at index `offset`
//   load<Width, CacheHint>(offset)  returns the pack at `offset`, if the view is readable
//   store<CacheHint>(offset, pack)  writes `pack` at `offset`; elements are converted only by the innermost view
//
// Views own no elements. They can be nested, and the compiler inlines all levels into one kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
#include <type_traits>
#include <utility>

#include "lib/core/arithmetic.cuh"
#include "lib/core/invoke.cuh"
#include "lib/core/pack.cuh"

namespace prim::detail {

template <class V>
concept View = requires(const V view) {
  typename V::value_type;
  V::kAccessWidth;
  view.is_aligned(1, 0);
};

// A view of the array at `data`, in global or shared memory.
template <class T>
struct PointerView {
  using value_type = std::remove_const_t<T>;
  static constexpr int kAccessWidth = kPackWidth<T>;
  static constexpr std::size_t kStoredBytes = sizeof(T);
  static constexpr bool kIsWritable = !std::is_const_v<T>;
  T* data;

  [[nodiscard]] bool is_aligned(int width, int offset) const {
    return reinterpret_cast<std::uintptr_t>(data + offset) % get_pack_alignment<T>(width) == 0;
  }

  template <int Width, CacheHint Hint>
  __device__ Pack<value_type, Width> load(std::size_t offset) const {
    return load_pack<Width, Hint>(data + offset);
  }

  template <CacheHint Hint, class Item, int Width>
  __device__ void store(std::size_t offset, const Pack<Item, Width>& pack) const {
    if constexpr (std::is_same_v<Item, value_type>) {
      store_pack<Hint>(data + offset, pack);
    } else {
      store_pack<Hint>(data + offset, make_pack<value_type, Width>([&](int i) { return pack[i]; }));
    }
  }
};

// Returns element `index` of `view`, with a scalar load.
template <View V>
__device__ auto load_element(const V& view, std::size_t index) {
  return view.template load<1, CacheHint::kDefault>(index)[0];
}

// Writes `value` to element `index` of `view`, with a scalar store.
template <View V, class T>
__device__ void store_element(const V& view, std::size_t index, const T& value) {
  view.template store<CacheHint::kDefault>(index, Pack<T, 1>{{value}});
}

// A read-only view whose element i is generate(i).
template <class T, class Generate>
struct GeneratedView {
  using value_type = T;
  static constexpr int kAccessWidth = kPackWidth<T>;
  static constexpr std::size_t kStoredBytes = 0;
  static constexpr bool kIsWritable = false;
  Generate generate;

  [[nodiscard]] bool is_aligned(int /*width*/, int /*first*/) const { return true; }

  template <int Width, CacheHint Hint>
  __device__ Pack<T, Width> load(std::size_t offset) const {
    return make_pack<T, Width>([&](int i) { return generate(offset + static_cast<std::size_t>(i)); });
  }
};

template <class T>
struct CountingGenerator {
  T start;
  __device__ auto operator()(std::size_t index) const { return start + static_cast<T>(index); }
};

template <class T>
struct ConstantGenerator {
  T value;
  __device__ T operator()(std::size_t /*index*/) const { return value; }
};

// Whether `T` is a cuda::std::tuple or cuda::std::pair with `Size` members.
template <class T, std::size_t Size>
inline constexpr bool kIsTupleOfSize = false;
template <class... Ts, std::size_t Size>
inline constexpr bool kIsTupleOfSize<cuda::std::tuple<Ts...>, Size> = sizeof...(Ts) == Size;
template <class... Ts>
inline constexpr bool kIsTupleOfSize<cuda::std::pair<Ts...>, 2> = true;

// A view whose element i is the tuple of element i of each of `columns`.
template <View... Columns>
struct ZipView {
  using value_type = cuda::std::tuple<typename Columns::value_type...>;
  static constexpr int kAccessWidth = select_min(Columns::kAccessWidth...);
  static constexpr std::size_t kStoredBytes = (Columns::kStoredBytes + ...);
  static constexpr bool kIsWritable = (Columns::kIsWritable && ...);
  cuda::std::tuple<Columns...> columns;

  [[nodiscard]] bool is_aligned(int width, int offset) const {
    return cuda::std::apply([&](const auto&... column) { return (column.is_aligned(width, offset) && ...); }, columns);
  }

  template <int Width, CacheHint Hint>
  __device__ auto load(std::size_t offset) const {
    return load_columns<Width, Hint>(offset, std::index_sequence_for<Columns...>{});
  }

  template <CacheHint Hint, class Row, int Width>
  __device__ void store(std::size_t offset, const Pack<Row, Width>& rows) const {
    if constexpr (kIsTupleOfSize<Row, sizeof...(Columns)>) {
      store_columns<Hint>(offset, rows, std::index_sequence_for<Columns...>{});
    } else {
      store<Hint>(offset, make_pack<value_type, Width>([&](int i) { return rows[i]; }));
    }
  }

 private:
  // Loads each column with its own vectorized access, and assembles the tuples in registers.
  template <int Width, CacheHint Hint, std::size_t... Column>
  __device__ auto load_columns(std::size_t offset, std::index_sequence<Column...>) const {
    const cuda::std::tuple packs{cuda::std::get<Column>(columns).template load<Width, Hint>(offset)...};
    using Row = cuda::std::tuple<std::remove_cvref_t<decltype(cuda::std::get<Column>(packs)[0])>...>;
    return make_pack<Row, Width>([&](int i) { return Row{cuda::std::get<Column>(packs)[i]...}; });
  }

  template <CacheHint Hint, class Row, int Width, std::size_t... Column>
  __device__ void store_columns(std::size_t offset, const Pack<Row, Width>& rows,
                                std::index_sequence<Column...>) const {
    (store_column<Column, Hint>(offset, rows), ...);
  }

  template <std::size_t Column, CacheHint Hint, class Row, int Width>
  __device__ void store_column(std::size_t offset, const Pack<Row, Width>& rows) const {
    using T = cuda::std::tuple_element_t<Column, Row>;
    const auto pack = make_pack<T, Width>([&](int i) { return cuda::std::get<Column>(rows[i]); });
    cuda::std::get<Column>(columns).template store<Hint>(offset, pack);
  }
};

// Returns the pack of function(pack[i]).
template <class T, int Width, class Function>
__device__ auto transform_pack(const Pack<T, Width>& pack, const Function& function) {
  using Result = decltype(detail::invoke_on_element(function, pack[0]));
  return make_pack<Result, Width>([&](int i) { return detail::invoke_on_element(function, pack[i]); });
}

// A read-only view whose element i is function(base[i]).
template <View Base, class Function>
struct TransformView {
  using value_type = ElementResult<Function, typename Base::value_type>;
  static constexpr int kAccessWidth = Base::kAccessWidth;
  static constexpr std::size_t kStoredBytes = Base::kStoredBytes;
  static constexpr bool kIsWritable = false;
  Base base;
  Function function;

  [[nodiscard]] bool is_aligned(int width, int offset) const { return base.is_aligned(width, offset); }

  template <int Width, CacheHint Hint>
  __device__ auto load(std::size_t offset) const {
    return detail::transform_pack(base.template load<Width, Hint>(offset), function);
  }
};

// A write-only view that stores function(x) in base[i] when x is written to element i.
template <View Base, class Function>
struct TransformOutputView {
  using value_type = typename Base::value_type;
  static constexpr int kAccessWidth = Base::kAccessWidth;
  static constexpr std::size_t kStoredBytes = Base::kStoredBytes;
  static constexpr bool kIsWritable = Base::kIsWritable;
  Base base;
  Function function;

  [[nodiscard]] bool is_aligned(int width, int offset) const { return base.is_aligned(width, offset); }

  template <CacheHint Hint, class Item, int Width>
  __device__ void store(std::size_t offset, const Pack<Item, Width>& pack) const {
    base.template store<Hint>(offset, detail::transform_pack(pack, function));
  }
};

// A write-only view that ignores all stores. It has no element type of its own, and accepts values of any type.
struct DiscardView {
  struct Ignored {};
  using value_type = Ignored;
  static constexpr int kAccessWidth = kPackWidth<char>;
  static constexpr std::size_t kStoredBytes = 0;
  static constexpr bool kIsWritable = true;

  [[nodiscard]] bool is_aligned(int /*width*/, int /*offset*/) const { return true; }

  template <CacheHint Hint, class Item, int Width>
  __device__ void store(std::size_t /*offset*/, const Pack<Item, Width>& /*pack*/) const {}
};

// A view whose element i is base[map[i]].
template <View Base, View Map>
struct PermutationView {
  using value_type = typename Base::value_type;
  // With one element per lane, a warp's accesses to `base` are coalesced wherever `map` has locality.
  static constexpr int kAccessWidth = 1;
  static constexpr std::size_t kStoredBytes = Base::kStoredBytes + Map::kStoredBytes;
  static constexpr bool kIsWritable = Base::kIsWritable;
  Base base;
  Map map;

  [[nodiscard]] bool is_aligned(int /*width*/, int /*first*/) const { return true; }

  template <int Width, CacheHint Hint>
  __device__ auto load(std::size_t offset) const {
    return base.template load<1, CacheHint::kDefault>(static_cast<std::size_t>(load_element(map, offset)));
  }

  template <CacheHint Hint, class Item>
  __device__ void store(std::size_t offset, const Pack<Item, 1>& pack) const {
    base.template store<CacheHint::kDefault>(static_cast<std::size_t>(load_element(map, offset)), pack);
  }
};

}  // namespace prim::detail
