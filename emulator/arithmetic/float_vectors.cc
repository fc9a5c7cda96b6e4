#include "emulator/arithmetic/float_vectors.h"

namespace emulator::arithmetic {

// The compiler cannot move the arithmetic of `handler` across the changes of MXCSR, because it cannot inline it.
[[gnu::noipa]] void execute_in_float_mode(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp,
                                          Handler handler) {
  const Options options = get_options(instruction);
  const unsigned saved_mode = _mm_getcsr();
  const unsigned rounding_bits = static_cast<unsigned>(options.rounding) * _MM_ROUND_DOWN & _MM_ROUND_MASK;
  _mm_setcsr(saved_mode | rounding_bits | (options.flushes_subnormals ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
  handler(operands, lanes, instruction, warp);
  _mm_setcsr(saved_mode);
  if (options.saturates && options.format == Format::kF32) {
    void* destination = operands.get<void>(0);
    write_vectors<float, 4>(destination, lanes, [&](unsigned index) {
      const auto values = read_vector<float, 4>(destination, index);
      return values > 0 ? (values < 1 ? values : 1) : 0;
    });
  }
}

}  // namespace emulator::arithmetic
