# A graph as the solvers see it. src/semgauge/smatch/conventions.py has Kind too.

from libc.stdint cimport int32_t

from shared.memory cimport with_room

cdef enum Kind:
    INSTANCE            # target: the concept
    ATTRIBUTE           # role, and target: the constant
    REVERSED_ATTRIBUTE  # the same, for a role that runs from the constant to the node
    TOP                 # target: the root's concept if it has to agree, else 0
    RELATION            # role, and target: a node

cdef enum:
    NODE_LIMIT = 50_000  # the solver lists nodes in 16 bits
    TRIPLE_LIMIT = 250_000


cdef struct Triple:
    int32_t kind, source, role, target  # nodes count from 0 in each graph, labels from 1


cdef struct Extent:  # where a graph lies among the triples and the nodes of many
    Py_ssize_t first_triple, triples, first_node, nodes


cdef struct Triples:  # a vector, like those of memory.pxd
    Triple* data
    Py_ssize_t size, capacity


cdef struct Extents:  # another
    Extent* data
    Py_ssize_t size, capacity


cdef struct Graph:
    const Triple* triples
    int32_t size, nodes


cdef inline Graph graph_at(const Triple* triples, Extent extent) noexcept nogil:
    return Graph(triples + extent.first_triple, extent.triples, extent.nodes)


cdef inline int reserve_triples(Triples* triples, Py_ssize_t extra) except -1 nogil:
    triples.data = <Triple*>with_room(
        triples.data, &triples.capacity, triples.size + extra, sizeof(Triple)
    )
    return 0


cdef inline int push_triple(Triples* triples, Triple triple) except -1 nogil:
    reserve_triples(triples, 1)
    triples.data[triples.size] = triple
    triples.size += 1
    return 0


cdef inline int push_extent(Extents* extents, Extent extent) except -1 nogil:
    extents.data = <Extent*>with_room(
        extents.data, &extents.capacity, extents.size + 1, sizeof(Extent)
    )
    extents.data[extents.size] = extent
    extents.size += 1
    return 0
