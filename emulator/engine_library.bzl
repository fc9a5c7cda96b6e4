"""A layer of the emulator's shared library."""

load("//tools/bazel:unity_library.bzl", "unity_library")

def engine_library(name, copts = [], **kwargs):
    """A unity_library that uses AVX2.

    Args:
      name: the library's name.
      copts: further compiler options.
      **kwargs: passed on to unity_library.
    """
    unity_library(
        name = name,
        copts = ["-fno-semantic-interposition", "-fno-strict-aliasing", "-march=x86-64-v3"] + copts,
        visibility = ["//emulator:__subpackages__"],
        alwayslink = True,
        **kwargs
    )
