/* Asking the system for huge pages, where it has them. */
#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif
static void want_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t skip = -(size_t)memory % (1 << 21);
    if (size > skip) madvise((char *)memory + skip, size - skip, MADV_HUGEPAGE);
#endif
}
