from libc.stdint cimport int32_t, uint8_t, uint64_t

from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.meter cimport Meter
from semgauge._kernels.smatch.problem cimport Problem
from semgauge._kernels.watch cimport Watch


cdef enum:
    CLIMB_WORK = 1 << 28  # the allowance for one climb


cdef struct Best:          # the best mapping found
    int32_t score
    int32_t* mapping       # by row: its column, or -1


cdef struct Climber:
    const Problem* problem
    int32_t* gains         # by candidate: its unary weight and its squares whose far end is chosen
    int32_t* mapping       # by row: its column, or -1
    int32_t* owners        # by column: its row, or -1
    int32_t score
    int32_t* order         # of the rows in a sweep
    int32_t* pending       # a stack of rows where a gain has risen
    uint8_t* is_pending
    int32_t pending_count
    int32_t* loose         # scratch for edges
    uint64_t random        # the generator's state
    Py_ssize_t climbs
    Meter meter            # of the latest climb, which ends early if that is spent
    Py_ssize_t work        # not yet paid for


cdef int begin_climbing(
    Climber* climber, const Problem* problem, uint64_t seed, Arena* arena, Watch* watch
) except -1 nogil
cdef int climb_from(Climber* climber, const int32_t* mapping, Best* best) except -1 nogil
cdef int climb_from_random(
    Climber* climber, Py_ssize_t restarts, int32_t bound, Best* best
) except -1 nogil
