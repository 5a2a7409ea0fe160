# A heaviest matching of rows to columns that can be mended after its profits change.
#
# In a dense table most profits are 0, but to scan them all as vectors is quicker than to branch.
#
# Duals are never negative, and a row's plus a column's is at least their profit. The matching is
# heaviest when that sum equals the profit for each matched pair, and unmatched nodes' duals are 0.
#
# With a *tolerance*, both may be off by that much. The duals still sum to an upper bound, and
# searches end much sooner where many nodes are almost equally good.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from shared.memory cimport Arena, take, take_lines
from solver.cells cimport Cells, cell_of, count_cells, is_sparse, line_starts, new_table, node_of
from solver.meter cimport Meter, spend


cdef struct Entry:          # of a sparse table
    int32_t far, cell


cdef struct Side:           # the rows, or the columns
    int32_t count
    int32_t* duals
    int32_t* mates          # -1 for none
    int32_t* profits        # dense: for each node, a line with all the far ones; sparse: by cell
    Py_ssize_t line         # dense: its length, padded to whole blocks like the arrays by node
    const Entry* entries    # sparse: node i has those from starts[i] to starts[i + 1]
    const int32_t* starts


cdef struct Reached:        # a far node, and its distance in a search
    int32_t node, distance


cdef struct Assignment:
    Cells cells
    Side[2] sides
    int32_t* distances      # of a search, by node of the far side
    int32_t* parents
    Reached* settled
    int32_t* waiting        # nodes to be dealt with in turn
    int32_t* frontier       # sparse: the far nodes that are reached, and not yet settled
    int32_t frontier_size
    int32_t tolerance       # 0, unless the table is dense
    int instructions        # the processor's, as widest_instructions() numbers them
    Py_ssize_t work         # not yet paid for


cdef inline int32_t profit_from(
    const Assignment* assignment, int side, int32_t node, int32_t far
) noexcept nogil:
    cdef const Side* near = &assignment.sides[side]
    if not is_sparse(&assignment.cells):
        return near.profits[node * near.line + far]
    return near.profits[cell_of(&assignment.cells, far if side else node, node if side else far)]


cdef inline int32_t profit_of(
    const Assignment* assignment, int32_t row, int32_t column
) noexcept nogil:
    return profit_from(assignment, 0, row, column)


cdef inline int32_t slack_from(
    const Assignment* assignment, int side, int32_t node, int32_t far
) noexcept nogil:
    cdef int32_t duals = assignment.sides[side].duals[node] + assignment.sides[1 - side].duals[far]
    return duals - profit_from(assignment, side, node, far)


cdef inline int32_t slack_of(
    const Assignment* assignment, int32_t row, int32_t column
) noexcept nogil:
    return slack_from(assignment, 0, row, column)


cdef inline void set_profit(
    Assignment* assignment, int32_t row, int32_t column, int32_t profit
) noexcept nogil:
    if is_sparse(&assignment.cells):
        assignment.sides[0].profits[cell_of(&assignment.cells, row, column)] = profit
        return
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
        UNREACHED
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
        int32_t tolerance,
    )

cdef enum:
    BLOCK_WORK = 4  # a block takes about as long as this many turns of a scalar loop


cdef inline int list_entries(Assignment* assignment, int side, Arena* arena) except -1 nogil:
    cdef const Cells* cells = &assignment.cells
    cdef Side* near = &assignment.sides[side]
    cdef Entry* entries = <Entry*>take(arena, count_cells(cells), sizeof(Entry))
    cdef int32_t* places = line_starts(cells, side, arena)
    cdef int32_t cell, node
    for cell in range(count_cells(cells)):
        node = node_of(cells, cell, side)
        entries[places[node]] = Entry(node_of(cells, cell, 1 - side), cell)
        places[node] += 1
    near.entries, near.starts = entries, line_starts(cells, side, arena)
    return 0


