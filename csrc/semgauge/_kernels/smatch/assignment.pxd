# A heaviest matching of rows to columns that can be mended after its profits change.
#
# Duals are never negative, and a row's plus a column's is at least their profit. The matching is
# heaviest when that sum equals the profit for each matched pair, and unmatched nodes' duals are 0.

from libc.stdint cimport int32_t, int64_t

from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.meter cimport Meter
from semgauge._kernels.smatch.problem cimport Options


cdef struct Side:           # the rows, or the columns
    int32_t count
    Py_ssize_t step         # in `profits`, from one of these nodes to the next
    const Options* options
    int32_t* duals
    int32_t* mates          # -1 for none


cdef struct Assignment:
    Side[2] sides
    const int32_t* profits  # row by row
    int32_t* distances      # of a search, by node of the far side; UNREACHED between searches
    int32_t* parents
    int32_t* reached
    Py_ssize_t work         # options looked at, and not yet paid for


cdef int begin_assignment(
    Assignment* assignment,
    int32_t rows,
    int32_t columns,
    const int32_t* profits,
    const Options* options,
    Arena* arena,
) except -1 nogil
cdef void reprice_row(Assignment* assignment, int32_t row) noexcept nogil
cdef int64_t mend(Assignment* assignment, Meter* meter) except -1 nogil
