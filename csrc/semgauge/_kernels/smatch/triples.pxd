from libc.stdint cimport int32_t

from semgauge._kernels.keys cimport Keys, Spelling
from semgauge._kernels.memory cimport Ints, Sizes, Words
from semgauge._kernels.vocabulary cimport Vocabulary


cdef class TripleBuilder:
    cdef bint original_faults, role_exceptions, top_has_concept
    cdef int kinds             # a bit for each Kind to keep

    cdef Vocabulary labels
    cdef Vocabulary variables  # a set of ids for each graph; a node is its variable's id - 1
    cdef Vocabulary roles      # as written
    cdef Ints role_meanings    # for each of those: its role_meaning()
    cdef Ints triples          # four numbers each
    cdef Sizes graphs          # for each: first triple, triples, first variable, nodes
    cdef Ints reentrancies     # for each: its edges, less those of a tree
    cdef Words scratch         # the store of the current graph's keys
    cdef Keys symbols          # values that may turn out to be variables
    cdef Ints symbol_places    # for each of those: its triple in the graph, its role's meaning
    cdef Py_ssize_t first_triple

    cdef int begin_graph(self) except -1 nogil
    cdef int32_t add_node(self, Spelling variable, Spelling concept, bint quoted) except -2 nogil
    cdef int32_t role_meaning(self, Spelling role) except -1 nogil
    cdef int add_relation(self, int32_t source, int32_t meaning, int32_t target) except -1 nogil
    cdef int add_value(
        self, int32_t source, int32_t meaning, Spelling value, bint quoted
    ) except -1 nogil
    cdef int end_graph(self, int32_t root) except -1 nogil
    cdef int drop_graph(self) except -1 nogil
    cdef bint is_too_large(self) noexcept nogil
