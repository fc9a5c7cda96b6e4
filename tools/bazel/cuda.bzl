"""Compiles .cu files with nvcc, for the architectures in --cuda_archs."""

load("@toolchain//:prefix.bzl", "PREFIX")
load(":flags.bzl", "CUDA_STANDARD", "INCLUDE_FLAGS", "OPTIMIZATION_FLAGS", "WARNING_FLAGS")

_ArchsInfo = provider("Compute capabilities to build for.", fields = ["archs"])

def _archs_flag_impl(ctx):
    return _ArchsInfo(archs = [arch for arch in ctx.build_setting_value.split(",") if arch])

archs_flag = rule(implementation = _archs_flag_impl, build_setting = config.string(flag = True))

# The emulator runs the code for this compute capability, so that its counts do not depend on the user's GPU.
_EMULATED_ARCH = "90"

def _compile_object(ctx, name, archs):
    context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    output = ctx.actions.declare_file(name)
    args = ctx.actions.args()
    args.add_all([CUDA_STANDARD] + INCLUDE_FLAGS + (OPTIMIZATION_FLAGS if ctx.attr.optimizes_host else ["-DNDEBUG"]))
    args.add_all(["--extended-lambda", "--generate-line-info", "--Werror=all-warnings", "-I."])
    args.add_all(["-I" + path for path in context.quote_includes.to_list() if path == "external/primlab"])
    args.add("-Xfatbin=--compress-all")  # Line tables would otherwise triple a bundle's size.
    args.add("--compiler-bindir", PREFIX + "/bin/g++")
    args.add_joined("--compiler-options", WARNING_FLAGS + ["-fPIC"], join_with = ",")
    for arch in archs:
        args.add("--generate-code=arch=compute_{0},code=[sm_{0},compute_{0}]".format(arch))
    args.add_all(["-c", ctx.file.src, "-o", output])
    ctx.actions.run(
        executable = PREFIX + "/bin/nvcc",
        arguments = [args],
        inputs = depset([ctx.file.src], transitive = [context.headers]),
        outputs = [output],
        use_default_shell_env = True,
        mnemonic = "CudaCompile",
        progress_message = "Compiling %s with nvcc" % ctx.file.src.short_path,
    )
    return output

def _cuda_object_impl(ctx):
    archs = ctx.attr.archs or ctx.attr._archs[_ArchsInfo].archs or [_EMULATED_ARCH]
    gpu_object = _compile_object(ctx, ctx.label.name + ".o", archs)
    if ctx.attr.archs or _EMULATED_ARCH in archs:
        emulator_object = gpu_object
    else:
        emulator_object = _compile_object(ctx, ctx.label.name + ".emulator.o", [_EMULATED_ARCH])
    return [DefaultInfo(files = depset([gpu_object])), OutputGroupInfo(emulator = depset([emulator_object]))]

_cuda_object = rule(
    implementation = _cuda_object_impl,
    attrs = {
        "archs": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "optimizes_host": attr.bool(),
        "src": attr.label(allow_single_file = [".cu"]),
        "_archs": attr.label(default = ":cuda_archs"),
    },
)

def _join_sources(name, srcs, **kwargs):
    """Declares the translation unit NAME.cu, which includes all `srcs`, and the library NAME, which provides them."""

    # The headers are included first, so that the macro moves only each variant's own names to a separate namespace.
    commands = ["grep -h '^#include' $(SRCS)"] + [
        "printf '#define problems problems::variant_%d\\n#include \"%s/%s\"\\n#undef problems\\n'" % (index, native.package_name(), src)
        for index, src in enumerate(srcs)
    ]
    native.genrule(name = name + "_source", srcs = srcs, outs = [name + ".cu"], cmd = "(%s) > $@" % "; ".join(commands), **kwargs)
    native.cc_library(name = name, textual_hdrs = srcs, **kwargs)

def cuda_library(name, srcs, deps = [], archs = [], joins_sources = False, optimizes_host = True, testonly = False, **kwargs):
    """Declares two cc_library targets of nvcc's objects: NAME for a GPU, and NAME.emulated with no CUDA runtime.

    Args:
      name: the name of the library for a GPU.
      srcs: the .cu files.
      deps: the libraries that `srcs` use.
      archs: the compute capabilities of both libraries. By default, NAME is compiled for --cuda_archs, or for sm_90 if
        that is empty, and NAME.emulated for sm_90. They share their objects if both include sm_90.
      joins_sources: whether to compile `srcs` as one translation unit, which parses their headers and instantiates their
        common templates once. Their names outside the namespace `problems` must be distinct.
      optimizes_host: whether to optimize host code, which takes half of a test's compile time. Device code always is.
      testonly: whether only tests may use the libraries.
      **kwargs: passed on to cc_library.
    """
    private = {"testonly": testonly, "visibility": ["//visibility:private"]}
    if joins_sources and len(srcs) > 1:
        _join_sources(name + "_joined", srcs, **private)
        srcs, deps = [name + "_joined.cu"], deps + [name + "_joined"]
    objects = ["%s.%s" % (name, src) for src in srcs]
    for object, src in zip(objects, srcs):
        _cuda_object(name = object, src = src, archs = archs, deps = deps, optimizes_host = optimizes_host, **private)
    native.filegroup(name = name + ".emulator_objects", srcs = objects, output_group = "emulator", **private)
    kwargs |= {"alwayslink": True, "testonly": testonly}
    native.cc_library(name = name, srcs = objects, deps = deps + ["@toolchain//:cudart"], **kwargs)
    native.cc_library(name = name + ".emulated", srcs = [name + ".emulator_objects"], deps = deps, **kwargs)

def cuda_test(name, srcs = [], deps = [], cases = []):
    """A GoogleTest program that needs a GPU. Bazel skips it if --cuda_archs is empty.

    Args:
      name: the test's name.
      srcs: .cu files, which become the cuda_library NAME_cases.
      deps: the libraries that `srcs` use.
      cases: other cuda_library targets with test cases.
    """
    if srcs:
        cuda_library(name = name + "_cases", srcs = srcs, deps = deps, optimizes_host = False, testonly = True)
        cases = [name + "_cases"] + cases
    native.cc_test(
        name = name,
        deps = cases + ["@toolchain//:gtest"],
        env_inherit = ["CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"],
        tags = ["exclusive", "gpu"],
        target_compatible_with = select({Label(":cpu_only"): [Label(":needs_cuda_archs")], "//conditions:default": []}),
        visibility = ["//:__pkg__"],
    )
