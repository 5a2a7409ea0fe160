# Branch and bound: tightens the bound until it meets a mapping, and branches where it stalls.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from shared.memory cimport Arena, free_arena, with_room
from shared.vocabulary cimport Vocabulary, free_vocabulary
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
    tolerate,
    undo,
    update,
)
from solver.buckets cimport Best
from solver.cells cimport Cells, cell_of, new_table
from solver.climb cimport CLIMB_WORK, Climber, begin_climbing, climb_from, climb_from_random
from solver.meter cimport Meter
from solver.problem cimport Options, Problem, options_of


cdef struct Candidate:
    int32_t row, column


cdef struct Branch:         # one whose candidate is kept for now, and is yet to be forbidden
    int32_t row, column
    Py_ssize_t trail_size
    int64_t lowest, pace    # its parent's


cdef struct Branches:       # a vector, like those of memory.pxd
    Branch* data
    Py_ssize_t size, capacity


cdef struct Search:         # all zero before its first use, and then kept from pair to pair
    bint is_exact           # or else it only climbs
    uint64_t seed
    Watch* watch
    Arena arena
    Vocabulary labels, cells

    Problem problem
    bint is_large
    Best* best
    Bound bound
    Climber climber         # its `problem` is NULL until a climb is needed
    int64_t lowest          # of the bounds so far
    Py_ssize_t steps, most_steps
    Py_ssize_t next_climb   # the step at which to climb from the assignment again
    int64_t pace
    int32_t* disputes       # by candidate: how often it was in conflict; NULL until a branch
    Branches branches


# These were tuned on real and on joined graphs. They change the speed, never a proven score.
cdef enum:
    FULL_PACE = 3 * UNIT // 2  # a step moves pace * gap / conflicts of weight in each conflict
    LEAST_PACE = UNIT // 8
    LARGE_PACE = UNIT
    AIM = 1000                 # the gap is taken to just under one triple above the best score
    FIRST_CLIMB = 2            # most pairs are proven before this step, with no climb
    FIRST_PRUNING = 20
    FEW_NODES = 64             # up to here, branching early costs less than a tight first bound


cdef struct Effort:
    int steps
    int patience  # steps without progress, after which the pace drops
    int stalls    # such drops, after which it is time to branch


cdef inline int64_t margin(const Search* search, int64_t bound) noexcept nogil:
    """Scores are whole, so a bound whose margin is below 0 leaves no better mapping."""
    return bound - <int64_t>UNIT * (search.best.score + 1)


cdef inline bint is_proven(const Search* search) noexcept nogil:
    return margin(search, search.lowest) < 0


