# Branch and bound: tightens the bound until it meets a mapping, and branches where it stalls.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from shared.memory cimport Arena, Sizes, push_size, take_zeroed
from shared.watch cimport Watch
from solver.bound cimport (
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
from solver.climb cimport CLIMB_WORK, Best, Climber, begin_climbing, climb_from, climb_from_random
from solver.meter cimport Meter
from solver.problem cimport Options, Problem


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


# These were tuned on real and on joined graphs. They change the speed, never a proven score.
cdef enum:
    FULL_PACE = 3 * UNIT // 2  # a step moves pace * gap / conflicts of weight in each conflict
    LEAST_PACE = UNIT // 8
    AIM = 1000                 # the gap is taken to just under one triple above the best score
    FIRST_CLIMB = 2            # most pairs are proven before this step, with no climb
    FIRST_PRUNING = 20
    FEW_NODES = 64             # up to here, branching early costs less than a tight first bound

cdef enum:  # a step on a huge pair can take a second, so the budget also limits the work in all
    STEP_WORK = 100_000
    LEAST_PAID_STEPS = 10_000


cdef struct Effort:
    int steps
    int patience  # steps without progress, after which the pace drops
    int stalls    # such drops, after which it is time to branch


cdef inline int64_t margin(const Search* search, int64_t bound) noexcept nogil:
    """Scores are whole, so a bound whose margin is below 0 leaves no better mapping."""
    return bound - <int64_t>UNIT * (search.best.score + 1)


cdef inline bint is_spent(const Search* search) noexcept nogil:
    return search.steps >= search.budget or search.bound.meter.left <= 0


cdef inline int climb_from_assignment(Search* search) except -1 nogil:
    if search.climber.problem == NULL:
        begin_climbing(&search.climber, search.problem, search.seed, search.arena, search.watch)
    search.next_climb = search.steps + min(4 + search.steps // 8, 20)
    climb_from(&search.climber, search.bound.assignment.sides[0].mates, search.best)
    search.bound.meter.left -= CLIMB_WORK - search.climber.meter.left
    return 0


cdef inline void note_disputes(Search* search) noexcept nogil:
    cdef const Bound* bound = &search.bound
    cdef int32_t i, columns = search.problem.columns
    cdef End near, far
    for i in range(bound.conflict_count):
        near, far = bound.conflicts[i].near, bound.conflicts[i].far
        search.disputes[near.row * columns + near.column] += 16
        search.disputes[far.row * columns + far.column] += 16


cdef inline int64_t tighten(Search* search, int64_t lowest, Effort effort) except -1 nogil:
    """Take subgradient steps, and return the lowest of `lowest` and the bounds that they give."""
    cdef Bound* bound = &search.bound
    cdef Best* best = search.best
    cdef int64_t gap, amount, own_lowest = bound.value + 1, prune_below = UNIT
    cdef int32_t score, stalled = 0
    for _ in range(effort.steps):
        search.steps += 1
        score = inspect(bound)
        if score > best.score:
            best.score = score
            memcpy(best.mapping, bound.assignment.sides[0].mates, search.problem.rows * 4)
        lowest = min(lowest, bound.value)
        if margin(search, lowest) >= 0 and search.steps >= search.next_climb:
            climb_from_assignment(search)
        if margin(search, lowest) < 0 or is_spent(search):
            break
        stalled = 0 if bound.value < own_lowest else stalled + 1
        own_lowest = min(own_lowest, bound.value)
        if stalled == effort.patience:
            search.pace, stalled = max(search.pace * 7 // 10, <int64_t>LEAST_PACE), 0
            effort.stalls -= 1
            if effort.stalls == 0:
                break
        if search.disputes != NULL:
            note_disputes(search)
        if search.steps > FIRST_PRUNING and margin(search, bound.value) < prune_below:
            forbid_hopeless(bound, margin(search, bound.value))
            prune_below = margin(search, bound.value) * 5 // 8
        # With no conflict the bound would equal the assignment's score, and have no margin.
        gap = bound.value - <int64_t>UNIT * best.score - AIM
        amount = search.pace * gap // (UNIT * bound.conflict_count)
        move_shares(bound, max(1, min(amount, UNIT // 2)))
        update(bound)
    return lowest


cdef inline int32_t pick_branch(Search* search) noexcept nogil:
    """The candidate most disputed of late that has a rival in its row or column, or -1."""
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
            search.disputes[candidate] //= 2
    return picked


cdef inline int forbid_rivals(Search* search, int32_t row, int32_t column) except -1 nogil:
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


cdef inline int64_t branch(Search* search, int64_t lowest) except -1 nogil:
    """Search depth first, keeping a candidate and then forbidding it. Returns the bound left."""
    cdef Bound* bound = &search.bound
    cdef int32_t candidate, columns = search.problem.columns
    cdef const Py_ssize_t* entry
    cdef Py_ssize_t i
    search.disputes = <int32_t*>take_zeroed(
        search.arena, search.problem.rows * columns, sizeof(int32_t)
    )
    search.branches.size = 0
    while not is_spent(search):
        search.pace = min(3 * search.pace, <int64_t>FULL_PACE)
        lowest = tighten(search, lowest, Effort(25, 2, 3))
        if margin(search, lowest) >= 0:
            candidate = pick_branch(search)
            if candidate < 0:
                continue  # with no rivals left, the next climb takes every candidate
            push_size(&search.branches, bound.trail.size)
            push_size(&search.branches, candidate)
            push_size(&search.branches, lowest)
            push_size(&search.branches, search.pace)
            forbid_rivals(search, candidate // columns, candidate % columns)
        else:
            while margin(search, lowest) < 0:
                if search.branches.size == 0:
                    return lowest
                search.branches.size -= 4
                entry = search.branches.data + search.branches.size
                candidate, lowest, search.pace = entry[1], entry[2], entry[3]
            undo(bound, entry[0])
            forbid(bound, candidate // columns, candidate % columns)
        drop_forbidden(bound)
        update(bound)
    for i in range(2, search.branches.size, 4):
        lowest = max(lowest, search.branches.data[i])
    return lowest


cdef inline int32_t prove(Search* search, Problem* problem, Best* best) except -1 nogil:
    """Improve `best`, and return an upper bound, which is its score unless the budget ran out."""
    cdef int64_t lowest = UNIT * problem.buckets.bound
    cdef int64_t work = STEP_WORK * max(search.budget, <Py_ssize_t>LEAST_PAID_STEPS)
    search.problem, search.best = problem, best
    search.steps, search.next_climb, search.pace = 0, FIRST_CLIMB, FULL_PACE
    search.climber.problem, search.disputes = NULL, NULL
    begin_bound(&search.bound, problem, search.arena, Meter(work, search.watch))
    if max(problem.rows, problem.columns) <= FEW_NODES:
        lowest = tighten(search, lowest, Effort(1000, 3, 2))
    else:
        lowest = tighten(search, lowest, Effort(1000, 8, 6))
    if margin(search, lowest) >= 0:
        lowest = branch(search, lowest)
    if margin(search, lowest) >= 0:
        undo(&search.bound, 0)
        climb_from_assignment(search)
        climb_from_random(&search.climber, search.restarts, lowest // UNIT, best)
    return max(lowest // UNIT, best.score)


cdef inline void free_search(Search* search) noexcept nogil:
    free_bound(&search.bound)
    free(search.branches.data)
