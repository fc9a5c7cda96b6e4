/* The symbols that a module exports. All others are local, because two modules may instantiate the same
   kernel, and must not share the static variables that configure it. */
{
  global:
    primlab_*;
    /* The static variables of prim::detail::Pool and their guards, so that all modules reuse one scratch pool. */
    _ZZN4prim6detail4Pool*;
    _ZGVZN4prim6detail4Pool*;
  local:
    *;
};
