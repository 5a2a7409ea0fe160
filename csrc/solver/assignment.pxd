# A heaviest matching of rows to columns that can be mended after its profits change.
#
# Duals are never negative, and a row's plus a column's is at least their profit. The matching is
# heaviest when that sum equals the profit for each matched pair, and unmatched nodes' duals are 0.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from shared.memory cimport Arena, take_lines
from solver.meter cimport Meter, spend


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


cdef extern from "solver/slacks.h" nogil:
    enum:
        BLOCK
        KEY_MATCHED
        KEY_STEP
        KEY_REACH
    int32_t best_gain(int width, int32_t blocks, const int32_t* profits, const int32_t* duals)
    int32_t relax(
        int width,
        int32_t blocks,
        const int32_t* profits,
        const int32_t* duals,
        const int32_t* mates,
        int32_t* distances,
        int32_t* parents,
        int32_t settled,
        int32_t via,
        int32_t base,
        int32_t level,
    )

cdef enum:
    BLOCK_WORK = 4  # a block takes about as long as this many turns of a scalar loop


cdef inline int begin_assignment(
    Assignment* assignment, int32_t rows, int32_t columns, int instructions, Arena* arena
) except -1 nogil:
    """Start with nothing matched, and all profits 0. Set those, and then reprice every row."""
    cdef Py_ssize_t most
    cdef Side* near
    cdef int side
    assignment.sides[0].count, assignment.sides[1].count = rows, columns
    assignment.sides[0].line = (columns + BLOCK - 1) // BLOCK * BLOCK
    assignment.sides[1].line = (rows + BLOCK - 1) // BLOCK * BLOCK
    most = max(assignment.sides[0].line, assignment.sides[1].line)
    for side in range(2):
        near = &assignment.sides[side]
        near.duals = <int32_t*>take_lines(arena, 2 * most + near.count * near.line, sizeof(int32_t))
        near.mates, near.profits = near.duals + most, near.duals + 2 * most
        memset(near.mates, 0xFF, most * sizeof(int32_t))
    assignment.distances = <int32_t*>take_lines(arena, 4 * most, sizeof(int32_t))
    assignment.parents = assignment.distances + most
    assignment.settled = assignment.parents + most
    assignment.instructions, assignment.work = instructions, 0
    return 0


cdef inline void reprice_row(Assignment* assignment, int32_t row) noexcept nogil:
    """Call this after a row's profits have changed, and then `mend`."""
    cdef Side* rows = &assignment.sides[0]
    cdef Side* columns = &assignment.sides[1]
    cdef const int32_t* profits = rows.profits + row * rows.line
    cdef int32_t mate = rows.mates[row], blocks = rows.line // BLOCK
    rows.duals[row] = best_gain(assignment.instructions, blocks, profits, columns.duals)
    assignment.work += BLOCK_WORK * blocks
    if mate >= 0 and profits[mate] - columns.duals[mate] != rows.duals[row]:
        rows.mates[row] = columns.mates[mate] = -1


cdef inline void augment(
    Assignment* assignment, Side* near, Side* far, int32_t start
) noexcept nogil:
    """Match an unmatched node whose dual is above 0, or bring that dual down to 0.

    This is Dijkstra's search over slacks. A path ends at an unmatched far node, or at a near node
    that gives up its mate, at the cost of its dual.
    """
    cdef int32_t* settled = assignment.settled
    cdef int32_t count = 0, node = start, other = -1, distance = 0, base = near.duals[start]
    cdef int32_t shortest = base, last_near = start, last_far = -1, i, key
    cdef int32_t blocks = near.line // BLOCK
    while True:
        key = relax(
            assignment.instructions,
            blocks,
            near.profits + node * near.line,
            far.duals,
            far.mates,
            assignment.distances,
            assignment.parents,
            other,
            node,
            base,
            distance,
        )
        assignment.work += BLOCK_WORK * blocks
        distance += key // KEY_STEP
        if distance >= shortest:
            break
        if key >= KEY_REACH * KEY_STEP:  # none is within reach of the keys: look again from here
            continue
        other = key & KEY_MATCHED - 1
        if not key & KEY_MATCHED:
            shortest, last_near, last_far = distance, assignment.parents[other], other
            break
        settled[2 * count], settled[2 * count + 1] = other, distance
        count += 1
        node = far.mates[other]
        base = distance + near.duals[node]
        if base < shortest:
            shortest, last_near = base, node

    near.duals[start] -= shortest
    for i in range(count):
        other = settled[2 * i]
        far.duals[other] += shortest - settled[2 * i + 1]
        near.duals[far.mates[other]] -= shortest - settled[2 * i + 1]
    while True:
        other, near.mates[last_near] = near.mates[last_near], last_far
        if last_far >= 0:
            far.mates[last_far] = last_near
        if other < 0:
            return
        last_near, last_far = assignment.parents[other], other


cdef inline int64_t mend(Assignment* assignment, Meter* meter) except -1 nogil:
    """Make the matching a heaviest one, and return its weight.

    If the meter runs out, the matching is left short, and the result is only an upper bound.
    """
    cdef int64_t weight = 0
    cdef int32_t node, side
    cdef Side* near
    for side in range(2):
        near = &assignment.sides[side]
        for node in range(near.count):
            if (near.mates[node] < 0) & (near.duals[node] > 0):
                if meter.left <= 0:
                    break
                augment(assignment, near, &assignment.sides[1 - side], node)
                spend(meter, assignment.work)
                assignment.work = 0
    for side in range(2):
        near = &assignment.sides[side]
        for node in range(near.count):
            weight += near.duals[node]
    return weight
