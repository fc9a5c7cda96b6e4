"""Links nvcc's objects against the emulator instead of the CUDA runtime."""

load(":cuda.bzl", "cuda_library")

def emulated_test(name, srcs = [], deps = [], archs = [], cases = [], **kwargs):
    """A GoogleTest program whose CUDA code runs on the emulator. A finding fails the test that causes it.

    Args:
      name: the test's name.
      srcs: .cu files to compile for this test only.
      deps: the libraries that `srcs` use. They must not depend on @toolchain//:cudart.
      archs: the compute capability to compile `srcs` for, if it is not 90.
      cases: cuda_library targets with test cases, whose objects this test shares with a cuda_test.
      **kwargs: passed on to cc_test.
    """
    if srcs:
        cuda_library(name = name + "_cases", srcs = srcs, deps = deps, archs = archs, optimizes_host = False, testonly = True)
        cases = cases + [name + "_cases"]
    native.cc_test(
        name = name,
        deps = [library + ".emulated" for library in cases] + ["//emulator:test_main"],
        **kwargs
    )