cdef inline int begin_assignment(
    Assignment* assignment, Cells cells, int instructions, Arena* arena
) except -1 nogil:
    """Start with nothing matched, and all profits 0. Set those, and then reprice every row."""
    cdef Py_ssize_t i, most, table
    cdef Side* near
    cdef int side
    assignment.cells, assignment.instructions, assignment.work = cells, instructions, 0
    assignment.tolerance = 0
    assignment.sides[0].count, assignment.sides[1].count = cells.rows, cells.columns
    assignment.sides[0].line = (cells.columns + BLOCK - 1) // BLOCK * BLOCK
    assignment.sides[1].line = (cells.rows + BLOCK - 1) // BLOCK * BLOCK
    most = max(assignment.sides[0].line, assignment.sides[1].line)
    for side in range(2):
        near = &assignment.sides[side]
        table = 0 if is_sparse(&cells) else near.count * near.line
        near.duals = <int32_t*>take_lines(arena, 2 * most + table, sizeof(int32_t))
        near.mates, near.profits = near.duals + most, near.duals + 2 * most
        memset(near.mates, 0xFF, most * sizeof(int32_t))
    assignment.distances = <int32_t*>take_lines(arena, 3 * most, sizeof(int32_t))
    assignment.parents = assignment.distances + most
    assignment.waiting = assignment.parents + most
    assignment.settled = <Reached*>take(arena, most, sizeof(Reached))
    if is_sparse(&cells):
        assignment.sides[0].profits = assignment.sides[1].profits = new_table(&cells, arena)
        assignment.frontier = <int32_t*>take(arena, most, sizeof(int32_t))
        assignment.frontier_size = 0
        for i in range(most):
            assignment.distances[i] = UNREACHED
        for side in range(2):
            list_entries(assignment, side, arena)
    return 0


cdef inline void reprice_row(Assignment* assignment, int32_t row) noexcept nogil:
    """Call this after a row's profits have changed, and then `mend`."""
    cdef Side* rows = &assignment.sides[0]
    cdef Side* columns = &assignment.sides[1]
    cdef Entry entry
    cdef int32_t i, best = 0, mate = rows.mates[row], blocks = rows.line // BLOCK
    if not is_sparse(&assignment.cells):
        best = best_gain(
            assignment.instructions, blocks, rows.profits + row * rows.line, columns.duals
        )
        assignment.work += BLOCK_WORK * blocks
    else:
        for i in range(rows.starts[row], rows.starts[row + 1]):
            entry = rows.entries[i]
            best = max(best, rows.profits[entry.cell] - columns.duals[entry.far])
        assignment.work += rows.starts[row + 1] - rows.starts[row]
    rows.duals[row] = best
    if mate >= 0 and slack_of(assignment, row, mate) > assignment.tolerance:
        rows.mates[row] = columns.mates[mate] = -1


