#pragma once

// Writes the transpose of the `size` x `size` matrix `in` to `out`. Both are in device memory, and `size` is a multiple
// of 32.
void transpose(const float* in, float* out, unsigned size);
