from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree


cdef inline void* allocate(size_t count, size_t size) except NULL:
    """Zeroed memory, for `release`."""
    cdef void* memory = PyMem_RawCalloc(count, size)
    if not memory:
        raise MemoryError(f"cannot allocate {<object>count * size:,} bytes")
    return memory


cdef inline void release(void* memory) noexcept nogil:
    PyMem_RawFree(memory)
