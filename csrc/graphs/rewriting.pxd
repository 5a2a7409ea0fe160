# Changes to a graph's triples that some conventions make. Each marks the triples that it removes.

from libc.stdint cimport int32_t, uint64_t

from shared.graph cimport ATTRIBUTE, INSTANCE, RELATION, REVERSED_ATTRIBUTE, Triple
from shared.keys cimport Key
from shared.memory cimport Arena, reset_arena, take_zeroed
from shared.vocabulary cimport Vocabulary, count_ids, intern, restart_ids

cdef enum:
    DROPPED = -1  # the kind of a triple that the convention leaves out


cdef struct Role:         # what a role, as written, means
    int32_t label
    bint backwards


cdef struct Reification:  # a concept that says what an edge with this role would
    Role role
    int32_t[2] ends       # its roles for the edge's source and target


cdef struct Reifications:
    Reification* data     # that of the concept with label n is number n - 1
    Py_ssize_t size, capacity


cdef struct Reified:      # a node, as one that may stand for an edge
    Triple* instance      # NULL unless its concept is a reification
    Triple* ends[2]
    int32_t degree


cdef inline int drop_repeats(
    Triple* triples, Py_ssize_t size, Py_ssize_t first, Vocabulary* seen
) except -1 nogil:
    """Drop each triple from number `first` on that repeats an earlier one."""
    cdef Py_ssize_t i
    cdef int32_t known
    cdef Key key
    restart_ids(seen, size)
    for i in range(size):
        if triples[i].kind != DROPPED:
            key.low = <uint64_t>triples[i].source << 32 | triples[i].kind << 8
            key.high = <uint64_t>triples[i].role << 32 | triples[i].target
            known = count_ids(seen)
            if intern(seen, key, NULL) <= known and i >= first:
                triples[i].kind = DROPPED
    return 0


cdef inline int32_t dereify(
    Triple* triples,
    Py_ssize_t size,
    int32_t nodes,
    int32_t root,
    const Reifications* table,
    Arena* arena,
) except -1 nogil:
    """Turn into an edge each node but the root that has just the two roles of its reification.

    Returns how many there were. They keep their numbers, but have no triples.
    """
    reset_arena(arena)
    cdef Reified* found = <Reified*>take_zeroed(arena, nodes, sizeof(Reified))
    cdef Reified* node
    cdef Triple* triple
    cdef Py_ssize_t i
    cdef int32_t end, count = 0
    for i in range(size):
        triple = triples + i
        if triple.kind == INSTANCE and triple.target <= table.size and triple.source != root:
            found[triple.source].instance = triple
    for i in range(size):
        triple, node = triples + i, found + triples[i].source
        node.degree += triple.kind != INSTANCE
        if triple.kind == RELATION:
            found[triple.target].degree += 1
        if node.instance != NULL and (triple.kind == RELATION or triple.kind == ATTRIBUTE):
            for end in range(2):
                if triple.role == table.data[node.instance.target - 1].ends[end]:
                    node.ends[end] = triple
    for i in range(nodes):
        node = found + i
        if node.degree == 2 and node.ends[0] != NULL and node.ends[1] != NULL:
            count += replace_by_edge(node, table.data[node.instance.target - 1].role)
    return count


cdef inline bint replace_by_edge(Reified* node, Role role) noexcept nogil:
    cdef Triple* source = node.ends[role.backwards]
    cdef Triple* target = node.ends[not role.backwards]
    if source.kind == RELATION:
        node.instance[0] = Triple(target.kind, source.target, role.label, target.target)
    elif target.kind == RELATION:
        node.instance[0] = Triple(REVERSED_ATTRIBUTE, target.target, role.label, source.target)
    else:
        return False
    source.kind = target.kind = DROPPED
    return True
