# Large-neighbourhood search: improves a large pair's mapping by solving small parts of it afresh.
#
# A part's new mapping is kept if it is no worse, so the search also drifts among equal mappings.

from libc.stdint cimport int32_t, int64_t, uint64_t

from shared.memory cimport Arena, reset_arena
from shared.random cimport random_word
from solver.bound cimport Bound
from solver.buckets cimport Best, count_matches, score_of
from solver.climb cimport begin_climbing, climb_from, climb_from_random
from solver.exact cimport Search, begin_search, tighten_root
from solver.gather cimport Gatherer, begin_gathering, gather
from solver.links cimport Pair
from solver.meter cimport Meter, spend
from solver.parts cimport Part, begin_parts, cut_out, put_back
from solver.problem cimport build_problem

cdef enum:
    PART_STEPS = 40
    PART_WORK = 1 << 26
    PART_SQUARES = 1 << 20  # a part with more is passed over


cdef struct Aim:            # the search ends when it reaches any of these
    int32_t score
    Py_ssize_t rounds
    Py_ssize_t idle_rounds  # in a row, that gain nothing


cdef inline int64_t solve_part(Search* search, Part* part) except -1 nogil:
    """Returns the work that it took."""
    cdef Best* best = &part.best
    cdef int64_t work = 20 * count_matches(&part.buckets) + 2 * part.sizes[0] * part.sizes[1]
    build_problem(&search.problem, &part.buckets, &search.cells, &search.arena)
    if search.is_exact:
        best.score -= 1  # so that another mapping of the same worth is taken
        begin_search(search, best, part.buckets.bound, PART_STEPS, PART_WORK)
        tighten_root(search)
        work += PART_WORK - search.bound.meter.left
    else:
        begin_climbing(&search.climber, &search.problem, search.seed, &search.arena, search.watch)
        climb_from(&search.climber, best.mapping, best)
        best.score -= 1
        climb_from_random(&search.climber, 1, part.buckets.bound, best)
    best.score = score_of(&part.buckets, best.mapping, &search.arena)
    return work


cdef inline int search_neighbourhoods(
    Pair* pair,
    Best* best,
    Aim aim,
    const Bound* guide,
    Search* search,
    Meter* meter,
    uint64_t seed,
    Arena* arena,
) except -1 nogil:
    """`best` has the pair's mapping. `search` is for the parts."""
    cdef Gatherer gatherer
    cdef Part part
    cdef int32_t before
    cdef Py_ssize_t last_round = min(aim.rounds, aim.idle_rounds)
    begin_parts(&part, pair, arena)
    begin_gathering(&gatherer, &part, guide, seed, arena)
    while meter.left > 0 and best.score < aim.score and gatherer.rounds < last_round:
        gather(&gatherer)
        reset_arena(&search.arena)
        cut_out(&part, &search.labels, &search.arena)
        before, search.seed = part.best.score, random_word(&seed)
        if part.buckets.count and part.buckets.squares <= PART_SQUARES:
            pair.work += solve_part(search, &part)
        if part.best.score > before:
            best.score += part.best.score - before
            last_round = min(aim.rounds, gatherer.rounds + aim.idle_rounds)
        put_back(&part)
        spend(meter, pair.work)
        pair.work = 0
    return 0
