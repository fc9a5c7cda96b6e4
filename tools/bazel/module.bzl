"""A shared library that a program loads on demand; see support/modules.h."""

_EXPORTS = Label(":module.lds")

def loadable_module(name, deps, **kwargs):
    """Links `deps` into the module `name`. The program that loads it must export the symbols that it leaves undefined."""
    native.cc_binary(
        name = name,
        linkopts = ["-Wl,--version-script=$(location %s)" % _EXPORTS],
        linkshared = True,
        deps = deps + [_EXPORTS],
        **kwargs
    )
