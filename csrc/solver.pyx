"""Aligns pairs of graphs."""

cimport cython
from cpython cimport array
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from shared.arrays cimport new_array
from shared.buffers cimport INT32, UINT8, Buffer, Indices, borrow, indices_of
from shared.graph cimport NODE_LIMIT, Extent, Graph, Triple, graph_at
from shared.memory cimport Arena, free_arena, reset_arena, take
from shared.portable cimport widest_instructions
from shared.watch cimport Watch, tick
from solver.blocks cimport solve
from solver.buckets cimport Best, Buckets, Sentences, fill_buckets
from solver.priorities cimport LEVELS, MOST_WEIGHT, break_ties, keep_priority
from solver.sentences cimport split_by_sentence
from solver.strategy cimport Solver, free_solver

from semgauge.errors import ItemError


cdef struct Corpus:                  # the arrays that `align` is given
    const Triple* triples
    const Extent* extents
    Py_ssize_t graphs
    Indices sentence_bounds          # by node; its data is NULL if any nodes may be mapped
    const int32_t* sentence_numbers
    const uint8_t* priorities        # by triple, or NULL


cdef Corpus checked_corpus(triples, extents, sentences, priorities) except *:
    cdef Buffer rows = borrow(triples, INT32, 1)
    cdef Indices fields = indices_of(extents), bounds = Indices(NULL, 0)
    cdef Py_ssize_t i, size = rows.shape[0] * sizeof(int32_t) // sizeof(Triple)
    cdef Corpus corpus = Corpus(
        <const Triple*>rows.data,
        <const Extent*>fields.data,
        fields.size * sizeof(int64_t) // sizeof(Extent),
        bounds,
        NULL,
        NULL,
    )
    if sentences is not None:
        bounds = corpus.sentence_bounds = indices_of(sentences[0])
        corpus.sentence_numbers = <const int32_t*>borrow(sentences[1], INT32, 1).data
        if not bounds.size or bounds.data[bounds.size - 1] > len(sentences[1]):
            raise ValueError("the bounds do not fit the sentences")
        for i in range(corpus.graphs):
            if corpus.extents[i].first_node + corpus.extents[i].nodes >= bounds.size:
                raise ValueError("not a list of sentences for each node")
    if priorities is not None:
        corpus.priorities = <const uint8_t*>borrow(priorities, UINT8, 1).data
        if len(priorities) != size:
            raise ValueError("not a priority for each triple")
    return corpus


cdef const Sentences* sentences_of(
    const Corpus* corpus, Extent extent, Arena* arena
) except NULL nogil:
    cdef Sentences* sentences = <Sentences*>take(arena, extent.nodes, sizeof(Sentences))
    cdef const Py_ssize_t* bounds = corpus.sentence_bounds.data + extent.first_node
    cdef Py_ssize_t i
    for i in range(extent.nodes):
        sentences[i] = Sentences(corpus.sentence_numbers + bounds[i], bounds[i + 1] - bounds[i])
    return sentences


cdef int refuse_repeats(int64_t bound, Py_ssize_t pair) except -1 with gil:
    raise ItemError(
        f"repeated triples could match {bound:,} times, past the limit of {MOST_WEIGHT:,}", pair
    )


