"""What Cython has no syntax for: how a cdef class presents itself to Python."""

from cpython.object cimport PyObject, PyTypeObject

ctypedef object (*Constructor)(PyTypeObject* cls, PyObject* args, PyObject* kwargs)


cdef extern from "cantstop/_core/_public.h":
    # Give a class its public name, so that pickles do not depend on private modules.
    void publish "cantstop_publish"(type cls, const char* name) noexcept
    void replace_constructor "cantstop_replace_constructor"(type cls, Constructor new) noexcept
