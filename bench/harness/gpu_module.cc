#include <cuda_runtime_api.h>

#include "bench/harness/module_exports.h"

cudaError_t primlab_get_last_cuda_error() { return cudaGetLastError(); }
