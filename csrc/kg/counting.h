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

#define FLOAT_COUNTER(name, attributes) COUNTER(name, float, int32_t, attributes)
#define DOUBLE_COUNTER(name, attributes) COUNTER(name, double, int64_t, attributes)
FOR_EACH_WIDTH(FLOAT_COUNTER, count_floats)
FOR_EACH_WIDTH(DOUBLE_COUNTER, count_doubles)

#define count_floats(width, row, size, level) CHOSEN(count_floats, width)(row, size, level)
#define count_doubles(width, row, size, level) CHOSEN(count_doubles, width)(row, size, level)

#endif
