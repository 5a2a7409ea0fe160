# Some nodes of a pair, as a small pair of their own, while all other nodes keep their mates.
#
# An edge from such a *free* node to a fixed one becomes an attribute, which names the edge's role
# and direction and the fixed pair. A node is always freed together with its mate.

from libc.stdint cimport int32_t
from libc.string cimport memset

from shared.graph cimport ATTRIBUTE, RELATION, Graph, Triple
from shared.memory cimport Arena, take
from shared.vocabulary cimport Vocabulary
from solver.buckets cimport Best, Buckets, Sentences, fill_buckets, score_of
from solver.links cimport Link, Links, Pair
from solver.sentences cimport is_within_one_sentence


cdef struct Part:
    Pair* pair
    int32_t* nodes[2]    # by side: the free ones
    int32_t[2] sizes
    Py_ssize_t links     # of all those
    int32_t* numbers[2]  # by side and node: its place among those, or -1
    Buckets buckets      # once it is cut out
    Best best            # likewise: the pair's mapping, within the part


cdef inline int begin_parts(Part* part, Pair* pair, Arena* arena) except -1 nogil:
    cdef int32_t side, nodes
    part.pair, part.links = pair, 0
    for side in range(2):
        nodes, part.sizes[side] = pair.buckets.nodes[side], 0
        part.nodes[side] = <int32_t*>take(arena, nodes, sizeof(int32_t))
        part.numbers[side] = <int32_t*>take(arena, nodes, sizeof(int32_t))
        memset(part.numbers[side], 0xFF, nodes * sizeof(int32_t))
    return 0


cdef inline bint is_free(const Part* part, int side, int32_t node) noexcept nogil:
    return part.numbers[side][node] >= 0


cdef inline void set_free(Part* part, int side, int32_t node) noexcept nogil:
    while node >= 0 and not is_free(part, side, node):
        part.numbers[side][node] = part.sizes[side]
        part.nodes[side][part.sizes[side]] = node
        part.sizes[side] += 1
        part.links += part.pair.links[side][node].size
        side, node = 1 - side, part.pair.mates[side][node]


cdef inline int cut_graph(
    Graph* graph, int32_t** counts, Part* part, int side, Arena* arena
) except -1 nogil:
    cdef Pair* pair = part.pair
    cdef int32_t number, node, i, far, size = 0
    cdef Links links
    cdef Link link
    for number in range(part.sizes[side]):
        size += pair.links[side][part.nodes[side][number]].size
    cdef Triple* triples = <Triple*>take(arena, size, sizeof(Triple))
    counts[0] = <int32_t*>take(arena, size, sizeof(int32_t))
    pair.work += 32 * size
    size = 0
    for number in range(part.sizes[side]):
        node = part.nodes[side][number]
        links = pair.links[side][node]
        for i in range(links.size):
            link = links.items[i]
            if link.far == node:
                triples[size] = Triple(ATTRIBUTE, number, 2 * link.bucket, 0)
            elif is_free(part, side, link.far):
                if link.end:
                    continue
                triples[size] = Triple(RELATION, number, link.bucket, part.numbers[side][link.far])
            elif pair.mates[side][link.far] >= 0:
                far = link.far if side else pair.mates[0][link.far]
                triples[size] = Triple(ATTRIBUTE, number, 2 * link.bucket + link.end, far + 1)
            else:
                continue
            counts[0][size] = link.count
            size += 1
    graph[0] = Graph(triples, size, part.sizes[side])
    return 0


cdef inline int cut_out(Part* part, Vocabulary* labels, Arena* arena) except -1 nogil:
    """Set `buckets` and `best`."""
    cdef const Buckets* whole = part.pair.buckets
    cdef Graph[2] graphs
    cdef int32_t* counts[2]
    cdef Sentences* sentences
    cdef int32_t side, i, mate
    for side in range(2):
        cut_graph(graphs + side, counts + side, part, side, arena)
    fill_buckets(&part.buckets, graphs, counts, whole.multiplies, labels, arena)
    part.buckets.scale = whole.scale
    if whole.sentences[0] != NULL and part.buckets.count:
        for side in range(2):
            sentences = <Sentences*>take(arena, part.sizes[side], sizeof(Sentences))
            for i in range(part.sizes[side]):
                sentences[i] = whole.sentences[side][part.nodes[side][i]]
            part.buckets.sentences[side] = sentences
        if is_within_one_sentence(&part.buckets):
            part.buckets.sentences[0] = part.buckets.sentences[1] = NULL
    part.best.mapping = <int32_t*>take(arena, part.sizes[0], sizeof(int32_t))
    for i in range(part.sizes[0]):
        mate = part.pair.mates[0][part.nodes[0][i]]
        part.best.mapping[i] = part.numbers[1][mate] if mate >= 0 else -1
    part.best.score = score_of(&part.buckets, part.best.mapping, arena)
    return 0


cdef inline void put_back(Part* part) noexcept nogil:
    """Give the pair the part's best mapping, and fix all nodes again."""
    cdef Pair* pair = part.pair
    cdef int32_t side, i, row, column
    for side in range(2):
        for i in range(part.sizes[side]):
            pair.mates[side][part.nodes[side][i]] = part.numbers[side][part.nodes[side][i]] = -1
    for i in range(part.sizes[0]):
        if part.best.mapping[i] >= 0:
            row, column = part.nodes[0][i], part.nodes[1][part.best.mapping[i]]
            pair.mates[0][row], pair.mates[1][column] = column, row
    part.sizes[0] = part.sizes[1] = part.links = 0
