/* The two inner loops of the linear assignment. Each looks at one node's profits with all the nodes
   of the far side, with no branch. Arrays are padded with zeros to whole blocks. */
#ifndef SEMGAUGE_SLACKS_H
#define SEMGAUGE_SLACKS_H

#include <stdint.h>

#include "shared/dispatch.h"

#define BLOCK 16
#define UNREACHED INT32_MAX
#define SETTLED INT32_MIN

/* A key orders far nodes by distance, then with the unmatched first, and then by number. */
#define KEY_MATCHED (1 << 13)
#define KEY_STEP (1 << 14)
#define KEY_REACH (1 << 16) /* distances further on than this all have one key */

#define BEST_GAIN(name, attributes)                                                   \
    attributes static int32_t name(int32_t blocks, const int32_t *__restrict profits, \
                                   const int32_t *__restrict duals) {                 \
        int32_t best = 0;                                                             \
        for (int32_t i = 0; i < BLOCK * blocks; i++)                                  \
            best = profits[i] - duals[i] > best ? profits[i] - duals[i] : best;       \
        return best;                                                                  \
    }

/* Settles a far node (or starts afresh, for -1), shortens the distances by way of the near node
   `via`, and returns the least key. Keys count from `level`, which no open distance is below.
   A matched node counts as `tolerance` further on than it is. */
#define RELAX(name, attributes)                                                                  \
    attributes static int32_t name(                                                              \
        int32_t blocks, const int32_t *__restrict profits, const int32_t *__restrict duals,      \
        const int32_t *__restrict mates, int32_t *__restrict distances,                          \
        int32_t *__restrict parents, int32_t settled, int32_t via, int32_t base, int32_t level,   \
        int32_t tolerance) {                                                                     \
        int32_t least = INT32_MAX;                                                               \
        for (int32_t i = 0; i < BLOCK * blocks; i++) {                                           \
            int32_t length = base + duals[i] - profits[i], distance = distances[i];              \
            int32_t parent = parents[i];                                                         \
            distance = settled < 0 ? UNREACHED : i == settled ? SETTLED : distance;              \
            parents[i] = parent ^ ((parent ^ via) & -(length < distance));                       \
            distances[i] = distance = length < distance ? length : distance;                     \
            uint32_t further = (uint32_t)distance - (uint32_t)level;                             \
            further += (uint32_t)tolerance & (uint32_t)~(mates[i] >> 31);                        \
            further = further < KEY_REACH ? further : KEY_REACH;                                 \
            int32_t key = (int32_t)further * KEY_STEP | (~mates[i] & KEY_MATCHED) | i;           \
            least = key < least ? key : least;                                                   \
        }                                                                                        \
        return least;                                                                            \
    }

FOR_EACH_WIDTH(BEST_GAIN, best_gain)
FOR_EACH_WIDTH(RELAX, relax)

#define best_gain(width, ...) CHOSEN(best_gain, width)(__VA_ARGS__)
#define relax(width, ...) CHOSEN(relax, width)(__VA_ARGS__)

#endif
