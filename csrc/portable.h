/* The compiler intrinsics that the kernels use, each with a form for GCC, Clang and MSVC. */
#ifndef SEMGAUGE_PORTABLE_H
#define SEMGAUGE_PORTABLE_H

#include <stdint.h>
#include <string.h>

#if SIZE_MAX != UINT64_MAX || (defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
#error "semgauge packs text into words, and needs a 64-bit little-endian machine"
#endif

static inline uint64_t load_word(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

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

/* Under AddressSanitizer an arena keeps no block, so that each allocation is guarded. */
#ifdef __SANITIZE_ADDRESS__
#define ARENA_KEEPS_BLOCK 0
#else
#define ARENA_KEEPS_BLOCK 1
#endif

#endif
