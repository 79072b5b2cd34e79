/* What only the C compiler can do, in forms that suit GCC, Clang and MSVC. */
#pragma once

/* An expression, as Cython needs. A bit-field's width must be a positive constant. */
#define cantstop_static_assert(holds) \
    ((void)sizeof(struct { int static_assertion_failed : (holds) ? 1 : -1; }))

#ifdef __GNUC__
#define cantstop_prefetch(address) __builtin_prefetch(address)
#else
#define cantstop_prefetch(address) ((void)(address))
#endif
