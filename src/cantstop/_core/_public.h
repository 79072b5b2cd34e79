/* The slots of a type that Cython has no syntax for. */
#pragma once

static inline void cantstop_publish(PyTypeObject *type, const char *name) {
    type->tp_name = name;
}
static inline void cantstop_replace_constructor(PyTypeObject *type, newfunc constructor) {
    type->tp_new = constructor;
    type->tp_vectorcall = NULL;
}
