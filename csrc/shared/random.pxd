# Seeded random numbers that are the same on every platform.

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint32_t random_below(uint64_t* state, uint32_t limit) noexcept nogil:
    """From the high bits of Knuth's 64-bit linear congruential generator."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (state[0] >> 32) * limit >> 32


cdef inline uint64_t avalanche(uint64_t word) noexcept nogil:
    """SplitMix64's output function: each bit of the result depends on every bit of the word."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31


cdef inline uint64_t random_word(uint64_t* state) noexcept nogil:
    """SplitMix64, for when all the bits are used."""
    state[0] += 0x9E3779B97F4A7C15ULL
    return avalanche(state[0])
