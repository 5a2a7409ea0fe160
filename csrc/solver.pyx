"""Aligns pairs of graphs."""

cimport cython
from cpython cimport array
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from shared.arrays cimport new_array
from shared.buffers cimport INT32, Indices, borrow, indices_of
from shared.graph cimport NODE_LIMIT, Extent, Graph, Triple, graph_at
from shared.memory cimport Arena, free_arena, reset_arena, take
from shared.portable cimport widest_instructions
from shared.vocabulary cimport Vocabulary, free_vocabulary
from shared.watch cimport Watch, tick
from solver.buckets cimport Buckets, fill_buckets
from solver.climb cimport Best, Climber, begin_climbing, climb_from, climb_from_random
from solver.clique cimport solve_small
from solver.exact cimport Search, free_search, prove
from solver.guess cimport guess
from solver.problem cimport Problem, build_problem

from semgauge.errors import ItemError

cdef enum:
    SQUARE_LIMIT = 25_000_000  # each takes some 50 bytes
    MATCH_LIMIT = 250_000      # keeps profits, in their fixed point, within 32 bits


cdef int refuse(const Buckets* buckets, Py_ssize_t pair) except -1 with gil:
    if buckets.squares > SQUARE_LIMIT:
        raise ItemError(
            f"the graphs have {buckets.squares:,} pairs of edges with the same role, "
            f"past the limit of {SQUARE_LIMIT:,}",
            pair,
        )
    raise ItemError(
        f"repeated triples could match {buckets.bound:,} times, past the limit of {MATCH_LIMIT:,}",
        pair,
    )


@cython.final
cdef class Aligner:
    """Aligner(exact, restarts, budget, seed, multiplies, poll). One thread uses it at a time.

    With `multiplies`, a triple that the graphs have a and b times gives a * b matches. `widest`
    caps the vector instructions, which change no result.
    """

    cdef bint exact, multiplies
    cdef object poll
    cdef Arena arena
    cdef Watch watch
    cdef Vocabulary labels
    cdef Search search
    cdef Best best

    def __cinit__(
        self,
        bint exact,
        Py_ssize_t restarts,
        Py_ssize_t budget,
        uint64_t seed,
        bint multiplies,
        poll not None,
        int widest=2,
    ):
        self.exact, self.multiplies, self.poll = exact, multiplies, poll
        self.watch.poll = <PyObject*>poll
        self.search.restarts, self.search.budget, self.search.seed = restarts, budget, seed
        self.search.arena, self.search.watch = &self.arena, &self.watch
        self.search.bound.instructions = min(widest, widest_instructions())

    def __dealloc__(self):
        free_arena(&self.arena)
        free_vocabulary(&self.labels)
        free_search(&self.search)

    cdef int32_t align_pair(self, const Graph* graphs, Py_ssize_t pair) except -1 nogil:
        """Set `best`, and return an upper bound."""
        cdef Buckets buckets
        cdef Problem problem
        cdef Climber* climber = &self.search.climber
        self.search.steps = climber.climbs = 0
        reset_arena(&self.arena)
        self.best = Best(0, <int32_t*>take(&self.arena, graphs[0].nodes, sizeof(int32_t)))
        memset(self.best.mapping, 0xFF, graphs[0].nodes * sizeof(int32_t))
        fill_buckets(&buckets, graphs, self.multiplies, &self.labels, &self.arena)
        if buckets.squares > SQUARE_LIMIT or buckets.bound > MATCH_LIMIT:
            refuse(&buckets, pair)
        tick(&self.watch, buckets.squares + 16 * graphs[0].size)
        if self.exact and 10 * buckets.bound >= 9 * max(graphs[0].size, graphs[1].size):
            guess(&self.best, &buckets, &self.labels, &self.arena)
        if self.best.score == buckets.bound:
            return buckets.bound
        if self.exact and solve_small(&self.best, &buckets, &self.arena):
            return self.best.score
        build_problem(&problem, &buckets, &self.arena)
        if self.exact:
            return prove(&self.search, &problem, &self.best)
        begin_climbing(climber, &problem, self.search.seed, &self.arena, &self.watch)
        climb_from(climber, self.best.mapping, &self.best)
        climb_from_random(climber, self.search.restarts, buckets.bound, &self.best)
        return buckets.bound

    def align(self, triples, extents, pairs=None, list searches=None):
        """Arrays of matched triples, test triples, gold triples and upper bounds.

        `pairs` has a test graph and then a gold graph for each pair. By default the first half of
        the graphs is paired with the second. `searches` gets, for each pair, (the gold node or -1
        of each test node, the number of bound steps, the number of climbs).
        """
        cdef const Triple* first = <const Triple*>borrow(triples, INT32, 1).data
        cdef Indices fields = indices_of(extents)
        cdef const Extent* places = <const Extent*>fields.data
        cdef Py_ssize_t pair, side, graph, known = fields.size * sizeof(int64_t) // sizeof(Extent)
        cdef bint halves = pairs is None
        cdef Indices listed = Indices(NULL, known) if halves else indices_of(pairs)
        cdef Py_ssize_t count = listed.size // 2
        cdef Graph[2] graphs
        cdef long long* columns[4]
        counts = tuple([new_array("q", count) for _ in range(4)])
        for side in range(4):
            columns[side] = (<array.array>counts[side]).data.as_longlongs
        with nogil:
            for pair in range(count):
                for side in range(2):
                    graph = pair + side * count if halves else listed.data[2 * pair + side]
                    if not 0 <= graph < known or places[graph].nodes > NODE_LIMIT:
                        with gil:
                            raise IndexError(graph)
                    graphs[side] = graph_at(first, places[graph])
                    columns[1 + side][pair] = graphs[side].size
                columns[3][pair] = self.align_pair(graphs, pair)
                columns[0][pair] = self.best.score
                if searches is not None:
                    with gil:
                        mapping = [self.best.mapping[i] for i in range(graphs[0].nodes)]
                        searches.append((mapping, self.search.steps, self.search.climber.climbs))
        return counts


def total(array.array counts not None):
    """sum() of an array of type "q", without an object for each value."""
    cdef long long whole = 0
    cdef Py_ssize_t i
    if counts.typecode != "q":
        raise TypeError(counts.typecode)
    for i in range(len(counts)):
        whole += counts.data.as_longlongs[i]
    return whole