cdef inline Reached nearest_dense(
    Assignment* assignment, Side* near, Side* far, int32_t node, Reached latest, int32_t limit
) noexcept nogil:
    """Shorten the distances by way of a near node, the mate of `latest`, and find the least."""
    cdef int32_t key, blocks = near.line // BLOCK, distance = latest.distance
    while True:
        key = relax(
            assignment.instructions,
            blocks,
            near.profits + node * near.line,
            far.duals,
            far.mates,
            assignment.distances,
            assignment.parents,
            latest.node,
            node,
            latest.distance + near.duals[node],
            distance,
            assignment.tolerance,
        )
        assignment.work += BLOCK_WORK * blocks
        distance = max(distance + key // KEY_STEP - assignment.tolerance, distance)
        # If none is within reach of the keys, look again from here.
        if key < KEY_REACH * KEY_STEP or distance >= limit:
            return Reached(key & KEY_MATCHED - 1, distance)


cdef inline Reached nearest_sparse(
    Assignment* assignment, Side* near, Side* far, int32_t node, Reached latest, int32_t limit
) noexcept nogil:
    """The same for a sparse table. A node that it returns within the limit leaves the frontier."""
    cdef int32_t* distances = assignment.distances
    cdef int32_t* frontier = assignment.frontier
    cdef int32_t i, other, length, place = -1, base = latest.distance + near.duals[node]
    cdef int64_t key, least = 2 * <int64_t>limit
    for i in range(near.starts[node], near.starts[node + 1]):
        other = near.entries[i].far
        length = base + far.duals[other] - near.profits[near.entries[i].cell]
        if length < limit and length < distances[other]:
            if distances[other] == UNREACHED:
                frontier[assignment.frontier_size] = other
                assignment.frontier_size += 1
            distances[other], assignment.parents[other] = length, node
    for i in range(assignment.frontier_size):
        key = 2 * <int64_t>distances[frontier[i]] + (far.mates[frontier[i]] >= 0)
        if key < least:
            least, place = key, i
    assignment.work += 3 * (near.starts[node + 1] - near.starts[node]) + assignment.frontier_size
    if place < 0:
        return Reached(-1, limit)
    assignment.frontier_size -= 1
    other, frontier[place] = frontier[place], frontier[assignment.frontier_size]
    return Reached(other, distances[other])


cdef inline void forget_distances(Assignment* assignment, int32_t settled) noexcept nogil:
    cdef int32_t i
    for i in range(settled):
        assignment.distances[assignment.settled[i].node] = UNREACHED
    for i in range(assignment.frontier_size):
        assignment.distances[assignment.frontier[i]] = UNREACHED
    assignment.frontier_size = 0


cdef inline void augment(
    Assignment* assignment, Side* near, Side* far, int32_t start
) noexcept nogil:
    """Match an unmatched node whose dual is above 0, or bring that dual down to 0.

    This is Dijkstra's search over slacks. A path ends at an unmatched far node, or at a near node
    that gives up its mate, at the cost of its dual.
    """
    cdef Reached* settled = assignment.settled
    cdef Reached latest = Reached(-1, 0)
    cdef int32_t i, other, count = 0, node = start
    cdef int32_t shortest = near.duals[start], last_near = start, last_far = -1
    cdef bint sparse = is_sparse(&assignment.cells)
    while True:
        if sparse:
            latest = nearest_sparse(assignment, near, far, node, latest, shortest)
        else:
            latest = nearest_dense(assignment, near, far, node, latest, shortest)
        if latest.distance + assignment.tolerance >= shortest:
            shortest = min(shortest, latest.distance)
            break
        settled[count], node = latest, far.mates[latest.node]
        if node < 0:
            shortest, last_far = latest.distance, latest.node
            last_near = assignment.parents[last_far]
            break
        count += 1
        if latest.distance + near.duals[node] < shortest:
            shortest, last_near = latest.distance + near.duals[node], node
    if sparse:
        forget_distances(assignment, count + (last_far >= 0))

    near.duals[start] -= shortest
    for i in range(count):
        far.duals[settled[i].node] += shortest - settled[i].distance
        near.duals[far.mates[settled[i].node]] -= shortest - settled[i].distance
    while True:
        other, near.mates[last_near] = near.mates[last_near], last_far
        if last_far >= 0:
            far.mates[last_far] = last_near
        if other < 0:
            return
        last_near, last_far = assignment.parents[other], other


cdef inline int64_t mend(Assignment* assignment, Meter* meter) except -1 nogil:
    """Make the matching a heaviest one, within the tolerance, and return the sum of the duals.

    If the meter runs out, the matching is left short, and the result is only an upper bound.
    """
    cdef int64_t weight = 0
    cdef int32_t* waiting = assignment.waiting
    cdef int32_t i, node, side, count
    cdef Side* near
    for side in range(2):
        near, count = &assignment.sides[side], 0
        for node in range(near.count):
            waiting[count] = node
            count += (near.mates[node] < 0) & (near.duals[node] > assignment.tolerance)
        for i in range(count):
            if meter.left <= 0:
                break
            augment(assignment, near, &assignment.sides[1 - side], waiting[i])
            spend(meter, assignment.work)
            assignment.work = 0
    for side in range(2):
        near = &assignment.sides[side]
        for node in range(near.count):
            weight += near.duals[node]
    return weight
