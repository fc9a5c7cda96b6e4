// Generated from reports/baselines by `./primlab bazel run //tools/docgen`. Do not edit.
#include "reports/lower_bound.h"

const reports::RecordedGpu reports::kRecordedGpu{
    .name = "NVIDIA H100 80GB HBM3",
    .ceilings = {.read = 3.2088e+12, .write = 3.2587e+12, .fp32 = 6.489e+13},
    .launch_microseconds = 3.616,
    .transfer_microseconds = 14.503,
    .pageable_bandwidth = 1.7171e+10,
    .pinned_bandwidth = 4.9386e+10,
};
