# A heaviest matching of rows to columns that can be mended after its profits change.
#
# Duals are never negative, and a row's plus a column's is at least their profit. The matching is
# heaviest when that sum equals the profit for each matched pair, and unmatched nodes' duals are 0.

from libc.stdint cimport int32_t, int64_t

from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.meter cimport Meter


cdef struct Side:           # the rows, or the columns
    int32_t count
    int32_t* profits        # for each of these nodes, a line with all the far ones
    Py_ssize_t line         # its length; it and the arrays by node are padded to whole blocks
    int32_t* duals
    int32_t* mates          # -1 for none


cdef struct Assignment:
    Side[2] sides
    int32_t* distances      # of a search, by node of the far side
    int32_t* parents
    int32_t* settled        # each far node that it has settled, and then the node's distance
    int instructions        # the processor's, as widest_instructions() numbers them
    Py_ssize_t work         # not yet paid for


cdef inline int32_t profit_of(
    const Assignment* assignment, int32_t row, int32_t column
) noexcept nogil:
    return assignment.sides[0].profits[row * assignment.sides[0].line + column]


cdef inline int32_t slack_of(
    const Assignment* assignment, int32_t row, int32_t column
) noexcept nogil:
    cdef int32_t duals = assignment.sides[0].duals[row] + assignment.sides[1].duals[column]
    return duals - profit_of(assignment, row, column)


cdef inline void set_profit(
    Assignment* assignment, int32_t row, int32_t column, int32_t profit
) noexcept nogil:
    assignment.sides[0].profits[row * assignment.sides[0].line + column] = profit
    assignment.sides[1].profits[column * assignment.sides[1].line + row] = profit


cdef inline void add_profit(
    Assignment* assignment, int32_t row, int32_t column, int32_t amount
) noexcept nogil:
    set_profit(assignment, row, column, profit_of(assignment, row, column) + amount)


cdef int begin_assignment(
    Assignment* assignment, int32_t rows, int32_t columns, int instructions, Arena* arena
) except -1 nogil
cdef void reprice_row(Assignment* assignment, int32_t row) noexcept nogil
cdef int64_t mend(Assignment* assignment, Meter* meter) except -1 nogil
