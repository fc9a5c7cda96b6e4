// Tests the segmented and keyed primitives on more than 2^32 elements, segments and runs. Views generate the inputs.
#include "lib/device/reduce.cuh"
#include "lib/device/reduce_by_key.cuh"
#include "lib/device/scan_by_key.cuh"
#include "lib/device/segmented_reduce.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

// A multiple of every length in kLargeRunLengths.
constexpr std::size_t kLargeSegmentedSize = (std::size_t{1} << 32) + 1'000'002'704;
constexpr std::size_t kLargeRunLengths[] = {1, 10'000, kLargeSegmentedSize};

// Folds a value into a byte. 251 does not divide 2^32, so a value that is truncated to 32 bits gives another byte.
struct ComputeSumResidue {
  __host__ __device__ unsigned char operator()(std::size_t value) const {
    return static_cast<unsigned char>(value % 251);
  }
};

struct GetRunIndex {
  std::size_t run_length;
  __device__ std::size_t operator()(std::size_t index) const { return index / run_length; }
};

struct GetRunOffset {
  std::size_t run_length;
  __device__ std::size_t operator()(std::size_t run) const { return run * run_length; }
};

// Returns the sum of the integers in [begin, end), modulo 2^64.
__device__ std::size_t sum_index_range(std::size_t begin, std::size_t end) {
  const std::size_t length = end - begin;
  return length % 2 == 0 ? length / 2 * (begin + end - 1) : (begin + end - 1) / 2 * length;
}

struct SumRunIndices {
  std::size_t run_length;
  __device__ std::size_t operator()(std::size_t run) const {
    return sum_index_range(run * run_length, (run + 1) * run_length);
  }
};

struct SumRunPrefix {
  std::size_t run_length;
  __device__ std::size_t operator()(std::size_t index) const {
    return sum_index_range(index - index % run_length, index + 1);
  }
};

struct HasIncorrectResidue {
  __device__ bool operator()(unsigned char residue, std::size_t expected) const {
    return residue != ComputeSumResidue{}(expected);
  }
};

class LargeSegmentedTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (query_free_bytes() < 3 * kLargeSegmentedSize) GTEST_SKIP() << "needs 16 GB of GPU memory";
  }

  void TearDown() override { release_scratch(); }

  // Returns `size` bytes that no residue equals.
  static DeviceArray<unsigned char> make_poisoned_residues(std::size_t size) {
    DeviceArray<unsigned char> residues(size);
    detail::check_status(cudaMemset(residues.data(), 0xff, size), "cudaMemset");
    return residues;
  }

  template <class Expected>
  static std::size_t count_errors(const DeviceArray<unsigned char>& residues, Expected expected, std::size_t n) {
    const DeviceArray<std::size_t> error_count(1);
    prim::reduce(transformed(zip(residues.data(), expected), HasIncorrectResidue{}), error_count.data(), n);
    return error_count.read_element(0);
  }
};

TEST_F(LargeSegmentedTest, SegmentedReduce) {
  for (const std::size_t run_length : kLargeRunLengths) {
    const std::size_t segment_count = kLargeSegmentedSize / run_length;
    const auto sums = make_poisoned_residues(segment_count);
    segmented_reduce(counting(), transformed(counting(), GetRunOffset{run_length}),
                     transformed_output(sums.data(), ComputeSumResidue{}), kLargeSegmentedSize, segment_count);
    EXPECT_EQ(count_errors(sums, transformed(counting(), SumRunIndices{run_length}), segment_count), 0U) << run_length;
  }
}

TEST_F(LargeSegmentedTest, ReduceByKey) {
  const DeviceArray<std::size_t> count(1);
  for (const std::size_t run_length : kLargeRunLengths) {
    const std::size_t run_count = kLargeSegmentedSize / run_length;
    const auto keys = make_poisoned_residues(run_count);
    const auto sums = make_poisoned_residues(run_count);
    reduce_by_key(transformed(counting(), GetRunIndex{run_length}), counting(),
                  transformed_output(keys.data(), ComputeSumResidue{}),
                  transformed_output(sums.data(), ComputeSumResidue{}), count.data(), kLargeSegmentedSize);
    EXPECT_EQ(count.read_element(0), run_count);
    EXPECT_EQ(count_errors(keys, counting(), run_count), 0U) << run_length;
    EXPECT_EQ(count_errors(sums, transformed(counting(), SumRunIndices{run_length}), run_count), 0U) << run_length;
  }
}

TEST_F(LargeSegmentedTest, RunLengthEncodeOfOneRun) {
  const DeviceArray<std::size_t> results(3);
  run_length_encode(constant(7), results.data(), results.data() + 1, results.data() + 2, kLargeSegmentedSize);
  EXPECT_EQ(results.read_elements(), (std::vector<std::size_t>{7, kLargeSegmentedSize, 1}));
}

TEST_F(LargeSegmentedTest, InclusiveScanByKey) {
  for (const std::size_t run_length : kLargeRunLengths) {
    const auto sums = make_poisoned_residues(kLargeSegmentedSize);
    inclusive_scan_by_key(transformed(counting(), GetRunIndex{run_length}), counting(),
                          transformed_output(sums.data(), ComputeSumResidue{}), kLargeSegmentedSize);
    EXPECT_EQ(count_errors(sums, transformed(counting(), SumRunPrefix{run_length}), kLargeSegmentedSize), 0U)
        << run_length;
  }
}

}  // namespace
}  // namespace prim::testing
