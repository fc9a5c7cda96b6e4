// The instruction sets for which Highway compiles each cpu-simd.cc: AVX-512, which it calls AVX3, AVX2, and SSE2, which
// every x86-64 CPU has. Each further target would lengthen the build by about a third.
#pragma once

#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_EMU128 | HWY_SCALAR))

#include <hwy/targets.h>
