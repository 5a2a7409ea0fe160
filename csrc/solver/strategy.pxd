# Chooses how to solve a pair, and shares out the budget. docs/solver.md tells the same to users.

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from shared.memory cimport Arena, free_arena
from solver.bound cimport Bound, keep_close_options
from solver.buckets cimport Best, Buckets, count_matches, is_restricted, score_of
from solver.climb cimport CLIMB_WORK, begin_climbing, climb_from, climb_from_random
from solver.clique cimport solve_small
from solver.exact cimport (
    Search, begin_search, branch, free_search, is_proven, restart, tighten_root, upper_bound
)
from solver.gather cimport GUIDE_SLACK
from solver.grow cimport grow_mapping
from solver.guess cimport guess
from solver.links cimport Pair, begin_pair
from solver.meter cimport Meter
from solver.neighbourhoods cimport Aim, search_neighbourhoods
from solver.problem cimport build_problem

cdef enum:  # a step on a huge pair can take a second, so the budget also limits the work in all
    STEP_WORK = 100_000
    LEAST_PAID_STEPS = 10_000

cdef enum:
    SMALL_CELLS = 640 * 640    # a pair past this, or the next, is large, and is solved by parts
    SMALL_MATCHES = 1_000_000
    POLISHED_NODES = 250       # so is an unproven pair past this, once its search has ended
    DENSE_NODES = 8_000        # the keys of a dense assignment have room for no more
    MOST_MATCHES = 25_000_000  # for the bound; each takes some 50 bytes

cdef enum:  # of large pairs
    PAID_NODES = 16_000        # one gets the budget's work for each so many nodes,
    LEAST_NODES = 4_000        # and is counted as having at least these
    CELL_WORK = 200            # its bound is tried only if it gets this much for each cell
    IDLE_ROUNDS = 200          # with no gain, after which the search by parts gives up,
    FIRST_IDLE_ROUNDS = 6      # or turns to the bound
    START_ROUNDS = 2           # for each start of the hill-climber
    WIDEST_GAP = 2             # in triples, that branching has a chance to close


cdef struct Solver:     # all zero before its first use, and then kept from pair to pair
    Py_ssize_t budget   # in bound steps
    Py_ssize_t restarts
    uint64_t seed
    Search whole        # of the pair, or of one block of it
    Search part         # of a neighbourhood within that
    Arena scratch       # for one round over the blocks
    int64_t work        # done for the current pair
    Py_ssize_t steps, climbs  # likewise, outside neighbourhoods


cdef inline int64_t full_work(const Solver* solver) noexcept nogil:
    return STEP_WORK * min(max(solver.budget, <Py_ssize_t>LEAST_PAID_STEPS), <Py_ssize_t>1 << 32)


cdef inline bint is_large(const Buckets* buckets) noexcept nogil:
    if is_restricted(buckets):
        return count_matches(buckets) > SMALL_MATCHES
    return (
        <int64_t>buckets.nodes[0] * buckets.nodes[1] > SMALL_CELLS
        or max(buckets.nodes[0], buckets.nodes[1]) > DENSE_NODES
        or buckets.squares > SMALL_MATCHES
    )


cdef inline bint can_afford_bound(const Buckets* buckets, int64_t work) noexcept nogil:
    """A possible match takes the time and the memory of two cells."""
    cdef int64_t matches = count_matches(buckets), cells = matches
    if not is_restricted(buckets):
        cells = <int64_t>buckets.nodes[0] * buckets.nodes[1]
        if max(buckets.nodes[0], buckets.nodes[1]) > DENSE_NODES:
            return False
    return matches <= MOST_MATCHES and CELL_WORK * (cells + 2 * matches) <= work


cdef inline int32_t prove(
    Solver* solver, const Buckets* buckets, Best* best, int64_t work, bint large
) except -1 nogil:
    """Improve `best` by branch and bound, and return an upper bound."""
    cdef Search* search = &solver.whole
    build_problem(&search.problem, buckets, &search.cells, &search.arena)
    search.is_large = large
    begin_search(search, best, buckets.bound, solver.budget, work)
    tighten_root(search)
    if not large or upper_bound(search) - best.score <= WIDEST_GAP * buckets.scale:
        branch(search)
    if not large and not is_proven(search):
        restart(search, solver.restarts)
    solver.work += work - search.bound.meter.left
    solver.steps += search.steps
    solver.climbs += search.climber.climbs
    return upper_bound(search)


