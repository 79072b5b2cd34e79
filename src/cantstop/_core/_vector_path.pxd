cdef extern from "../_engine/_vectors.h":
    enum:
        PORTABLE "CANTSTOP_PORTABLE"
        AVX2 "CANTSTOP_AVX2"
        NEON "CANTSTOP_NEON"

# The path in use. Tests change it, so a job that depends on one path reads it once.
cdef int chosen_path