@cython.final
cdef class Aligner:
    """Aligner(exact, restarts, budget, seed, multiplies, poll). One thread uses it at a time.

    With `multiplies`, a triple that the graphs have a and b times gives a * b matches. `widest`
    caps the vector instructions, which change no result.
    """

    cdef bint multiplies
    cdef object poll
    cdef Arena arena
    cdef Watch watch
    cdef Solver solver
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
        cdef Solver* solver = &self.solver
        self.multiplies, self.poll, self.watch.poll = multiplies, poll, <PyObject*>poll
        solver.restarts, solver.budget, solver.seed = restarts, budget, seed
        solver.whole.seed = seed
        solver.whole.is_exact = solver.part.is_exact = exact
        solver.whole.watch = solver.part.watch = &self.watch
        solver.whole.bound.instructions = min(widest, widest_instructions())
        solver.part.bound.instructions = solver.whole.bound.instructions

    def __dealloc__(self):
        free_arena(&self.arena)
        free_solver(&self.solver)

    cdef int sort_triples(
        self, Buckets* buckets, const Corpus* corpus, const Extent* extents, int priority
    ) except -1 nogil:
        """Those of one priority, or for 0 all of them."""
        cdef Graph[2] graphs
        cdef const uint8_t* priorities
        cdef int side
        for side in range(2):
            graphs[side] = graph_at(corpus.triples, extents[side])
            if priority:
                priorities = corpus.priorities + extents[side].first_triple
                keep_priority(graphs + side, priorities, priority, &self.arena)
        fill_buckets(buckets, graphs, NULL, self.multiplies, &self.solver.whole.labels, &self.arena)
        if corpus.sentence_bounds.data != NULL:
            for side in range(2):
                buckets.sentences[side] = sentences_of(corpus, extents[side], &self.arena)
            split_by_sentence(buckets, &self.solver.whole.labels, &self.arena)
        return tick(&self.watch, 16 * buckets.triples)

    cdef int32_t align_pair(
        self, const Corpus* corpus, const Extent* extents, Py_ssize_t pair
    ) except -1 nogil:
        """Set `best`, and return an upper bound."""
        cdef Buckets[LEVELS] levels
        cdef int32_t bound, level
        self.solver.steps = self.solver.climbs = self.solver.work = 0
        reset_arena(&self.arena)
        self.best = Best(0, <int32_t*>take(&self.arena, extents[0].nodes, sizeof(int32_t)))
        memset(self.best.mapping, 0xFF, extents[0].nodes * sizeof(int32_t))
        self.sort_triples(levels, corpus, extents, 0)
        if levels[0].bound > MOST_WEIGHT:
            refuse_repeats(levels[0].bound, pair)
        bound = solve(&self.solver, levels, &self.best, &self.arena)
        if corpus.priorities != NULL:
            for level in range(1, LEVELS):
                self.sort_triples(levels + level, corpus, extents, level)
            break_ties(&self.solver, levels, &self.best, &self.arena)
        return bound

    def align(
        self, triples, extents, pairs=None, list searches=None, sentences=None, priorities=None
    ):
        """Arrays of matched triples, test triples, gold triples and upper bounds.

        `pairs` has a test graph and then a gold graph for each pair. By default the first half of
        the graphs is paired with the second. `searches` gets, for each pair, (the gold node or -1
        of each test node, the number of bound steps, the number of climbs).

        With `sentences`, a pair (bounds, numbers), two nodes may be mapped only if they share a
        number. Node n of a graph has the ascending numbers from bounds[first_node + n] to the next
        bound. `priorities` has a byte for each triple: among the best mappings, the one is taken
        that matches the most triples of priority 1 with their like, then of 2, and then of 3.
        """
        cdef Corpus corpus = checked_corpus(triples, extents, sentences, priorities)
        cdef bint halves = pairs is None
        cdef Indices listed = Indices(NULL, corpus.graphs) if halves else indices_of(pairs)
        cdef Py_ssize_t pair, side, graph, count = listed.size // 2
        cdef Extent[2] places
        cdef long long* columns[4]
        counts = tuple([new_array("q", count) for _ in range(4)])
        for side in range(4):
            columns[side] = (<array.array>counts[side]).data.as_longlongs
        with nogil:
            for pair in range(count):
                for side in range(2):
                    graph = pair + side * count if halves else listed.data[2 * pair + side]
                    if not 0 <= graph < corpus.graphs or corpus.extents[graph].nodes > NODE_LIMIT:
                        with gil:
                            raise IndexError(graph)
                    places[side] = corpus.extents[graph]
                    columns[1 + side][pair] = places[side].triples
                columns[3][pair] = self.align_pair(&corpus, places, pair)
                columns[0][pair] = self.best.score
                if searches is not None:
                    with gil:
                        mapping = [self.best.mapping[i] for i in range(places[0].nodes)]
                        searches.append((mapping, self.solver.steps, self.solver.climbs))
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
