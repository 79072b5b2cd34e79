"""Eight doubles that are worked on together. Each lane gets the result of plain arithmetic."""

from libc.stdint cimport uint64_t

cdef extern from *:
    """
    #if defined(__SSE2__) || defined(_M_X64)
    /* Compilers do not reliably find these instructions by themselves. */
    #include <emmintrin.h>
    typedef __m128d pair;
    #define pair_of(low, high) _mm_set_pd(high, low)
    #define pair_load _mm_loadu_pd
    #define pair_store _mm_storeu_pd
    #define pair_max _mm_max_pd
    #define pair_add_scaled(sum, x, k) _mm_add_pd(sum, _mm_mul_pd(x, _mm_set1_pd(k)))
    #else
    typedef struct { double low, high; } pair;
    static inline pair pair_of(double low, double high) { pair p = {low, high}; return p; }
    static inline pair pair_load(const double *at) { return pair_of(at[0], at[1]); }
    static inline void pair_store(double *at, pair p) { at[0] = p.low; at[1] = p.high; }
    static inline pair pair_max(pair a, pair b) {
        return pair_of(a.low > b.low ? a.low : b.low, a.high > b.high ? a.high : b.high);
    }
    static inline pair pair_add_scaled(pair sum, pair x, double k) {
        return pair_of(sum.low + x.low * k, sum.high + x.high * k);
    }
    #endif

    typedef struct { pair part[4]; } Block;
    #define EACH_PAIR(step) step(0); step(1); step(2); step(3)

    static inline Block block_zero(void) {
        Block b;
        #define STEP(n) b.part[n] = pair_of(0, 0)
        EACH_PAIR(STEP);
        #undef STEP
        return b;
    }
    static inline Block block_load(const double *at) {
        Block b;
        #define STEP(n) b.part[n] = pair_load(at + 2 * n)
        EACH_PAIR(STEP);
        #undef STEP
        return b;
    }
    static inline Block block_gather(const double *table, const uint64_t *at) {
        Block b;
        #define STEP(n) b.part[n] = pair_of(table[at[2 * n]], table[at[2 * n + 1]])
        EACH_PAIR(STEP);
        #undef STEP
        return b;
    }
    static inline void block_store(double *at, Block b) {
        #define STEP(n) pair_store(at + 2 * n, b.part[n])
        EACH_PAIR(STEP);
        #undef STEP
    }
    static inline Block block_max(Block a, Block b) {
        #define STEP(n) a.part[n] = pair_max(a.part[n], b.part[n])
        EACH_PAIR(STEP);
        #undef STEP
        return a;
    }
    static inline Block block_add_scaled(Block sum, Block x, double k) {
        #define STEP(n) sum.part[n] = pair_add_scaled(sum.part[n], x.part[n], k)
        EACH_PAIR(STEP);
        #undef STEP
        return sum;
    }
    """
    ctypedef struct Block:
        pass

    Block block_zero() noexcept nogil
    Block block_load(const double* at) noexcept nogil
    Block block_gather(const double* table, const uint64_t* at) noexcept nogil
    void block_store(double* at, Block block) noexcept nogil
    Block block_max(Block a, Block b) noexcept nogil
    Block block_add_scaled(Block total, Block x, double k) noexcept nogil


cdef enum:
    BLOCK = 8


ctypedef fused Lanes:
    double
    Block


cdef inline void raise_to(Lanes* best, const double* at) noexcept nogil:
    if Lanes is Block:
        best[0] = block_max(best[0], block_load(at))
    else:
        best[0] = best[0] if best[0] > at[0] else at[0]


cdef inline void load(Lanes* lanes, const double* at) noexcept nogil:
    if Lanes is Block:
        lanes[0] = block_load(at)
    else:
        lanes[0] = at[0]


cdef inline void add_scaled(Lanes* total, Lanes* x, double k) noexcept nogil:
    if Lanes is Block:
        total[0] = block_add_scaled(total[0], x[0], k)
    else:
        total[0] += x[0] * k
