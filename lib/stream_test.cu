// Tests of concurrent streams, host threads and CUDA graphs. Most need a GPU, because they are too large to emulate.
#include <cuda/std/functional>
#include <latch>
#include <thread>

#include "lib/prim.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

// Returns floats of many magnitudes, whose sum depends on the association of its terms.
struct GenerateMixedMagnitudes {
  __host__ __device__ float operator()(unsigned index) const {
    return 1.0F / static_cast<float>(index * 2654435761U % 1000 + 1);
  }
};

struct IsNotEqual {
  __host__ __device__ unsigned operator()(float left, float right) const { return left != right ? 1 : 0; }
};

class StreamTest : public ::testing::Test {
 protected:
  StreamTest() {
    for (cudaStream_t* each_stream : {&stream, &other_stream})
      cudaStreamCreateWithFlags(each_stream, cudaStreamNonBlocking);
  }
  ~StreamTest() override {
    for (cudaStream_t each_stream : {stream, other_stream}) cudaStreamDestroy(each_stream);
  }

  cudaStream_t stream = nullptr;
  cudaStream_t other_stream = nullptr;
};

// The sizes select small tiles, large tiles, and large tiles with prefetch blocks.
TEST_F(StreamTest, FloatScanIsBitwiseReproducibleUnderConcurrentLoad) {
  constexpr std::size_t kRunCount = 1000;
  constexpr std::size_t kBackgroundSize = 5'000'000;
  const DeviceArray<float> background_output(kBackgroundSize);
  for (const std::size_t n : {100'003U, 3'000'017U, 20'000'003U}) {
    const DeviceArray<float> in(n);
    const DeviceArray<float> first_output(n);
    const DeviceArray<float> repeated_output(n);
    const DeviceArray<unsigned> mismatch_counts(kRunCount);
    prim::transform(counting(0U), in.data(), n, GenerateMixedMagnitudes{}, stream);
    prim::inclusive_scan(in.data(), first_output.data(), n, {}, stream);
    for (std::size_t run = 0; run < kRunCount; ++run) {
      if (run % 2 == 1)
        prim::inclusive_scan(constant(1.0F), background_output.data(), kBackgroundSize - run * 4000, {}, other_stream);
      prim::inclusive_scan(in.data(), repeated_output.data(), n, {}, stream);
      prim::reduce(transformed(zip(first_output.data(), repeated_output.data()), IsNotEqual{}),
                   mismatch_counts.data() + run, n, 0, {}, stream);
    }
    EXPECT_EQ(mismatch_counts.read_elements(), std::vector(kRunCount, 0U)) << "n = " << n;
    EXPECT_GT(first_output.read_element(n - 1), static_cast<float>(n) / 200);
  }
}

// Maps `index` to a permutation of [0, n). `n` must be prime.
struct PermuteByStride {
  unsigned n;
  __host__ __device__ unsigned operator()(std::size_t index) const {
    return static_cast<unsigned>(index * 7'368'787 % n);
  }
};

// The kernels of the unselected path exit early. Later work must still wait for the direct copy, and each call must
// wait for its own sample.
TEST_F(StreamTest, AlternatingPathsPreserveStreamOrder) {
  constexpr unsigned kSize = 20'000'003;
  constexpr unsigned kRoundCount = 200;
  const DeviceArray<unsigned> identity_map(kSize);
  const DeviceArray<unsigned> strided_map(kSize);
  const DeviceArray<unsigned> scattered_values(kSize);
  const DeviceArray<unsigned> gathered_values(kSize);
  const DeviceArray<unsigned> match_counts(kRoundCount);
  prim::copy(counting(0U), identity_map.data(), kSize, stream);
  prim::transform(counting(), strided_map.data(), kSize, PermuteByStride{kSize}, stream);
  for (unsigned round = 0; round < kRoundCount; ++round) {
    const unsigned* const map = round % 2 == 0 ? identity_map.data() : strided_map.data();
    prim::scatter(counting(round), map, scattered_values.data(), kSize, stream);
    prim::gather(scattered_values.data(), map, gathered_values.data(), kSize, stream);
    prim::reduce(transformed(zip(gathered_values.data(), counting(round)), cuda::std::equal_to<>{}),
                 match_counts.data() + round, kSize, 0, {}, stream);
  }
  EXPECT_EQ(match_counts.read_elements(), std::vector(kRoundCount, kSize));
}

TEST_F(StreamTest, CaptureDoesNotUseTheStreamsCachedBlock) {
  const auto get_address = [&] { return detail::Scratch(100, stream).get_pointer<std::byte>(); };
  const std::byte* const cached_address = get_address();
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_NE(get_address(), cached_address);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  cudaGraphDestroy(graph);
  EXPECT_EQ(get_address(), cached_address);
}

// Each thread exits with work pending on cudaStreamPerThread, often while other threads still enqueue calls.
TEST_F(StreamTest, ThreadsThatShareAStreamComputeCorrectSums) {
  constexpr int kRoundCount = 100;
  constexpr std::size_t kThreadCount = 4;
  constexpr std::size_t kRunCount = 60;
  constexpr std::size_t kSize = 300'000;
  std::vector<std::size_t> expected(kThreadCount * kRunCount);
  for (std::size_t run = 0; run < expected.size(); ++run) expected[run] = run * kSize;

  // A memory pool allocation on the legacy stream would make the driver deadlock when one of the threads exits.
  prim::inclusive_scan(constant(1U), DeviceArray<unsigned>(1 << 25).data(), 1 << 25);

  for (int round = 0; round < kRoundCount; ++round) {
    const DeviceArray<std::size_t> sums(expected.size());
    prim::fill(sums.data(), expected.size(), 1, stream);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    std::vector<std::jthread> threads;
    threads.reserve(kThreadCount);
    for (std::size_t thread = 0; thread < kThreadCount; ++thread) {
      threads.emplace_back([&, thread] {
        for (std::size_t run = thread * kRunCount; run < (thread + 1) * kRunCount; ++run) {
          prim::reduce(constant(run), sums.data() + run, kSize, 0, {}, run % 2 == 0 ? stream : cudaStreamPerThread);
          if (run % 19 == 0) release_scratch();
        }
      });
    }
    threads.clear();
    ASSERT_EQ(sums.read_elements(), expected);
  }
}

TEST_F(StreamTest, ReleaseScratchSynchronizesAllStreamsAndFreesMemory) {
  constexpr std::size_t kLongRunningSize = 4'000'000'000;
  constexpr std::size_t kScratchBytes = 256 << 20;
  const DeviceArray<float> sum(1);
  const auto reduce_and_release_scratch = [&](cudaStream_t busy_stream, std::size_t bytes) {
    {
      const detail::Scratch scratch(bytes, busy_stream);
      prim::reduce(transformed(counting(0U), GenerateMixedMagnitudes{}), sum.data(), kLongRunningSize, 0, {},
                   busy_stream);
    }
    release_scratch();
  };
  reduce_and_release_scratch(stream, 0);  // A warm-up call, because loading the kernels allocates memory.
  const std::size_t initial_free_bytes = query_free_bytes();
  for (cudaStream_t busy_stream : {stream, other_stream, cudaStreamPerThread, cudaStreamLegacy}) {
    reduce_and_release_scratch(busy_stream, kScratchBytes);
    EXPECT_EQ(cudaStreamQuery(busy_stream), cudaSuccess);
    EXPECT_GT(query_free_bytes() + kScratchBytes / 16, initial_free_bytes);
  }
}

void expect_every_primitive_runs_in_a_graph(cudaStream_t stream) {
  constexpr unsigned kSize = 20'000'003;
  const DeviceArray<unsigned> map(kSize);
  const DeviceArray<unsigned> first_buffer(kSize);
  const DeviceArray<unsigned> second_buffer(kSize);
  const DeviceArray<std::size_t> results(3);

  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  prim::transform(counting(), map.data(), kSize, PermuteByStride{kSize}, stream);
  prim::exclusive_scan(constant(1U), first_buffer.data(), kSize, 0, {}, stream);
  prim::scatter(first_buffer.data(), map.data(), second_buffer.data(), kSize, stream);
  prim::gather(second_buffer.data(), map.data(), first_buffer.data(), kSize, stream);
  sort_keys(second_buffer.data(), kSize, Order::kAscending, stream);
  const auto matches = transformed(zip(first_buffer.data(), second_buffer.data()), cuda::std::equal_to<>{});
  prim::reduce(matches, results.data(), kSize, 0, {}, stream);
  prim::reduce(first_buffer.data(), results.data() + 1, 50'000, 0, {}, stream);
  compact(first_buffer.data(), second_buffer.data(), results.data() + 2, kSize, cuda::std::logical_not<>{}, stream);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);

  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph), cudaSuccess);
  for (int run = 0; run < 3; ++run) {
    release_scratch();  // Must not free the scratch memory that the graph owns.
    prim::fill(results.data(), 3, 0, stream);
    ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    EXPECT_EQ(results.read_elements(), (std::vector<std::size_t>{kSize, 50'000ULL * 49'999 / 2, 1}));
  }
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

