from libc.stdint cimport int32_t, int64_t

from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.graph cimport Graph
from semgauge._kernels.vocabulary cimport Vocabulary


cdef struct Member:         # a distinct triple, less its label
    int32_t[2] ends         # source and target; the same node twice unless it is an edge
    int32_t count           # how often the graph has it


cdef struct Bucket:         # the triples of both graphs that have one label
    Member* members[2]      # test, gold
    int32_t[2] sizes
    bint is_edge            # its triples join two different nodes


cdef struct Buckets:        # labels that both graphs have, in the order of the test graph
    Bucket* buckets
    int32_t count
    int32_t[2] nodes
    bint multiplies         # a triple there a and b times gives a * b matches, not min(a, b)
    int64_t bound           # no mapping matches more than this
    int64_t squares         # pairs of a test edge and a gold edge with the same role


cdef inline int32_t agreement(bint multiplies, int32_t a, int32_t b) noexcept nogil:
    return a * b if multiplies else min(a, b)


cdef int fill_buckets(
    Buckets* out, const Graph* graphs, bint multiplies, Vocabulary* labels, Arena* arena
) except -1 nogil
