from libc.stdint cimport int32_t, int64_t, uint64_t

from semgauge._kernels.memory cimport Arena, Sizes
from semgauge._kernels.smatch.bound cimport Bound
from semgauge._kernels.smatch.climb cimport Best, Climber
from semgauge._kernels.smatch.problem cimport Problem
from semgauge._kernels.watch cimport Watch


cdef struct Search:         # all zero before its first use, and then kept from pair to pair
    Py_ssize_t budget       # in bound steps
    Py_ssize_t restarts     # to try if the budget runs out
    uint64_t seed
    Arena* arena
    Watch* watch

    Problem* problem
    Best* best
    Bound bound
    Climber climber         # its `problem` is NULL until a climb is needed
    Py_ssize_t steps
    Py_ssize_t next_climb   # the step at which to climb from the assignment again
    int64_t pace
    int32_t* disputes       # by candidate: how often it was in conflict; NULL until a branch
    Sizes branches          # each open one: trail size, candidate, and its parent's bound and pace


cdef int32_t prove(Search* search, Problem* problem, Best* best) except -1 nogil
cdef void free_search(Search* search) noexcept nogil
