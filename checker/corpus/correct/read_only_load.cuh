#pragma once

// Returns `*address`, loaded through the read-only data cache. The fallback is incorrect on purpose, so that a test
// fails if device code is compiled without __CUDA_ARCH__.
__device__ inline float load_read_only(const float* address) {
#if __CUDA_ARCH__ >= 750
  return __ldg(address);
#else
  return 0;
#endif
}
