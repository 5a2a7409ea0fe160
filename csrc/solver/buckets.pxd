# Sorts the triples of two graphs by label, since only triples with equal labels can match.
#
# Nothing here depends on the labels' ids, which differ with how the input was cut into chunks.

from libc.stdint cimport int32_t, int64_t, uint64_t

from shared.graph cimport RELATION, Graph, Triple
from shared.keys cimport Key, number_key
from shared.memory cimport Arena, take, take_zeroed
from shared.vocabulary cimport Vocabulary, count_ids, find_id, intern, restart_ids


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


cdef inline bint is_edge(const Triple* triple) noexcept nogil:
    return (triple.kind == RELATION) & (triple.source != triple.target)


cdef inline Key label_key(const Triple* triple) noexcept nogil:
    cdef uint64_t target = is_edge(triple) if triple.kind == RELATION else triple.target
    return number_key(<uint64_t>triple.kind << 60 | <uint64_t>triple.role << 30 | target)


cdef inline int32_t merge_repeats(
    Member* members, int32_t size, int32_t* latest, int32_t* earlier
) noexcept nogil:
    """Count each repeated member once, and return how many are left.

    `latest`, by node, is zero before and after. It heads a chain of the node's members.
    """
    cdef int32_t i, found, kept = 0
    cdef Member member
    for i in range(size):
        member = members[i]
        found = latest[member.ends[0]]
        while found and members[found - 1].ends[1] != member.ends[1]:
            found = earlier[found - 1]
        if found:
            members[found - 1].count += 1
        else:
            members[kept], earlier[kept] = member, latest[member.ends[0]]
            kept += 1
            latest[member.ends[0]] = kept
    for i in range(kept):
        latest[members[i].ends[0]] = 0
    return kept


cdef inline int64_t product_bound(const Bucket* bucket) noexcept nogil:
    """Each member matches at most one, which is there no more often than the most repeated."""
    cdef int64_t[2] totals = [0, 0]
    cdef int64_t[2] most = [0, 0]
    cdef int side, i
    for side in range(2):
        for i in range(bucket.sizes[side]):
            totals[side] += bucket.members[side][i].count
            most[side] = max(most[side], bucket.members[side][i].count)
    return min(totals[0] * most[1], totals[1] * most[0])


cdef inline int fill_buckets(
    Buckets* out, const Graph* graphs, bint multiplies, Vocabulary* labels, Arena* arena
) except -1 nogil:
    cdef int32_t triples = graphs[0].size + graphs[1].size
    cdef int32_t* label_ids = <int32_t*>take(arena, triples, sizeof(int32_t))
    cdef int32_t* ids = label_ids
    cdef int32_t* latest = <int32_t*>take_zeroed(
        arena, max(graphs[0].nodes, graphs[1].nodes), sizeof(int32_t)
    )
    cdef Member* members = <Member*>take(arena, triples, sizeof(Member))
    cdef Bucket* buckets = <Bucket*>take_zeroed(arena, graphs[0].size + 1, sizeof(Bucket))
    cdef Bucket* bucket
    cdef Member* member
    cdef const Triple* triple
    cdef int32_t i, side

    # Bucket 0 takes the gold triples whose labels the test graph lacks.
    restart_ids(labels, graphs[0].size)
    for i in range(graphs[0].size):
        ids[i] = intern(labels, label_key(graphs[0].triples + i), NULL)
        buckets[ids[i]].sizes[0] += 1
    ids += graphs[0].size
    for i in range(graphs[1].size):
        ids[i] = find_id(labels, label_key(graphs[1].triples + i), NULL)
        buckets[ids[i]].sizes[1] += 1
    for i in range(count_ids(labels) + 1):
        for side in range(2):
            members += buckets[i].sizes[side]
            buckets[i].members[side] = members
    for side in range(2):
        ids = label_ids + side * graphs[0].size
        for i in range(graphs[side].size - 1, -1, -1):
            triple, bucket = graphs[side].triples + i, buckets + ids[i]
            bucket.is_edge = is_edge(triple)
            bucket.members[side] -= 1
            member = bucket.members[side]
            member.ends[0] = triple.source
            member.ends[1] = triple.target if triple.kind == RELATION else triple.source
            member.count = 1

    out.buckets, out.count, out.multiplies = buckets, 0, multiplies
    out.nodes[0], out.nodes[1] = graphs[0].nodes, graphs[1].nodes
    out.bound = out.squares = 0
    for i in range(1, count_ids(labels) + 1):
        bucket = buckets + out.count
        bucket[0] = buckets[i]
        if bucket.sizes[1] == 0:
            continue
        out.count += 1
        if not multiplies:
            out.bound += min(bucket.sizes[0], bucket.sizes[1])
        for side in range(2):
            if bucket.sizes[side] > 1:
                bucket.sizes[side] = merge_repeats(
                    bucket.members[side], bucket.sizes[side], latest, label_ids
                )
        if multiplies:
            out.bound += product_bound(bucket)
        out.squares += bucket.is_edge * <int64_t>bucket.sizes[0] * bucket.sizes[1]
    return 0
