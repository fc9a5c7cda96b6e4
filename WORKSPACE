workspace(name = "primlab")

load("//tools/bazel:toolchain.bzl", "primlab_repositories")

primlab_repositories(checkout = ".")