TEST_F(StreamTest, EveryPrimitiveRunsInAGraph) {
  expect_every_primitive_runs_in_a_graph(stream);
  expect_every_primitive_runs_in_a_graph(cudaStreamPerThread);
}

TEST_F(StreamTest, EveryPrimitiveRunsInAGraphWithoutMemoryPools) {
  const WithoutMemoryPools without_memory_pools;
  expect_every_primitive_runs_in_a_graph(stream);
}

TEST_F(StreamTest, AGraphWithCallerProvidedScratchCanBeCloned) {
  constexpr std::size_t kSize = 3'000'017;
  const DeviceArray<unsigned> out(kSize);
  const std::size_t bytes = scan_scratch_bytes<unsigned>(kSize);
  const DeviceArray<std::byte> scratch(bytes);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  prim::inclusive_scan(constant(1U), out.data(), kSize, {}, {stream, {scratch.data(), bytes}});
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  cudaGraph_t clone = nullptr;
  ASSERT_EQ(cudaGraphClone(&clone, graph), cudaSuccess);
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&executable, clone), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
  EXPECT_EQ(out.read_element(kSize - 1), kSize);
  cudaGraphExecDestroy(executable);
  for (cudaGraph_t each_graph : {graph, clone}) cudaGraphDestroy(each_graph);
}

