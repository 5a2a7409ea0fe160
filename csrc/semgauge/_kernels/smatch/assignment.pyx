"""Sparse linear assignment by shortest augmenting paths, from either side."""

from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

from semgauge._kernels.memory cimport Arena, take, take_zeroed
from semgauge._kernels.smatch.meter cimport Meter, spend
from semgauge._kernels.smatch.problem cimport Options

cdef enum:
    UNREACHED = 0x7FFFFFFF


cdef int begin_assignment(
    Assignment* assignment,
    int32_t rows,
    int32_t columns,
    const int32_t* profits,
    const Options* options,
    Arena* arena,
) except -1 nogil:
    """Start with nothing matched. Reprice every row next."""
    cdef int32_t i, most = max(rows, columns)
    cdef int32_t* duals = <int32_t*>take_zeroed(arena, rows + columns, sizeof(int32_t))
    cdef int32_t* mates = <int32_t*>take(arena, rows + columns + 3 * most, sizeof(int32_t))
    memset(mates, 0xFF, (rows + columns) * sizeof(int32_t))
    assignment.sides[0] = Side(rows, columns, options, duals, mates)
    assignment.sides[1] = Side(columns, 1, options + 1, duals + rows, mates + rows)
    assignment.profits, assignment.work = profits, 0
    assignment.distances = mates + rows + columns
    assignment.parents = assignment.distances + most
    assignment.reached = assignment.parents + most
    for i in range(most):
        assignment.distances[i] = UNREACHED
    return 0


cdef void reprice_row(Assignment* assignment, int32_t row) noexcept nogil:
    """Call this after a row's profits or options have changed, and then `mend`."""
    cdef Side* rows = &assignment.sides[0]
    cdef Side* columns = &assignment.sides[1]
    cdef const uint16_t* options = rows.options.nodes + row * rows.options.stride
    cdef const int32_t* profits = assignment.profits + row * rows.step
    cdef const int32_t* duals = columns.duals
    cdef int32_t i, best = 0, mate = rows.mates[row], size = rows.options.sizes[row]
    for i in range(size):
        best = max(best, profits[options[i]] - duals[options[i]])
    rows.duals[row] = best
    assignment.work += size
    if mate >= 0 and profits[mate] - duals[mate] != best:
        rows.mates[row] = columns.mates[mate] = -1


cdef inline void augment(
    Assignment* assignment, Side* near, Side* far, int32_t start
) noexcept nogil:
    """Match an unmatched node whose dual is above 0, or bring that dual down to 0.

    This is Dijkstra's search over slacks. A path ends at an unmatched far node, or at a near node
    that gives up its mate, at the cost of its dual.
    """
    cdef int32_t* distances = assignment.distances
    cdef int32_t* parents = assignment.parents
    cdef int32_t* reached = assignment.reached  # the settled far nodes, and then the frontier
    cdef const int32_t* far_duals = far.duals
    cdef const int32_t* profits
    cdef const uint16_t* options
    cdef Py_ssize_t step = far.step
    cdef int32_t settled = 0, count = 0, node = start, distance = 0
    cdef int32_t shortest = UNREACHED, last_near = start, last_far = -1
    cdef int32_t i, other, base, length, nearest, size
    while True:
        base = distance + near.duals[node]
        if base < shortest:
            shortest, last_near, last_far = base, node, -1
        options = near.options.nodes + node * near.options.stride
        profits = assignment.profits + node * near.step
        size = near.options.sizes[node]
        assignment.work += size + count - settled
        for i in range(size):
            other = options[i]
            length = base + far_duals[other] - profits[other * step]
            if length < shortest and length < distances[other]:
                if far.mates[other] < 0:
                    shortest, last_near, last_far = length, node, other
                    if length == distance:
                        break
                    continue
                if distances[other] == UNREACHED:
                    reached[count] = other
                    count += 1
                distances[other], parents[other] = length, node
        nearest, distance = -1, shortest
        for i in range(settled, count):
            if distances[reached[i]] < distance:
                nearest, distance = i, distances[reached[i]]
        if nearest < 0:
            break
        reached[settled], reached[nearest] = reached[nearest], reached[settled]
        node = far.mates[reached[settled]]
        settled += 1

    near.duals[start] -= shortest
    for i in range(settled):
        other = reached[i]
        far.duals[other] += shortest - distances[other]
        near.duals[far.mates[other]] -= shortest - distances[other]
    for i in range(count):
        distances[reached[i]] = UNREACHED
    while True:
        other, near.mates[last_near] = near.mates[last_near], last_far
        if last_far >= 0:
            far.mates[last_far] = last_near
        if other < 0:
            return
        last_near, last_far = parents[other], other


cdef int64_t mend(Assignment* assignment, Meter* meter) except -1 nogil:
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
