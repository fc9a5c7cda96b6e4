// How the matrix instructions distribute a matrix over the registers of a warp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

enum class MatrixElement : std::uint8_t { kF16, kBf16, kTf32, kF32, kF64, kS8, kU8, kS32 };

// The operands of D = A * B + C. D is laid out as C.
enum class MatrixRole : std::uint8_t { kA, kB, kC };

// A is m by k, B is k by n, and C is m by n. It is packed to fit in Instruction::options.
struct MatrixShape {
  std::uint8_t m;
  std::uint8_t n;
  std::uint8_t k : 7;
  bool is_wmma : 1;
};

// B is represented by its transpose, so that a lane holds runs of consecutive elements of a row.
struct MatrixPosition {
  unsigned row;
  unsigned column;
};

struct Fragment {
  MatrixShape shape;
  MatrixRole role : 4;
  MatrixElement element : 4;

  [[nodiscard]] unsigned row_count() const { return role == MatrixRole::kB ? shape.n : shape.m; }
  [[nodiscard]] unsigned column_count() const { return role == MatrixRole::kC ? shape.n : shape.k; }
  [[nodiscard]] unsigned element_bytes() const;
  [[nodiscard]] unsigned register_bytes() const { return element == MatrixElement::kF64 ? 8 : 4; }
  [[nodiscard]] unsigned run_length() const { return role == MatrixRole::kC ? 2 : register_bytes() / element_bytes(); }

  // The hardware computes the transpose of an 8 by 32 product, so the runs of its accumulator lie along columns.
  [[nodiscard]] bool has_transposed_tiles() const { return role == MatrixRole::kC && shape.n == 32; }

  // The elements of each lane. Any beyond `distinct_element_count` repeat the first ones.
  [[nodiscard]] unsigned distinct_element_count() const { return row_count() * column_count() / kLanes; }
  [[nodiscard]] unsigned register_count() const;

  // Returns the position of element `index` of lane 0, and the displacement from it of the same element of `lane`.
  [[nodiscard]] MatrixPosition get_origin(unsigned index) const;
  [[nodiscard]] MatrixPosition get_displacement(unsigned lane) const;

  // Returns element `index` of lane 0, if the fragment's first register is operand `first_operand`. The same element of
  // each further lane follows at `register_bytes`.
  [[nodiscard]] std::byte* locate_element(Operands operands, std::size_t first_operand, unsigned index) const {
    const unsigned offset = index * element_bytes();
    return operands.get<std::byte>(first_operand + offset / register_bytes()) + offset % register_bytes();
  }
};

// Return the shape and the element types that the modifiers of `instruction` name. The shape is nullopt if it is absent
// or not supported, and the list is empty if a type is not supported.
std::optional<MatrixShape> parse_matrix_shape(const ptx::Instruction& instruction);
std::vector<MatrixElement> parse_matrix_elements(const ptx::Instruction& instruction);

// Appends the registers of the vector `operand` to `list`. Returns whether they are as many as `fragment` has.
bool append_fragment(std::vector<TypedOperand>& list, const ptx::Operand& operand, Fragment fragment);

// Makes `semantics`, whose operands are complete, those of an instruction that the whole warp executes together. Its
// handler must return at once unless wait_for_whole_warp returns true.
Semantics require_whole_warp(Semantics semantics);

// Returns whether `lanes` are the whole warp. If they are not, suspends them until the others reach `instruction`.
bool wait_for_whole_warp(Warp& warp, const Instruction& instruction, LaneMask lanes);

}  // namespace emulator
