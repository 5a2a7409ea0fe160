from libc.stdint cimport uint8_t, uint64_t


cdef extern from "shared/portable.h" nogil:
    uint64_t load_word(const uint8_t* bytes)
    int lowest_bit(uint64_t word)   # the word is not 0
    int highest_bit(uint64_t word)  # the word is not 0
    uint64_t bytes_within(const uint8_t* bytes, int first, int last)
    const bint ARENA_KEEPS_BLOCK


cdef extern from "shared/dispatch.h" nogil:
    int widest_instructions()  # that this processor has: 0 the baseline, 1 AVX2, 2 AVX-512
