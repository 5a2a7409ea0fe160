# What the readers of all notations share: they take texts, and list the graphs that are broken.

from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from graphs.syntax cimport composed, may_need_composing
from shared.buffers cimport Indices, indices_of
from shared.graph cimport NODE_LIMIT, TRIPLE_LIMIT
from shared.keys cimport Spelling, decoded, spelling_of, utf8
from shared.memory cimport with_room

TOO_LARGE_CAUSE = f"the graph is past the limit of {NODE_LIMIT:,} nodes or {TRIPLE_LIMIT:,} triples"


cdef class GraphReader(TripleBuilder):
    """GraphReader(convention, kinds, repairs)

    Reads graphs into one set of arrays, in which equal labels have equal ids. A notation is a
    subclass that has `read_graph`.

    A broken graph is read as an empty one. `problems` then gets its index, the line within its
    text counted from 0, the cause, and whether it is fatal. `repaired` gets the index of each test
    graph that was broken and is so no longer.
    """

    cdef bint repairs
    cdef public bint is_gold  # of the graphs that are read next
    cdef readonly list problems, repaired

    def __cinit__(self, _convention, _kinds, bint repairs):
        self.repairs, self.problems, self.repaired = repairs, [], []

    cdef int read_graph(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        """Add the one graph of a text, or call `report`."""
        with gil:
            raise NotImplementedError

    cdef int report(self, str cause, const uint8_t* start, Spelling culprit) except -1:
        """The culprit lies in the text that begins at `start`. The cause may have {} for it."""
        text = culprit.bytes[:min(culprit.size, 200)].decode("utf-8", "ignore").rstrip()
        cause = cause.format(repr(text if len(text) <= 40 else text[:37] + "..."))
        line = start[:culprit.bytes - start].count(b"\n")
        self.problems.append((len(self), line, cause, False))
        self.restart_graph()
        return self.end_graph(-1)

    cdef int read_text(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        self.begin_graph()
        if may_need_composing(start, end):
            return self.read_composed(Spelling(start, end - start))
        return self.read_graph(start, end)

    cdef int read_composed(self, Spelling text) except -1 with gil:
        cdef bytes data = composed(decoded(text))
        text = spelling_of(data)
        return self.read_graph(text.bytes, text.bytes + text.size)

    def read_block(self, bytes data not None, starts):
        """Read a graph from each data[starts[i] : starts[i + 1]]."""
        cdef Indices bounds = indices_of(starts)
        cdef const uint8_t* text = data
        cdef Py_ssize_t i
        with nogil:
            for i in range(bounds.size - 1):
                self.read_text(text + bounds.data[i], text + bounds.data[i + 1])

    def read_strings(self, texts):
        """Read a graph from each string."""
        cdef list encoded = [utf8(str(graph)) for graph in texts]
        cdef Py_ssize_t i, capacity = 0, count = len(encoded)
        cdef Spelling* spellings = <Spelling*>with_room(NULL, &capacity, count, sizeof(Spelling))
        try:
            for i in range(count):
                spellings[i] = spelling_of(encoded[i])
            with nogil:
                for i in range(count):
                    self.read_text(spellings[i].bytes, spellings[i].bytes + spellings[i].size)
        finally:
            free(spellings)

    def skip(self, str cause, bint is_fatal):
        """Add an empty graph. With a cause, it stands in for one that the caller found broken."""
        if cause is not None:
            self.problems.append((len(self), 0, cause, is_fatal))
        self.begin_graph()
        self.end_graph(-1)