cdef inline int32_t only_climb(Solver* solver, const Buckets* buckets, Best* best) except -1 nogil:
    cdef Search* search = &solver.whole
    build_problem(&search.problem, buckets, &search.cells, &search.arena)
    begin_climbing(&search.climber, &search.problem, solver.seed, &search.arena, search.watch)
    climb_from(&search.climber, best.mapping, best)
    climb_from_random(&search.climber, solver.restarts, buckets.bound, best)
    solver.climbs += search.climber.climbs
    return buckets.bound


cdef inline int improve_by_parts(
    Solver* solver, const Buckets* buckets, Best* best, Aim aim, const Bound* guide, int64_t work
) except -1 nogil:
    cdef Arena* arena = &solver.whole.arena
    cdef Meter meter = Meter(work, solver.whole.watch)
    cdef Pair pair
    if best.score >= aim.score:
        return 0
    begin_pair(&pair, buckets, best.mapping, arena)
    grow_mapping(&pair, solver.seed, arena, &meter)
    best.score = score_of(buckets, best.mapping, arena)
    search_neighbourhoods(&pair, best, aim, guide, &solver.part, &meter, solver.seed, arena)
    solver.work += work - meter.left
    return 0


cdef inline int32_t solve_large(Solver* solver, const Buckets* buckets, Best* best) except -1 nogil:
    """Make the mapping good first. Then bound it, and let that bound guide the rest."""
    cdef int64_t nodes = max(min(buckets.nodes[0], buckets.nodes[1]), LEAST_NODES)
    cdef int64_t work = full_work(solver) // PAID_NODES * nodes, end = solver.work + work
    cdef Py_ssize_t rounds = START_ROUNDS * (min(solver.restarts, 1 << 20) + 1)
    cdef Aim aim = Aim(buckets.bound, PY_SSIZE_T_MAX, IDLE_ROUNDS)
    cdef const Bound* guide = NULL
    if not solver.whole.is_exact:
        aim.rounds = aim.idle_rounds = rounds
        end = solver.work + CLIMB_WORK // LEAST_NODES * nodes * rounds
    elif can_afford_bound(buckets, work):
        improve_by_parts(
            solver, buckets, best, Aim(aim.score, aim.rounds, FIRST_IDLE_ROUNDS), NULL, work // 4
        )
        if best.score < aim.score:
            aim.score = prove(solver, buckets, best, (end - solver.work) * 2 // 3, True)
            keep_close_options(&solver.whole.bound, GUIDE_SLACK * buckets.scale)
            guide = &solver.whole.bound
    improve_by_parts(solver, buckets, best, aim, guide, end - solver.work)
    return aim.score


cdef inline int32_t solve_whole(
    Solver* solver, const Buckets* buckets, Best* best, int64_t work
) except -1 nogil:
    """Improve `best`, and return an upper bound. `work` is the allowance of a small pair."""
    cdef Search* search = &solver.whole
    cdef bint is_fresh = best.score == 0
    cdef int32_t bound
    if best.score == buckets.bound:
        return best.score
    if search.is_exact and not is_restricted(buckets):
        if is_fresh and 10 * buckets.bound >= 9 * buckets.triples:
            guess(best, buckets, &search.labels, &search.arena)
        if best.score == buckets.bound or solve_small(best, buckets, &search.arena):
            return best.score
    if is_large(buckets):
        if is_fresh:  # a guess that falls short is a poor start
            memset(best.mapping, 0xFF, buckets.nodes[0] * sizeof(int32_t))
        return solve_large(solver, buckets, best)
    if not search.is_exact:
        return only_climb(solver, buckets, best)
    bound = prove(solver, buckets, best, work, False)
    if min(buckets.nodes[0], buckets.nodes[1]) > POLISHED_NODES:
        improve_by_parts(
            solver, buckets, best, Aim(bound, PY_SSIZE_T_MAX, IDLE_ROUNDS), NULL, work // 32
        )
    return bound


cdef inline void free_solver(Solver* solver) noexcept nogil:
    free_search(&solver.whole)
    free_search(&solver.part)
    free_arena(&solver.scratch)
