/* Compares a row of scores with one of them. The loop is compiled for several instruction sets,
   which needs attributes that Cython cannot write. The processor chooses among them at run time. */
#ifndef SEMGAUGE_COUNTING_H
#define SEMGAUGE_COUNTING_H

#include <stdint.h>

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

COUNTER(count_floats_baseline, float, int32_t, )
COUNTER(count_doubles_baseline, double, int64_t, )

#if defined(__x86_64__) && defined(__GNUC__) && !defined(SEMGAUGE_PORTABLE)
COUNTER(count_floats_avx2, float, int32_t, __attribute__((target("avx2"))))
COUNTER(count_doubles_avx2, double, int64_t, __attribute__((target("avx2"))))
COUNTER(count_floats_avx512, float, int32_t, __attribute__((target("avx512f"))))
COUNTER(count_doubles_avx512, double, int64_t, __attribute__((target("avx512f"))))
#define widest_instructions() \
    (__builtin_cpu_supports("avx512f") ? 2 : __builtin_cpu_supports("avx2") ? 1 : 0)
#define CHOSEN(name, width) ((width) == 2 ? name##_avx512 : (width) ? name##_avx2 : name##_baseline)
#else
#define widest_instructions() 0
#define CHOSEN(name, width) name##_baseline
#endif

#define count_floats(width, row, size, level) CHOSEN(count_floats, width)(row, size, level)
#define count_doubles(width, row, size, level) CHOSEN(count_doubles, width)(row, size, level)

#endif
