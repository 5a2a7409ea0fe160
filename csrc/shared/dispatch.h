/* Compiles a plain loop for several instruction sets, which needs attributes that Cython cannot
   write. The compiler makes the vectors, and the processor chooses among them at run time. */
#ifndef SEMGAUGE_DISPATCH_H
#define SEMGAUGE_DISPATCH_H

#if defined(__x86_64__) && defined(__GNUC__) && !defined(SEMGAUGE_PORTABLE)
#define FOR_EACH_WIDTH(DEFINE, name)                     \
    DEFINE(name##_baseline, )                            \
    DEFINE(name##_avx2, __attribute__((target("avx2")))) \
    DEFINE(name##_avx512, __attribute__((target("avx512f"))))
#define widest_instructions() \
    (__builtin_cpu_supports("avx512f") ? 2 : __builtin_cpu_supports("avx2") ? 1 : 0)
#define CHOSEN(name, width) ((width) == 2 ? name##_avx512 : (width) ? name##_avx2 : name##_baseline)
#else
#define FOR_EACH_WIDTH(DEFINE, name) DEFINE(name##_baseline, )
#define widest_instructions() 0
#define CHOSEN(name, width) name##_baseline
#endif

#endif
