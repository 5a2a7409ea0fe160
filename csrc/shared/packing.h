/* Packs a token of 1 to 15 bytes into the end of two words. It reads only the token and the byte
   after it, which a Python string or bytes object always has.

   Loads of 2, 4 and 8 bytes overlap to cover the token. Those that it is too short for are sent to
   zeros instead, since a branch on its size would often be mispredicted. */
#ifndef SEMGAUGE_PACKING_H
#define SEMGAUGE_PACKING_H

#include "shared/portable.h"

typedef struct {
    uintptr_t skips_fours, skips_eights; /* masks */
    uint64_t into_high, into_low;        /* factors that shift the token's start into its place */
} Packing;

#define PLACE(size) ((uint64_t)1 << (8 * (16 - (size)) & 63))
#define PACKING(size)                                            \
    {(size) < 3 ? UINTPTR_MAX : 0, (size) < 8 ? UINTPTR_MAX : 0, \
     (size) < 8 ? PLACE(size) : 0, (size) > 8 ? PLACE(size) : 0}
#define FOUR_PACKINGS(size) PACKING(size), PACKING(size + 1), PACKING(size + 2), PACKING(size + 3)

static inline void pack_token(const unsigned char *token, size_t size, uint64_t *low,
                              uint64_t *high) {
    static const Packing packings[16] = {FOUR_PACKINGS(0), FOUR_PACKINGS(4), FOUR_PACKINGS(8),
                                         FOUR_PACKINGS(12)};
    static const unsigned char zeros[16] = {0};
    const Packing *packing = packings + size;
    uintptr_t start = (uintptr_t)token, to_zeros = (uintptr_t)(zeros + 8) - start;
    const unsigned char *fours = (const unsigned char *)(start + (to_zeros & packing->skips_fours));
    const unsigned char *eights = (const unsigned char *)(start + (to_zeros & packing->skips_eights));
    *low = load_word(eights) * packing->into_low;
    *high = (load_two(token) | load_four(fours)) * packing->into_high |
            load_four(fours + size - 3) << 40 | load_word(eights + size - 8);
}

#endif
