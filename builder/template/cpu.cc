// The sequential loop on one CPU core.
#include "bench/harness/variant.h"
#include "loop.h"

PRIMLAB_VARIANT(run_loop);
