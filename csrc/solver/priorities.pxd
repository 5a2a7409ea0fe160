# Breaks ties among the best mappings, by the matches of priority 1, then of 2, and so on.
#
# Each *level* of priority is one more search, in which its matches weigh 1 and all that came before
# weighs some factor more than it did. If the earlier levels lose nothing in that search, its result
# is the best among their ties, however small the factor. Otherwise the factor is doubled.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from shared.graph cimport Graph, Triple
from shared.memory cimport Arena, take, take_zeroed
from solver.blocks cimport solve
from solver.buckets cimport Best, Bucket, Buckets, copy_scaled, measure, score_of
from solver.strategy cimport Solver

cdef enum:
    LEVELS = 4              # level 0 is all triples
    MOST_WEIGHT = 250_000   # of one node; this keeps profits, in their fixed point, within 32 bits


cdef inline int keep_priority(
    Graph* graph, const uint8_t* priorities, int level, Arena* arena
) except -1 nogil:
    """Leave out all other triples."""
    cdef Triple* triples = <Triple*>take(arena, graph.size, sizeof(Triple))
    cdef int32_t i, size = 0
    for i in range(graph.size):
        if priorities[i] == level:
            triples[size] = graph.triples[i]
            size += 1
    graph.triples, graph.size = triples, size
    return 0


cdef inline int weigh(
    Buckets* out, const Buckets* levels, const int32_t* weights, int count, Arena* arena
) except -1 nogil:
    """The buckets of the first levels together, with each level's matches times its weight."""
    cdef int32_t level, number, weight, total = 0
    cdef Bucket* bucket
    for level in range(count):
        total += levels[level].count
    out[0] = levels[0]
    out.buckets, out.count = <Bucket*>take(arena, total, sizeof(Bucket)), total
    out.scale, bucket = weights[0], out.buckets
    for level in range(count):
        weight = weights[level]
        for number in range(levels[level].count):
            copy_scaled(bucket, levels[level].buckets + number, weight, out.multiplies, arena)
            bucket += 1
    measure(out)
    return 0


cdef inline int64_t heaviest_node(const Buckets* buckets, Arena* arena) except -1 nogil:
    """No candidate matches more than this."""
    cdef int64_t* totals = <int64_t*>take_zeroed(arena, buckets.nodes[0], sizeof(int64_t))
    cdef int64_t factor, heaviest = 0
    cdef const Bucket* bucket
    cdef int32_t number, i, end, node
    for number in range(buckets.count):
        bucket, factor = buckets.buckets + number, 1
        for i in range(bucket.sizes[1] if buckets.multiplies else 0):
            factor = max(factor, <int64_t>bucket.members[1][i].count)
        for i in range(bucket.sizes[0]):
            for end in range(1 + bucket.is_edge):
                node = bucket.members[0][i].ends[end]
                totals[node] += factor * bucket.members[0][i].count
                heaviest = max(heaviest, totals[node])
    return heaviest


cdef inline int compare(
    const Buckets* levels, int count, const int32_t* one, const int32_t* other, Arena* arena
) except -2 nogil:
    """1 if the first mapping is the better on the first level where they differ; else -1, or 0."""
    cdef int32_t level, lead
    for level in range(count):
        lead = score_of(levels + level, one, arena) - score_of(levels + level, other, arena)
        if lead:
            return 1 if lead > 0 else -1
    return 0


cdef inline int break_ties(
    Solver* solver, const Buckets* levels, Best* best, Arena* arena
) except -1 nogil:
    """`best` is a best mapping of level 0."""
    cdef size_t size = levels[0].nodes[0] * sizeof(int32_t)
    cdef Best trial = Best(0, <int32_t*>take(arena, size, 1))
    cdef int32_t[LEVELS] weights
    cdef Buckets weighed
    cdef int32_t level, earlier, bound
    weights[0] = 1
    for level in range(1, LEVELS):
        weights[level] = levels[level].count > 0
        while weights[level]:
            for earlier in range(level):
                weights[earlier] *= 2
            weigh(&weighed, levels, weights, level + 1, arena)
            if weighed.bound >= 1 << 28 or heaviest_node(&weighed, arena) > MOST_WEIGHT:
                return 0
            memcpy(trial.mapping, best.mapping, size)
            trial.score = score_of(&weighed, trial.mapping, arena)
            bound = solve(solver, &weighed, &trial, arena)
            if compare(levels, level + 1, trial.mapping, best.mapping, arena) >= 0:
                memcpy(best.mapping, trial.mapping, size)
                best.score = score_of(levels, best.mapping, arena)
                break
            if trial.score < bound:  # it was cut short, and a harder search would be too
                return 0
    return 0