cdef inline int32_t upper_bound(const Search* search) noexcept nogil:
    return max(search.lowest // UNIT, search.best.score)


cdef inline bint is_spent(const Search* search) noexcept nogil:
    return search.steps >= search.most_steps or search.bound.meter.left <= 0


cdef inline int climb_from_assignment(Search* search) except -1 nogil:
    if search.climber.problem == NULL:
        begin_climbing(&search.climber, &search.problem, search.seed, &search.arena, search.watch)
    search.next_climb = search.steps + min(4 + search.steps // 8, 20)
    climb_from(&search.climber, search.bound.assignment.sides[0].mates, search.best)
    search.bound.meter.left -= CLIMB_WORK - search.climber.meter.left
    return 0


cdef inline void note_disputes(Search* search) noexcept nogil:
    cdef const Bound* bound = &search.bound
    cdef const Cells* cells = &search.problem.cells
    cdef int32_t i
    cdef End near, far
    for i in range(bound.conflict_count):
        near, far = bound.conflicts[i].near, bound.conflicts[i].far
        search.disputes[cell_of(cells, near.row, near.column)] += 16
        search.disputes[cell_of(cells, far.row, far.column)] += 16


cdef inline int64_t tighten(Search* search, int64_t lowest, Effort effort) except -1 nogil:
    """Take subgradient steps, and return the lowest of `lowest` and the bounds that they give."""
    cdef Bound* bound = &search.bound
    cdef Best* best = search.best
    cdef int64_t triple = UNIT * search.problem.buckets.scale
    cdef int64_t gap, amount, own_lowest = bound.value + 1, prune_below = triple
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
        gap = bound.value - <int64_t>UNIT * best.score - AIM
        amount = min(search.pace * gap // (UNIT * max(bound.conflict_count, 1)), triple // 2)
        if search.is_large:  # the assignment need be no finer than the step
            tolerate(bound, amount * 3 // 4 if bound.conflict_count else 0)
        move_shares(bound, max(amount, 1))
        update(bound)
    return lowest


cdef inline Candidate pick_branch(Search* search) noexcept nogil:
    """The candidate most disputed of late that has a rival in its row or column; or row -1."""
    cdef Problem* problem = &search.problem
    cdef const Options* options = problem.options
    cdef Candidate picked = Candidate(-1, -1)
    cdef int32_t row, column, i, cell, most = -1
    for row in range(problem.rows):
        for i in range(options[0].sizes[row]):
            column = options_of(problem, 0, row)[i]
            cell = cell_of(&problem.cells, row, column)
            if search.disputes[cell] > most:
                if options[0].sizes[row] > 1 or options[1].sizes[column] > 1:
                    picked, most = Candidate(row, column), search.disputes[cell]
            search.disputes[cell] //= 2
    return picked


cdef inline int keep(Search* search, Candidate candidate, int64_t lowest) except -1 nogil:
    """Open a branch, in which the candidate's rivals are forbidden."""
    cdef Branches* branches = &search.branches
    cdef const Options* options = search.problem.options
    cdef int32_t i, row = candidate.row, column = candidate.column
    cdef const uint16_t* columns = options_of(&search.problem, 0, row)
    cdef const uint16_t* rows = options_of(&search.problem, 1, column)
    branches.data = <Branch*>with_room(
        branches.data, &branches.capacity, branches.size + 1, sizeof(Branch)
    )
    branches.data[branches.size] = Branch(row, column, search.bound.trail.size, lowest, search.pace)
    branches.size += 1
    for i in range(options[0].sizes[row]):
        if columns[i] != column:
            forbid(&search.bound, row, columns[i])
    for i in range(options[1].sizes[column]):
        if rows[i] != row:
            forbid(&search.bound, rows[i], column)
    return 0


cdef inline int branch(Search* search) except -1 nogil:
    """Search depth first, keeping a candidate and then forbidding it."""
    cdef Bound* bound = &search.bound
    cdef Branches* branches = &search.branches
    cdef int64_t lowest = search.lowest
    cdef Candidate candidate
    cdef Branch latest
    cdef Py_ssize_t i
    if is_proven(search) or is_spent(search):
        return 0
    search.disputes, branches.size = new_table(&search.problem.cells, &search.arena), 0
    while not is_spent(search):
        search.pace = min(3 * search.pace, <int64_t>FULL_PACE)
        lowest = tighten(search, lowest, Effort(25, 2, 3))
        if margin(search, lowest) >= 0:
            candidate = pick_branch(search)
            if candidate.row < 0:
                continue  # with no rivals left, the next climb takes every candidate
            keep(search, candidate, lowest)
        else:
            while margin(search, lowest) < 0:
                if branches.size == 0:
                    search.lowest = lowest
                    return 0
                branches.size -= 1
                latest = branches.data[branches.size]
                lowest, search.pace = latest.lowest, latest.pace
            undo(bound, latest.trail_size)
            forbid(bound, latest.row, latest.column)
        drop_forbidden(bound)
        update(bound)
    for i in range(branches.size):
        lowest = max(lowest, branches.data[i].lowest)
    search.lowest = lowest
    return 0


cdef inline int begin_search(
    Search* search, Best* best, int32_t known_bound, Py_ssize_t most_steps, int64_t work
) except -1 nogil:
    """Of `problem`, which is built. The search improves `best` as it goes."""
    search.best, search.lowest, search.most_steps = best, <int64_t>UNIT * known_bound, most_steps
    search.steps, search.next_climb = 0, FIRST_CLIMB
    search.pace = LARGE_PACE if search.is_large else FULL_PACE
    search.climber.problem, search.climber.climbs, search.disputes = NULL, 0, NULL
    return begin_bound(&search.bound, &search.problem, &search.arena, Meter(work, search.watch))


cdef inline int tighten_root(Search* search) except -1 nogil:
    cdef bint is_small = max(search.problem.rows, search.problem.columns) <= FEW_NODES
    cdef Effort effort = Effort(1000, 3, 2) if is_small else Effort(1000, 8, 6)
    search.lowest = tighten(search, search.lowest, effort)
    return 0


cdef inline int restart(Search* search, Py_ssize_t restarts) except -1 nogil:
    """A last try for a better mapping, once the search has given up on a proof."""
    undo(&search.bound, 0)
    climb_from_assignment(search)
    return climb_from_random(&search.climber, restarts, upper_bound(search), search.best)


cdef inline void free_search(Search* search) noexcept nogil:
    free_bound(&search.bound)
    free_arena(&search.arena)
    free_vocabulary(&search.labels)
    free_vocabulary(&search.cells)
    free(search.branches.data)
