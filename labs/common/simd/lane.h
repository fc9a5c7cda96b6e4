#pragma once

#include <hwy/base.h>

#include <type_traits>

namespace problems {

// The fixed-width type with the representation of T. Highway has lanes of int64_t, but not of long long.
template <class T>
using Lane = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_signed_v<T>, hwy::SignedFromSize<sizeof(T)>, hwy::UnsignedFromSize<sizeof(T)>>>;

}  // namespace problems
