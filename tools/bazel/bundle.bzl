"""Builds a relocatable directory with programs, their runfiles and their shared libraries."""

load("@toolchain//:prefix.bzl", "PREFIX")

def _bundle_impl(ctx):
    output_directory = ctx.actions.declare_directory(ctx.label.name)
    program = ctx.executable.program
    runfiles = [file for file in ctx.attr.program[DefaultInfo].default_runfiles.files.to_list() if file != program]
    args = ctx.actions.args().add_all([PREFIX, output_directory.path, ctx.file.environment])
    for file in [program] + ctx.files.extra_files:
        args.add_all([file, file.basename])

    # Bazel links a program against the project's shared libraries through a directory called _solib_*.
    libraries = {file.basename: file for file in runfiles if file.short_path.startswith("_solib")}
    for name, file in libraries.items():
        args.add_all([file, "lib/" + name])
    for file in runfiles + ctx.files.data:
        if file.basename not in libraries:
            args.add_all([file, "primlab.runfiles/primlab/" + file.short_path])
    ctx.actions.run(
        executable = ctx.executable._script,
        arguments = [args],
        inputs = [program, ctx.file.environment] + ctx.files.extra_files + ctx.files.data + runfiles,
        outputs = [output_directory],
        use_default_shell_env = True,
        execution_requirements = {"no-cache": "1"},  # The output is large and quick to rebuild.
        mnemonic = "Bundle",
    )
    return DefaultInfo(files = depset([output_directory]), runfiles = ctx.runfiles([output_directory]))

bundle = rule(
    implementation = _bundle_impl,
    attrs = {
        "data": attr.label_list(allow_files = True, doc = "Files to add to the program's runfiles."),
        "extra_files": attr.label_list(allow_files = True, doc = "Files to put beside the program."),
        "environment": attr.label(allow_single_file = True),
        "program": attr.label(executable = True, cfg = "target"),
        "_script": attr.label(default = ":fill_bundle.sh", allow_single_file = True, executable = True, cfg = "exec"),
    },
)
