// The rest of the emulator's library is compiled with -march=x86-64-v3. This file is not, and its constructor runs
// before any other code of the library.
#include <unistd.h>

#include <cstdio>

namespace emulator {
namespace {

constexpr int kFirstConstructorPriority = 101;  // GCC reserves the lower values.

[[gnu::constructor(kFirstConstructorPriority)]] void require_x86_64_v3() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v3") != 0) return;
  std::fputs(
      "primlab: needs a CPU with the x86-64-v3 instructions (AVX2, FMA and BMI2), and this CPU lacks some of them; in "
      "a "
      "virtual machine, select the CPU model \"host\"\n",
      stderr);
  _exit(2);
}

}  // namespace
}  // namespace emulator
