// Prints the name and the text that the toolkit's runtime gives each error code, as C++ initializers.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <string_view>

int main() {
  constexpr int kUnknownCode = cudaErrorApiFailureBase + 1;
  const std::string_view unknown_name = cudaGetErrorName(static_cast<cudaError_t>(kUnknownCode));
  for (int code = 0; code <= kUnknownCode; ++code) {
    const auto error = static_cast<cudaError_t>(code);
    if (code == kUnknownCode || cudaGetErrorName(error) != unknown_name) {
      std::printf("{%d, \"%s\", R\"text(%s)text\"},\n", code, cudaGetErrorName(error), cudaGetErrorString(error));
    }
  }
}
