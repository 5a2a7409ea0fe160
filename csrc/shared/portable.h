/* The compiler intrinsics that the kernels use, each with a form for GCC, Clang and MSVC.
   -DSEMGAUGE_PORTABLE makes x86-64 take the forms that other processors do, to test them. */
#ifndef SEMGAUGE_PORTABLE_H
#define SEMGAUGE_PORTABLE_H

#include <stdint.h>
#include <string.h>

#if SIZE_MAX != UINT64_MAX || (defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
#error "semgauge packs text into words, and needs a 64-bit little-endian machine"
#endif

#define LOADER(name, type)                                    \
    static inline uint64_t name(const unsigned char *bytes) { \
        type value;                                           \
        memcpy(&value, bytes, sizeof value);                  \
        return value;                                         \
    }
LOADER(load_word, uint64_t)
LOADER(load_four, uint32_t)
LOADER(load_two, uint16_t)

#ifdef _MSC_VER
#include <intrin.h>
static inline int lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}
static inline int highest_bit(uint64_t word) {
    unsigned long index;
    _BitScanReverse64(&index, word);
    return (int)index;
}
#else
#define lowest_bit(word) __builtin_ctzll(word)
#define highest_bit(word) (63 - __builtin_clzll(word))
#endif

/* A bit for each of 16 bytes that is from `first` to `last`. SSE2 is part of every x86-64. */
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(SEMGAUGE_PORTABLE)
#include <emmintrin.h>
static inline uint64_t bytes_within(const unsigned char *bytes, int first, int last) {
    __m128i above = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)bytes), _mm_set1_epi8((char)first));
    __m128i capped = _mm_min_epu8(above, _mm_set1_epi8((char)(last - first)));
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(above, capped));
}
#else
static inline uint64_t bytes_within(const unsigned char *bytes, int first, int last) {
    const uint64_t gather = 0x0102040810204080ULL; /* brings eight flags into the top byte */
    unsigned char flags[16];
    for (int i = 0; i < 16; i++)
        flags[i] = (unsigned char)(bytes[i] - first) <= last - first;
    return load_word(flags) * gather >> 56 | load_word(flags + 8) * gather >> 56 << 8;
}
#endif

/* Under AddressSanitizer an arena keeps no block, so that each allocation is guarded. */
#ifdef __SANITIZE_ADDRESS__
#define ARENA_KEEPS_BLOCK 0
#else
#define ARENA_KEEPS_BLOCK 1
#endif

#endif
