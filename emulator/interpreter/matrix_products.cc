// mma and wmma.mma, with the arithmetic of an H100's tensor cores.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "emulator/arithmetic/half.h"
#include "emulator/interpreter/matrix_fragment.h"
#include "emulator/interpreter/selection.h"

namespace emulator {
namespace {

constexpr unsigned kMaxMatrixExtent = 32;
constexpr FloatLayout kSingleLayout{8, 23};

// Every element type is exact in double precision.
using Matrix = std::array<std::array<double, kMaxMatrixExtent>, kMaxMatrixExtent>;

// The options of multiply_matrices. B has the type of A unless their signedness differs, and D has that of C unless one
// is .f16 and the other .f32.
struct MatrixProduct {
  MatrixShape shape;
  MatrixElement a_element : 3;
  MatrixElement c_element : 3;
  bool has_mixed_types : 1;
  bool saturates : 1;

  [[nodiscard]] std::array<Fragment, 4> list_fragments() const {
    using enum MatrixElement;
    const bool is_integer = c_element == kS32;
    const MatrixElement b_element = has_mixed_types && is_integer ? (a_element == kS8 ? kU8 : kS8) : a_element;
    const MatrixElement d_element = has_mixed_types && !is_integer ? (c_element == kF16 ? kF32 : kF16) : c_element;
    return {{Fragment{shape, MatrixRole::kC, d_element}, Fragment{shape, MatrixRole::kA, a_element},
             Fragment{shape, MatrixRole::kB, b_element}, Fragment{shape, MatrixRole::kC, c_element}}};
  }
};

template <class T>
T read_unaligned(const std::byte* data) {
  T value;
  std::memcpy(&value, data, sizeof value);
  return value;
}

double decode_matrix_element(const std::byte* data, MatrixElement element) {
  switch (element) {
    case MatrixElement::kF16:
      return static_cast<float>(read_unaligned<_Float16>(data));
    case MatrixElement::kBf16:
      return decode_bfloat(read_unaligned<std::uint16_t>(data));
    case MatrixElement::kTf32:
      return std::bit_cast<float>(read_unaligned<std::uint32_t>(data) & 0xFFFFE000);
    case MatrixElement::kF32:
      return read_unaligned<float>(data);
    case MatrixElement::kS8:
      return read_unaligned<std::int8_t>(data);
    case MatrixElement::kU8:
      return read_unaligned<std::uint8_t>(data);
    case MatrixElement::kS32:
      return read_unaligned<std::int32_t>(data);
    default:
      return read_unaligned<double>(data);
  }
}

// A .f32 result is truncated, but still overflows to infinity.
std::uint64_t encode_matrix_element(double value, MatrixElement element, bool saturates) {
  using Limits = std::numeric_limits<std::int32_t>;
  switch (element) {
    case MatrixElement::kF16:
      return encode_half(value);
    case MatrixElement::kF32:
      return encode_float(value, kSingleLayout,
                          std::abs(value) < 0x1p128 ? Rounding::kTowardZero : Rounding::kNearestEven);
    case MatrixElement::kS32:
      if (saturates) value = std::clamp<double>(value, Limits::min(), Limits::max());
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
    default:
      return std::bit_cast<std::uint64_t>(value);
  }
}

// Calls `visit(data, position)` for each distinct element of `fragment`, whose first register is `first_operand`.
template <class Visit>
void for_each_matrix_element(Operands operands, std::size_t first_operand, Fragment fragment, Visit visit) {
  LaneArray<MatrixPosition> displacements;
  for (unsigned lane = 0; lane < kLanes; ++lane) displacements[lane] = fragment.get_displacement(lane);
  for (unsigned index = 0; index < fragment.distinct_element_count(); ++index) {
    const MatrixPosition origin = fragment.get_origin(index);
    std::byte* data = fragment.locate_element(operands, first_operand, index);
    for (const auto [row, column] : displacements) {
      visit(data, MatrixPosition{origin.row + row, origin.column + column});
      data += fragment.register_bytes();
    }
  }
}

// Returns 2 to the power of the exponent with which `value` is encoded as `element`, or 0 if `value` is 0.
double get_binade(double value, MatrixElement element) {
  const double power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & 0x7FF0'0000'0000'0000);
  return value == 0 ? 0 : std::clamp(power, element == MatrixElement::kF16 ? 0x1p-14 : 0x1p-126, 0x1p127);
}

// Adds to `sums` the products of `a_row` and the columns of `b`, for the indices in [begin, end) of the inner
// dimension. A tensor core aligns the exact products and the addend to their largest exponent, without normalizing a
// product, and truncates each to 25 fraction bits.
void accumulate_aligned(const MatrixProduct& product, const Matrix::value_type& a_row, const Matrix& b,
                        const Matrix& b_binades, unsigned begin, unsigned end, Matrix::value_type& sums) {
  const unsigned column_count = product.shape.n;
  Matrix::value_type scales;
  for (unsigned n = 0; n < column_count; ++n) scales[n] = std::max(get_binade(sums[n], product.c_element), 0x1p-133);
  for (unsigned k = begin; k < end; ++k) {
    const double a_binade = get_binade(a_row[k], product.a_element);
    for (unsigned n = 0; n < column_count; ++n) scales[n] = std::max(scales[n], a_binade * b_binades[k][n]);
  }
  // The units are integers below 2^32, or not finite.
  const auto truncate = [&](unsigned n, auto get_terms) {
    const __m256d scaled = get_terms() * _mm256_loadu_pd(&scales[n]);
    return _mm256_round_pd(scaled, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
  };
  for (unsigned n = 0; n < column_count; ++n) scales[n] = 0x1p25 / scales[n];
  for (unsigned n = 0; n < column_count; n += 4) {
    __m256d units = truncate(n, [&] { return _mm256_loadu_pd(&sums[n]); });
    for (unsigned k = begin; k < end; ++k) units += truncate(n, [&] { return a_row[k] * _mm256_loadu_pd(&b[k][n]); });
    _mm256_storeu_pd(&sums[n], units / _mm256_loadu_pd(&scales[n]));
  }
}

void accumulate_reduced_precision(const MatrixProduct& product, const Matrix& a, const Matrix& b, Matrix& c) {
  const MatrixShape shape = product.shape;
  Matrix b_binades;
  for (unsigned k = 0; k < shape.k; ++k) {
    for (unsigned n = 0; n < shape.n; ++n) b_binades[k][n] = get_binade(b[k][n], product.a_element);
  }
  // wmma multiplies .tf32 matrices with two instructions.
  const unsigned step = shape.is_wmma && product.a_element == MatrixElement::kTf32 ? 4 : shape.k;
  for (unsigned m = 0; m < shape.m; ++m) {
    for (unsigned k = 0; k < shape.k; k += step) {
      for (unsigned n = 0; k != 0 && n < shape.n; ++n) {
        c[m][n] =
            std::bit_cast<float>(static_cast<std::uint32_t>(encode_matrix_element(c[m][n], product.c_element, false)));
      }
      accumulate_aligned(product, a[m], b, b_binades, k, k + step, c[m]);
    }
  }
}

// The operands are the registers of D, A, B and C.
void multiply_matrices(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (!wait_for_whole_warp(warp, instruction, lanes)) return;
  const auto product = std::bit_cast<MatrixProduct>(instruction.options);
  const std::array<Fragment, 4> fragments = product.list_fragments();
  std::array<Matrix, 3> inputs;
  std::size_t first_operand = fragments[0].register_count();
  for (const Fragment fragment : std::span(fragments).subspan(1)) {
    Matrix& matrix = inputs[std::to_underlying(fragment.role)];
    for_each_matrix_element(operands, first_operand, fragment, [&](const std::byte* data, MatrixPosition position) {
      if (fragment.role == MatrixRole::kB) std::swap(position.row, position.column);
      matrix[position.row][position.column] = decode_matrix_element(data, fragment.element);
    });
    first_operand += fragment.register_count();
  }
  auto& [a, b, c] = inputs;
  if (product.a_element <= MatrixElement::kTf32) {
    accumulate_reduced_precision(product, a, b, c);
  } else {
    for (unsigned m = 0; m < product.shape.m; ++m) {
      for (unsigned k = 0; k < product.shape.k; ++k) {
        for (unsigned n = 0; n < product.shape.n; ++n) c[m][n] = std::fma(a[m][k], b[k][n], c[m][n]);
      }
    }
  }
  const std::size_t result_bytes = fragments[0].element_bytes();
  for_each_matrix_element(operands, 0, fragments[0], [&](std::byte* data, MatrixPosition position) {
    const std::uint64_t bits =
        encode_matrix_element(c[position.row][position.column], fragments[0].element, product.saturates);
    std::memcpy(data, &bits, result_bytes);
  });
}

}  // namespace

std::optional<Semantics> select_matrix_product(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  if (instruction.opcode != "mma" && (instruction.opcode != "wmma" || !instruction.has_modifier("mma")))
    return std::nullopt;
  const std::optional<MatrixShape> shape = parse_matrix_shape(instruction);
  std::vector<MatrixElement> elements = parse_matrix_elements(instruction);
  if (elements.size() == 2)
    elements.insert(elements.begin() + 1, 2, MatrixElement::kF16);  // wmma omits A and B's .f16.
  const bool has_directed_rounding =
      instruction.has_modifier("rz") || instruction.has_modifier("rm") || instruction.has_modifier("rp");
  if (!shape || elements.size() != 4 || instruction.operands.size() != 4 || has_directed_rounding) return std::nullopt;

  const MatrixProduct product{*shape, elements[1], elements[3],
                              elements[1] != elements[2] || elements[0] != elements[3],
                              instruction.has_modifier("satfinite")};
  Semantics semantics{.handler = multiply_matrices, .options = std::bit_cast<std::uint32_t>(product)};
  const std::array<Fragment, 4> fragments = product.list_fragments();
  for (std::size_t index = 0; index < fragments.size(); ++index) {
    auto& list = index == 0 ? semantics.destinations : semantics.sources;
    if (!append_fragment(list, instruction.operands[index], fragments[index])) return std::nullopt;
  }
  return require_whole_warp(std::move(semantics));
}

}  // namespace emulator
