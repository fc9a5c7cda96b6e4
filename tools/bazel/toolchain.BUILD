load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@primlab//tools/bazel:flags.bzl", "CPP_STANDARD", "INCLUDE_FLAGS", "OPTIMIZATION_FLAGS", "WARNING_FLAGS")
load(":prefix.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

cc_toolchain_config(
    name = "gcc_config",
    abi_libc_version = "2.28",
    abi_version = "gcc",
    compile_flags = WARNING_FLAGS + [
        "-Wconversion",
        "-Wpedantic",
        "-Wshadow",
        # Executables and shared libraries link the same objects.
        "-fPIC",
        "-fno-semantic-interposition",
    ],
    compiler = "gcc",
    cpu = "k8",
    # Excludes PREFIX itself: Bazel's output root is inside it, so changes to the project's headers would be ignored.
    cxx_builtin_include_directories = [PREFIX + directory for directory in [
        "/include",
        "/lib",
        "/targets",
        "/x86_64-conda-linux-gnu",
    ]],
    cxx_flags = [CPP_STANDARD] + INCLUDE_FLAGS,
    host_system_name = "linux",
    # A bundle keeps its libraries in lib/, beside the program.
    link_flags = ["-Wl,-rpath,$ORIGIN/lib"],
    link_libs = [
        "-lstdc++",
        "-lm",
        "-pthread",
    ],
    opt_compile_flags = OPTIMIZATION_FLAGS,
    target_libc = "glibc",
    target_system_name = "linux",
    tool_paths = {
        tool: PREFIX + "/bin/" + tool
        for tool in [
            "ar",
            "cpp",
            "dwp",
            "gcc",
            "gcov",
            "ld",
            "llvm-cov",
            "nm",
            "objcopy",
            "objdump",
            "strip",
        ]
    },
    toolchain_identifier = "conda-gcc",
)

filegroup(name = "no_files")

cc_toolchain(
    name = "gcc",
    all_files = ":no_files",
    compiler_files = ":no_files",
    dwp_files = ":no_files",
    linker_files = ":no_files",
    objcopy_files = ":no_files",
    strip_files = ":no_files",
    toolchain_config = ":gcc_config",
)

toolchain(
    name = "cc_toolchain",
    toolchain = ":gcc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

# The toolchain's headers are on the default include path, so each library needs only link flags.
[
    cc_library(
        name = name,
        linkopts = linkopts,
    )
    for name, linkopts in {
        # Linked statically, because the shared library depends on 35 MB of libraries for unused archive formats.
        "archive": [
            "-Wl,--gc-sections",
            "-l:libarchive.a",
            "-lbz2",
            "-lcrypto",
            "-liconv",
            "-l:liblzma.so.5",
            "-l:libz.so.1",
            "-lzstd",
        ],
        "benchmark": ["-lbenchmark"],
        "boost_json": [
            "-lboost_json",
            "-lboost_container",
        ],
        "cpptrace": ["-lcpptrace"],
        # The emulator's library defines the same functions. --whole-archive makes a program's own calls bind to these
        # definitions in any link order, and their hidden visibility keeps them from the modules that it loads.
        "cudart": [
            "-Wl,--whole-archive,-lcudart_static,--no-whole-archive",
            "-ldl",
            "-lrt",
        ],
        "fmt": ["-lfmt"],
        "gtest": [
            "-lgtest_main",
            "-lgmock",
            "-lgtest",
        ],
        # Only a module that calls VQSort loads libhwy_contrib.
        "highway": [
            "-Wl,--push-state,--as-needed,-lhwy_contrib,-lhwy,--pop-state",
        ],
        "openmp": ["-fopenmp"],
        "pugixml": ["-lpugixml"],
        "seccomp": ["-lseccomp"],
        "yaml": ["-lyaml-cpp"],
    }.items()
]

exports_files([
    "plotly.min.js",
    "plotly-LICENSE.txt",
])
