// WMMA, mma and the transfers of tiles.
#pragma once

#include <mma.h>

#include <random>

#include "emulator/runtime/test_kernels.cuh"

namespace emulator::testing {

namespace wmma = nvcuda::wmma;

// A is 32 by 32 in row-major order, B and C likewise in column-major order. A product uses their top left corners.
constexpr int kMatrixStride = 32;
constexpr int kMatrixSize = kMatrixStride * kMatrixStride;

template <class Input, class Output>
struct alignas(32) MatrixOperands {
  Input a[kMatrixSize];
  Input b[kMatrixSize];
  Output c[kMatrixSize];
};

template <int M, int N, int K, class Precision, class Input, class Output>
__global__ void multiply_with_wmma(MatrixOperands<Input, Output>* operands) {
  wmma::fragment<wmma::matrix_a, M, N, K, Precision, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, M, N, K, Precision, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, M, N, K, Output> c;
  wmma::load_matrix_sync(a, operands->a, kMatrixStride);
  wmma::load_matrix_sync(b, operands->b, kMatrixStride);
  wmma::load_matrix_sync(c, operands->c, kMatrixStride, wmma::mem_col_major);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(operands->c, c, kMatrixStride, wmma::mem_col_major);
}

// Multiplies with the shape m16n8k16, and moves every operand through shared memory.
static __global__ void multiply_with_mma(MatrixOperands<half, half>* operands) {
  __shared__ MatrixOperands<half, half> tiles;
  const unsigned lane = threadIdx.x;
  if (lane == 0) tiles = *operands;
  __syncwarp();
  const half* const a_row = &tiles.a[lane % 16 * kMatrixStride + lane / 16 * 8];
  const unsigned column_offset = lane % 8 * kMatrixStride + lane / 8 % 2 * 8;
  asm volatile(
      "{ .reg .b32 a<4>, b<2>, c<2>;\n"
      "ldmatrix.sync.aligned.m8n8.x4.b16 {a0, a1, a2, a3}, [%0];\n"
      "ldmatrix.sync.aligned.m8n8.x2.b16 {b0, b1}, [%1];\n"
      "ldmatrix.sync.aligned.m8n8.x2.trans.b16 {c0, c1}, [%2];\n"
      "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {c0, c1}, {a0, a1, a2, a3}, {b0, b1}, {c0, c1};\n"
      "movmatrix.sync.aligned.m8n8.trans.b16 c0, c0;\n"
      "movmatrix.sync.aligned.m8n8.trans.b16 c1, c1;\n"
      "stmatrix.sync.aligned.m8n8.x2.b16 [%2], {c0, c1}; }" ::"l"(a_row),
      "l"(&tiles.b[column_offset]), "l"(&tiles.c[column_offset])
      : "memory");
  __syncwarp();
  for (unsigned index = lane; index < kMatrixSize; index += 32) operands->c[index] = tiles.c[index];
}

template <class Input, class Output>
MatrixOperands<Input, Output> run_product(void (*kernel)(MatrixOperands<Input, Output>*),
                                          MatrixOperands<Input, Output> operands) {
  auto* const device = reinterpret_cast<decltype(&operands)>(allocate_zeros(sizeof operands / sizeof(int)));
  EXPECT_SUCCESS(cudaMemcpy(device, &operands, sizeof operands, cudaMemcpyHostToDevice));
  kernel<<<1, 32>>>(device);
  EXPECT_SUCCESS(cudaMemcpy(&operands, device, sizeof operands, cudaMemcpyDeviceToHost));
  return operands;
}

// The operands are small random integers, so every type represents the result exactly.
template <class Input, class Output>
void expect_exact_product(void (*kernel)(MatrixOperands<Input, Output>*), int m, int n, int k) {
  std::mt19937 random(1);
  std::uniform_int_distribution<int> distribution(std::is_unsigned_v<Input> ? 120 : -7,
                                                  std::is_unsigned_v<Input> ? 140 : 7);
  MatrixOperands<Input, Output> operands;
  for (int index = 0; index < kMatrixSize; ++index) {
    operands.a[index] = static_cast<Input>(distribution(random));
    operands.b[index] = static_cast<Input>(distribution(random));
    operands.c[index] = static_cast<Output>(distribution(random));
  }
  const auto result = run_product(kernel, operands);
  for (int index = 0; index < kMatrixSize; ++index) {
    const int row = index % kMatrixStride;
    const int column = index / kMatrixStride;
    auto expected = static_cast<float>(operands.c[index]);
    for (int i = 0; i < k && row < m && column < n; ++i) {
      expected += static_cast<float>(operands.a[row * kMatrixStride + i]) *
                  static_cast<float>(operands.b[column * kMatrixStride + i]);
    }
    ASSERT_EQ(static_cast<float>(result.c[index]), expected) << "(" << row << ", " << column << ")";
  }
}

template <int M, int N, int K, class Input, class Output, class Precision = Input>
void expect_exact_wmma_product() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  expect_exact_product(multiply_with_wmma<M, N, K, Precision, Input, Output>, M, N, K);
}

TEST(Matrix, WmmaMultipliesEachShapeAndType) {
  expect_exact_wmma_product<16, 16, 16, half, float>();
  expect_exact_wmma_product<8, 32, 16, half, half>();
  expect_exact_wmma_product<32, 8, 16, __nv_bfloat16, float>();
  expect_exact_wmma_product<16, 16, 8, float, float, wmma::precision::tf32>();
  expect_exact_wmma_product<16, 16, 16, signed char, int>();
  expect_exact_wmma_product<8, 32, 16, unsigned char, int>();
  expect_exact_wmma_product<8, 8, 4, double, double>();
}

TEST(Matrix, MmaUsesTheLayoutOfLdmatrix) { expect_exact_product(multiply_with_mma, 16, 8, 16); }

TEST(Matrix, TensorCoresTruncateProductsTo25FractionBits) {
  MatrixOperands<half, float> operands;
  for (int index = 0; index < kMatrixSize; ++index) {
    operands.a[index] = index < kMatrixStride ? 0x1p-12F : 0x1p-13F;
    operands.b[index] = 0x1p-13F;
    operands.c[index] = 1;
  }
  const auto result = run_product(multiply_with_wmma<16, 16, 16, half, half, float>, operands);
  EXPECT_EQ(result.c[0], 1 + 0x1p-21F);
  EXPECT_EQ(result.c[1], 1);
}

}  // namespace emulator::testing
