// Includes the whole library. docs/library.md documents each primitive.
#pragma once

#include "lib/core/error.h"
#include "lib/core/execution.h"
#include "lib/core/sequence.cuh"
#include "lib/device/compact.cuh"
#include "lib/device/gather.cuh"
#include "lib/device/histogram.cuh"
#include "lib/device/merge.cuh"
#include "lib/device/reduce.cuh"
#include "lib/device/reduce_by_key.cuh"
#include "lib/device/scan.cuh"
#include "lib/device/scan_by_key.cuh"
#include "lib/device/scatter.cuh"
#include "lib/device/search.cuh"
#include "lib/device/segmented_reduce.cuh"
#include "lib/device/sort.cuh"
#include "lib/device/transform.cuh"
