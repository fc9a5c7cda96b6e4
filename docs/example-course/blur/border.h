#pragma once

// Returns the index in [0, extent) that is nearest to `index`. A constexpr function is callable from a kernel too.
constexpr int clamp_index(int index, int extent) { return index < 0 ? 0 : index < extent ? index : extent - 1; }
