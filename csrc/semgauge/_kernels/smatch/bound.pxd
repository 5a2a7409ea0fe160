# An upper bound by Lagrangian decomposition.
#
# Each square's weight is split into two *shares*, one for each end. A candidate's *profit* is its
# unary weight plus, in each of its groups, the heaviest matching among its shares. The heaviest
# assignment of profits is then at least the score of any mapping, however the weights are split.
# All of it is in integers, in units of 1/UNIT triple, so every platform gives the same answer.

from libc.stdint cimport int32_t, int64_t, uint8_t

from semgauge._kernels.memory cimport Arena, Ints
from semgauge._kernels.smatch.assignment cimport Assignment
from semgauge._kernels.smatch.meter cimport Meter
from semgauge._kernels.smatch.problem cimport Problem

cdef enum:
    UNIT = 1024


cdef struct End:           # one end of a square
    int32_t index, group, row, column


cdef struct Conflict:      # a chosen candidate counts a share whose square's far end does not
    End near, far


cdef struct Bound:
    Problem* problem
    int32_t* shares        # by square end
    uint8_t* counted       # by square end: it is in its group's heaviest matching
    int32_t* values        # by group: the weight of that matching
    Assignment assignment  # a candidate's profit is negative once it is forbidden
    int64_t value
    Conflict* conflicts    # of the assignment, as last inspected
    int32_t conflict_count
    uint8_t* is_stale      # by group: its shares changed after its value was found
    uint8_t* row_is_stale
    Ints stale             # for each such group: it, its row, its column
    Ints trail             # what forbidding has changed, to be undone from the end
    Arena scratch          # for the matching within one group
    int instructions       # for each assignment; this is set once, before the first pair
    Meter meter            # once it is spent, `value` is still a bound, but the search must stop


cdef int begin_bound(Bound* bound, Problem* problem, Arena* arena, Meter meter) except -1 nogil
cdef void free_bound(Bound* bound) noexcept nogil
cdef int update(Bound* bound) except -1 nogil
cdef int32_t inspect(Bound* bound) noexcept nogil
cdef int move_shares(Bound* bound, int32_t amount) except -1 nogil
cdef int forbid(Bound* bound, int32_t row, int32_t column) except -1 nogil
cdef int forbid_hopeless(Bound* bound, int64_t margin) except -1 nogil
cdef void drop_forbidden(Bound* bound) noexcept nogil
cdef int undo(Bound* bound, Py_ssize_t trail_size) except -1 nogil