// Enqueues calls on `call_stream`, with increasing scratch sizes, while another thread captures `capture_stream`.
void expect_calls_succeed_during_a_capture(cudaStream_t call_stream, cudaStream_t capture_stream) {
  constexpr unsigned kMaxSize = 40'000'003;
  const DeviceArray<unsigned> keys(kMaxSize);
  const DeviceArray<unsigned> sums(2);
  std::latch has_started(1);
  std::latch may_end(1);
  std::jthread capturing_thread([&] {
    EXPECT_EQ(cudaStreamBeginCapture(capture_stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    prim::reduce(constant(1U), sums.data() + 1, kMaxSize, 0, {}, capture_stream);
    has_started.count_down();
    may_end.wait();
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamEndCapture(capture_stream, &graph), cudaSuccess);
    cudaGraphDestroy(graph);
  });
  has_started.wait();
  EXPECT_NO_THROW(for (const unsigned n : {50'021U, 20'000'003U, kMaxSize}) {
    prim::exclusive_scan(constant(1U), keys.data(), n, 0, {}, call_stream);
    sort_keys(keys.data(), n, Order::kDescending, call_stream);
    prim::reduce(keys.data(), sums.data(), n, 0, {}, call_stream);
  });
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  may_end.count_down();
  capturing_thread.join();
  EXPECT_EQ(keys.read_element(0), kMaxSize - 1);
  EXPECT_EQ(sums.read_element(0), static_cast<unsigned>(std::size_t{kMaxSize} * (kMaxSize - 1) / 2));
}

TEST_F(StreamTest, CallsSucceedWhileAnotherThreadCaptures) {
  for (cudaStream_t call_stream : {stream, cudaStreamPerThread, cudaStreamLegacy}) {
    expect_calls_succeed_during_a_capture(call_stream, other_stream);
  }
  const WithoutMemoryPools without_memory_pools;
  expect_calls_succeed_during_a_capture(stream, other_stream);
}

TEST_F(StreamTest, WithoutMemoryPoolsABlockInUseIsNotReusedOnAnotherStream) {
  constexpr std::size_t kLongRunningSize = 20'000'000'000;
  const WithoutMemoryPools without_memory_pools;
  const DeviceArray<float> sum(1);
  const auto get_address = [](cudaStream_t target_stream) {
    return detail::Scratch(100, target_stream).get_pointer<std::byte>();
  };
  const std::byte* const address = get_address(stream);
  prim::reduce(transformed(counting(0U), GenerateMixedMagnitudes{}), sum.data(), kLongRunningSize, 0, {}, stream);
  EXPECT_EQ(get_address(stream), address);
  EXPECT_NE(get_address(other_stream), address);
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
}

TEST_F(StreamTest, WithoutMemoryPoolsGrowingRequestsDoNotAccumulate) {
  constexpr std::size_t kStepBytes = 50 << 20;
  constexpr std::size_t kStepCount = 10;
  const WithoutMemoryPools without_memory_pools;
  const std::size_t initial_free_bytes = query_free_bytes();
  for (std::size_t step = 1; step <= kStepCount; ++step) const detail::Scratch scratch(step * kStepBytes, stream);
  EXPECT_LT(initial_free_bytes - query_free_bytes(), (kStepCount + 2) * kStepBytes);
}

}  // namespace
}  // namespace prim::testing
