"""Branch and bound: tightens the bound until it meets a mapping, and branches where it stalls."""

from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from semgauge._kernels.memory cimport push_size, take_zeroed
from semgauge._kernels.smatch.bound cimport (
    UNIT,
    Bound,
    End,
    begin_bound,
    drop_forbidden,
    forbid,
    forbid_hopeless,
    free_bound,
    inspect,
    move_shares,
    undo,
    update,
)
from semgauge._kernels.smatch.climb cimport Best, begin_climbing, climb_from, climb_from_random
from semgauge._kernels.smatch.problem cimport Options, Problem

cdef int[32] T
cdef long[8] STAT
def tune(values):
    for i, v in enumerate(values):
        T[i] = v
def stats():
    out = [STAT[i] for i in range(8)]
    memset(STAT, 0, sizeof(STAT))
    return out
tune([300, 30, 1536, 8, 717, 512, 4, 8, 1024, 0, 0, 0, 0])


cdef inline int64_t margin(const Search* search, int64_t bound) noexcept nogil:
    """Scores are whole, so a bound that has less than no margin leaves no better mapping."""
    return bound - <int64_t>UNIT * (search.best.score + 1)


cdef int climb_from_assignment(Search* search) except -1 nogil:
    if search.climber.problem == NULL:
        begin_climbing(&search.climber, search.problem, search.seed, search.arena, search.watch)
    STAT[2] += 1
    return climb_from(&search.climber, search.bound.assignment.sides[0].mates, search.best)


cdef inline void note_disputes(Search* search, int32_t weight) noexcept nogil:
    cdef const Bound* bound = &search.bound
    cdef int32_t i, columns = search.problem.columns
    cdef End end
    for i in range(bound.conflict_count):
        end = bound.conflicts[i].near
        search.disputes[end.row * columns + end.column] += weight
        end = bound.conflicts[i].far
        search.disputes[end.row * columns + end.column] += weight


cdef int64_t tighten(Search* search, int64_t lowest, Py_ssize_t steps, int64_t pace) except -1 nogil:
    """Take up to so many steps, and return the lowest bound seen, starting from `lowest`."""
    cdef Bound* bound = &search.bound
    cdef Best* best = search.best
    cdef int64_t amount, own_lowest = bound.value + 1, pruned_at = 1 << 40
    cdef Py_ssize_t step, stalled = 0, next_climb = T[9]
    cdef int32_t score
    for step in range(steps):
        search.steps += 1
        STAT[0] += 1
        score = inspect(bound)
        if score > best.score:
            best.score = score
            memcpy(best.mapping, bound.assignment.sides[0].mates, search.problem.rows * 4)
        lowest = min(lowest, bound.value)
        if margin(search, lowest) >= 0 and step >= next_climb:
            climb_from_assignment(search)
            next_climb = step + T[6] + step // T[7]
        if margin(search, lowest) < 0 or search.steps >= search.budget:
            break
        if bound.value < own_lowest:
            own_lowest, stalled = bound.value, 0
        else:
            stalled += 1
            if stalled == T[3]:
                pace, stalled = max(pace * T[4] >> 10, T[10]), 0
        if search.disputes != NULL:
            note_disputes(search, 1)
        if margin(search, bound.value) < min(T[8], pruned_at * 3 // 4):
            pruned_at = margin(search, bound.value)
            forbid_hopeless(bound, pruned_at)
            STAT[3] += 1
        amount = pace * (bound.value - <int64_t>UNIT * best.score - T[11]) // (UNIT * bound.conflict_count)
        move_shares(bound, max(1, min(amount, T[5])))
        update(bound)
    return lowest


cdef int32_t pick_branch(Search* search) noexcept nogil:
    """The most disputed candidate that has a rival in its row or column; -1 if none has."""
    cdef Problem* problem = search.problem
    cdef const Options* options = problem.options
    cdef int32_t row, column, i, candidate, picked = -1, most = -1
    for row in range(problem.rows):
        for i in range(options[0].sizes[row]):
            column = options[0].nodes[row * options[0].stride + i]
            candidate = row * problem.columns + column
            if search.disputes[candidate] > most:
                if options[0].sizes[row] > 1 or options[1].sizes[column] > 1:
                    picked, most = candidate, search.disputes[candidate]
            search.disputes[candidate] >>= 1
    return picked


cdef int forbid_rivals(Search* search, int32_t row, int32_t column) except -1 nogil:
    cdef const Options* options = search.problem.options
    cdef const uint16_t* columns = options[0].nodes + row * options[0].stride
    cdef const uint16_t* rows = options[1].nodes + column * options[1].stride
    cdef int32_t i
    for i in range(options[0].sizes[row]):
        if columns[i] != column:
            forbid(&search.bound, row, columns[i])
    for i in range(options[1].sizes[column]):
        if rows[i] != row:
            forbid(&search.bound, rows[i], column)
    return 0


cdef int64_t branch(Search* search, int64_t lowest) except -1 nogil:
    """Search depth first, keeping a candidate and then forbidding it. Returns the bound left."""
    cdef Bound* bound = &search.bound
    cdef int32_t candidate, columns = search.problem.columns
    cdef const Py_ssize_t* entry
    cdef Py_ssize_t i
    search.disputes = <int32_t*>take_zeroed(
        search.arena, search.problem.rows * columns, sizeof(int32_t)
    )
    search.branches.size = 0
    while search.steps < search.budget:
        STAT[1] += 1
        lowest = tighten(search, lowest, T[1], T[12] or T[2])
        if margin(search, lowest) >= 0:
            candidate = pick_branch(search)
            if candidate < 0:
                continue  # with no rivals left, the next climb takes every candidate
            push_size(&search.branches, bound.trail.size)
            push_size(&search.branches, candidate)
            push_size(&search.branches, lowest)
            forbid_rivals(search, candidate // columns, candidate % columns)
        else:
            while margin(search, lowest) < 0:
                if search.branches.size == 0:
                    return lowest
                search.branches.size -= 3
                entry = search.branches.data + search.branches.size
                candidate, lowest = entry[1], entry[2]
            undo(bound, entry[0])
            forbid(bound, candidate // columns, candidate % columns)
        drop_forbidden(bound)
        update(bound)
    for i in range(2, search.branches.size, 3):
        lowest = max(lowest, search.branches.data[i])
    return lowest


cdef int32_t prove(Search* search, Problem* problem, Best* best) except -1 nogil:
    """Improve `best`, and return an upper bound, which is its score unless the budget ran out."""
    cdef int64_t lowest = UNIT * problem.buckets.bound
    search.problem, search.best, search.steps = problem, best, 0
    search.climber.problem, search.disputes = NULL, NULL
    begin_bound(&search.bound, problem, search.arena, search.watch)
    lowest = tighten(search, lowest, T[0], T[2])
    if margin(search, lowest) >= 0:
        lowest = branch(search, lowest)
    if margin(search, lowest) >= 0:
        undo(&search.bound, 0)
        climb_from_assignment(search)
        climb_from_random(&search.climber, search.restarts, lowest // UNIT, best)
    return max(lowest // UNIT, best.score)


cdef void free_search(Search* search) noexcept nogil:
    free_bound(&search.bound)
    free(search.branches.data)
