cdef extern from "cantstop/_engine/_compiler.h":
    # Fails the build unless one comparison of constants holds.
    void static_assert "cantstop_static_assert"(bint holds) noexcept nogil
    void prefetch "cantstop_prefetch"(const void* address) noexcept nogil
