"""Builds a problem's directory."""

load(":cuda.bzl", "cuda_library")
load(":module.bzl", "loadable_module")

def problem(name, deps = [], declaration_copts = []):
    """Declares the library of problem.cc, and the modules cpu.so, gpu.so and emulated.so of the variants beside it.

    Args:
      name: the directory's name.
      deps: further header libraries that the variants include.
      declaration_copts: further compiler options for problem.cc.
    """
    headers = native.glob(["*.h", "*.cuh"], allow_empty = True)
    native.cc_library(
        name = "headers",
        hdrs = headers,
        data = headers,  # `primlab check` needs these headers to compile a modified variant.
        deps = ["//bench/harness:variant", "//labs/common:kernels"] + deps,
    )

    # The walkthroughs quote these files.
    native.filegroup(
        name = "sources",
        srcs = native.glob(["*.cc", "*.cu"]) + headers,
        visibility = ["//labs:__pkg__"],
    )

    # A separate library, so that a change to lib does not rebuild the Thrust and CUB variants.
    cuda_library(name = "prim", srcs = native.glob(["prim*.cu"]), deps = [":headers", "//lib"])
    cccl_patterns = ["cub*.cu", "thrust*.cu"]
    cuda_library(name = "cccl", srcs = native.glob(cccl_patterns), deps = [":headers"], joins_sources = True)
    cuda_library(name = "kernels", srcs = native.glob(["*.cu"], exclude = cccl_patterns + ["prim*.cu"]), deps = [":headers"])

    # The problem without its variants, which the programs link.
    native.cc_library(
        name = "declaration",
        srcs = ["problem.cc"],
        copts = ["-fopenmp"] + declaration_copts,
        data = native.glob(["exercise*/*"], exclude = ["*/solution.cu"]),
        deps = [":headers", "//bench/harness:problem", "//labs/common:cases", "//reference"],
        alwayslink = True,
        visibility = ["//labs:__pkg__"],
    )
    native.filegroup(
        name = "examples",
        srcs = native.glob(["examples/*.cu"], allow_empty = True),
        visibility = ["//labs:__pkg__"],
    )
    native.filegroup(
        name = "solutions",
        srcs = native.glob(["exercise*/solution.cu"]),
        visibility = ["//labs:__pkg__"],
    )

    # g++ builds thrust.cu a second time, on OpenMP, as the cpu-parallel variant.
    native.genrule(
        name = "cpu_parallel_source",
        outs = ["cpu-parallel.cc"],
        cmd = "echo '#include \"%s/thrust.cu\"' > $@" % native.package_name(),
    )
    native.cc_library(
        name = "cpu",
        srcs = native.glob(["*.cc"], exclude = ["cpu-simd.cc", "problem.cc"]) + [":cpu_parallel_source"],
        textual_hdrs = ["thrust.cu"],
        copts = ["-fopenmp"],
        local_defines = ["THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP"],
        deps = [":headers", "@toolchain//:openmp"],
        alwayslink = True,
    )

    # One source file defines the variants cpu-simd and cpu-simd-parallel.
    native.cc_library(
        name = "cpu_simd",
        srcs = native.glob(["cpu-simd.cc"], allow_empty = True),
        copts = ["-fopenmp"],
        deps = [":headers", "//labs/common:simd"],
        alwayslink = True,
    )

    loadable_module(name = "cpu.so", deps = [":cpu", ":cpu_simd"])
    loadable_module(name = "gpu.so", deps = [":cccl", ":kernels", ":prim", "//bench/harness:gpu_module"])
    loadable_module(name = "emulated.so", deps = [":cccl.emulated", ":kernels.emulated", ":prim.emulated", "//bench/harness:emulated_module"], visibility = ["//labs:__pkg__"])
    native.filegroup(name = name, srcs = ["cpu.so", "emulated.so", "gpu.so"], visibility = ["//labs:__pkg__"])
