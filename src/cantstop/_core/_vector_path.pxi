# The one choice of vector instructions, which is made on import. The modules that use it call
# `vector_path` as they load, so that an impossible choice fails those, and not the whole package.

cdef extern from "cantstop/_engine/simd/_vectors.h":
    enum:
        AVX512 "CANTSTOP_AVX512"

    int best_path "cantstop_best_path"()

cdef dict NAMES = {PORTABLE: "portable", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

cdef object wanted_path = os.environ.get("CANTSTOP_VECTOR_PATH") or NAMES[best_path()]

PATHS = {  # those that run here, best first
    NAMES[path]: path
    for path in (best_path(), AVX2 if best_path() == AVX512 else PORTABLE, PORTABLE)
}


def vector_path():
    """The vector instructions in use: ``"avx512"``, ``"avx2"``, ``"neon"`` or ``"portable"``.

    They are the fastest that the processor has, unless the environment variable
    ``CANTSTOP_VECTOR_PATH`` names others. Results never depend on them.

    >>> cantstop.vector_path() in ("avx512", "avx2", "neon", "portable")
    True
    """
    if wanted_path not in PATHS:
        use_path(wanted_path)  # says why not
    return NAMES[chosen_path]


def use_path(name):
    global chosen_path, wanted_path
    if name not in PATHS:
        raise CantStopError(
            f"CANTSTOP_VECTOR_PATH must be {' or '.join(PATHS)} on this machine, not {show(name)}"
        )
    chosen_path, wanted_path = PATHS[name], name


vector_path.__module__ = "cantstop"
chosen_path = PATHS.get(wanted_path, PORTABLE)
