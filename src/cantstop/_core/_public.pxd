"""What Cython has no syntax for: how a cdef class presents itself to Python."""

from cpython.object cimport PyObject, PyTypeObject

ctypedef object (*Constructor)(PyTypeObject* cls, PyObject* args, PyObject* kwargs)


cdef extern from *:
    """
    static inline void cantstop_publish(PyTypeObject *type, const char *name) {
        type->tp_name = name;
    }
    static inline void cantstop_replace_constructor(PyTypeObject *type, newfunc constructor) {
        type->tp_new = constructor;
        type->tp_vectorcall = NULL;
    }
    """
    # Give a class its public name, so that pickles do not depend on private modules.
    void publish "cantstop_publish"(type cls, const char* name) noexcept
    void replace_constructor "cantstop_replace_constructor"(type cls, Constructor new) noexcept
