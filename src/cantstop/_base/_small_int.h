/* Reading a small int without a call. */
#pragma once

static inline size_t cantstop_small_int(PyObject *value) {
    if (!PyLong_CheckExact(value)) return 0;
#if PY_VERSION_HEX >= 0x030C0000
    if (!PyUnstable_Long_IsCompact((PyLongObject *)value)) return 0;
    return (size_t)PyUnstable_Long_CompactValue((PyLongObject *)value);
#else
    return Py_SIZE(value) == 1 ? ((PyLongObject *)value)->ob_digit[0] : 0;
#endif
}
