/* Compares a row of scores with one of them. */
#ifndef SEMGAUGE_COUNTING_H
#define SEMGAUGE_COUNTING_H

#include <stdint.h>

#include "shared/dispatch.h"

typedef struct {
    int64_t above, not_below, nans;
} Counts;

/* The counters are as wide as the scores, so that both fill the same lanes. */
#define COUNTER(name, score, counter, attributes)                                \
    attributes static Counts name(const score *row, int32_t size, score level) { \
        counter above = 0, not_below = 0, nans = 0;                              \
        for (int32_t i = 0; i < size; i++) {                                     \
            above += row[i] > level;                                             \
            not_below += row[i] >= level;                                        \
            nans += row[i] != row[i];                                            \
        }                                                                        \
        return (Counts){above, not_below, nans};                                 \
    }

/* A float16 or a bfloat16 has a sign bit and a size, whose bits are in the order of their values.
   So this number is in the order of the scores, with both zeros alike. */
static inline int16_t half_order(int16_t bits) {
    return bits < 0 ? (int16_t)-(bits & 0x7FFF) : bits;
}

/* A size above that of infinity is NaN. The row goes in stretches that 16-bit counters can hold. */
#define HALF_COUNTER(name, attributes)                                             \
    attributes static Counts name(const int16_t *row, int32_t size, int16_t level, \
                                  int16_t infinity) {                              \
        Counts counts = {0, 0, 0};                                                 \
        for (int64_t start = 0; start < size; start += 1 << 14) {                  \
            int64_t stop = size - start < 1 << 14 ? size : start + (1 << 14);      \
            int16_t above = 0, below = 0, largest = 0;                             \
            for (int64_t i = start; i < stop; i++) {                               \
                int16_t order = half_order(row[i]), magnitude = row[i] & 0x7FFF;   \
                above += order > level;                                            \
                below += order < level;                                            \
                largest = magnitude > largest ? magnitude : largest;               \
            }                                                                      \
            counts.above += above;                                                 \
            counts.not_below += stop - start - below;                              \
            counts.nans += largest > infinity;                                     \
        }                                                                          \
        return counts;                                                             \
    }

#define FLOAT_COUNTER(name, attributes) COUNTER(name, float, int32_t, attributes)
#define DOUBLE_COUNTER(name, attributes) COUNTER(name, double, int64_t, attributes)
FOR_EACH_WIDTH(FLOAT_COUNTER, count_floats)
FOR_EACH_WIDTH(DOUBLE_COUNTER, count_doubles)
FOR_EACH_WIDTH(HALF_COUNTER, count_halves)

#define count_floats(width, row, size, level) CHOSEN(count_floats, width)(row, size, level)
#define count_doubles(width, row, size, level) CHOSEN(count_doubles, width)(row, size, level)
#define count_halves(width, row, size, level, infinity) \
    CHOSEN(count_halves, width)(row, size, level, infinity)

#endif
