# Seeded random numbers that are the same on every platform.

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint32_t random_below(uint64_t* state, uint32_t limit) noexcept nogil:
    """From the high bits of Knuth's 64-bit linear congruential generator."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (state[0] >> 32) * limit >> 32
