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


cdef struct Sentences:      # those that a node is in
    const int32_t* numbers  # ascending
    int32_t size


cdef struct Buckets:        # labels that both graphs have, in the order of the test graph
    Bucket* buckets
    int32_t count
    int32_t[2] nodes
    int32_t triples         # of the larger graph
    int32_t scale           # how many matches an ordinary triple stands for
    const Sentences* sentences[2]  # by node; mapped nodes must share one. NULL if they need not.
    bint multiplies         # a triple there a and b times gives a * b matches, not min(a, b)
    int64_t bound           # no mapping matches more than this
    int64_t squares         # pairs of a test edge and a gold edge with the same role


cdef struct Best:           # the best mapping found
    int32_t score
    int32_t* mapping        # by test node: its gold node, or -1


cdef struct Chains:         # finds members by the sum of their ends, which differs even at a hub
    int32_t* latest         # by that sum: the latest such member + 1; all 0 between uses
    int32_t* earlier        # by member: the one before it, likewise


cdef inline int32_t agreement(bint multiplies, int32_t a, int32_t b) noexcept nogil:
    return a * b if multiplies else min(a, b)


cdef inline bint overlap(Sentences one, Sentences other) noexcept nogil:
    cdef int32_t i = 0, k = 0
    while i < one.size and k < other.size:
        if one.numbers[i] == other.numbers[k]:
            return True
        if one.numbers[i] < other.numbers[k]:
            i += 1
        else:
            k += 1
    return False


cdef inline bint is_restricted(const Buckets* buckets) noexcept nogil:
    return buckets.sentences[0] != NULL


cdef inline bint may_map(const Buckets* buckets, int32_t row, int32_t column) noexcept nogil:
    if not is_restricted(buckets):
        return True
    return overlap(buckets.sentences[0][row], buckets.sentences[1][column])


cdef inline bint is_edge(const Triple* triple) noexcept nogil:
    return (triple.kind == RELATION) & (triple.source != triple.target)


cdef inline Key label_key(const Triple* triple) noexcept nogil:
    cdef uint64_t target = is_edge(triple) if triple.kind == RELATION else triple.target
    return number_key(<uint64_t>triple.kind << 60 | <uint64_t>triple.role << 30 | target)


cdef inline int new_chains(Chains* chains, const Buckets* buckets, Arena* arena) except -1 nogil:
    cdef int32_t sums = 2 * max(buckets.nodes[0], buckets.nodes[1])
    chains.latest = <int32_t*>take_zeroed(arena, sums, sizeof(int32_t))
    chains.earlier = <int32_t*>take(arena, buckets.triples, sizeof(int32_t))
    return 0


cdef inline int32_t find_member(
    const Member* members, int32_t source, int32_t target, Chains chains
) noexcept nogil:
    """Its index, or -1."""
    cdef int32_t found = chains.latest[source + target]
    while found and members[found - 1].ends[0] != source:
        found = chains.earlier[found - 1]
    return found - 1


cdef inline void chain_member(const Member* members, int32_t index, Chains chains) noexcept nogil:
    cdef int32_t* latest = chains.latest + members[index].ends[0] + members[index].ends[1]
    chains.earlier[index], latest[0] = latest[0], index + 1


cdef inline void clear_chains(const Member* members, int32_t size, Chains chains) noexcept nogil:
    cdef int32_t i
    for i in range(size):
        chains.latest[members[i].ends[0] + members[i].ends[1]] = 0


cdef inline int32_t merge_repeats(Member* members, int32_t size, Chains chains) noexcept nogil:
    """Keep each repeated member once, and return how many are left."""
    cdef int32_t i, found, kept = 0
    for i in range(size):
        found = find_member(members, members[i].ends[0], members[i].ends[1], chains)
        if found >= 0:
            members[found].count += members[i].count
        else:
            members[kept] = members[i]
            chain_member(members, kept, chains)
            kept += 1
    clear_chains(members, kept, chains)
    return kept


cdef inline int32_t bucket_score(
    const Bucket* bucket, bint multiplies, const int32_t* mapping, Chains chains
) noexcept nogil:
    cdef const Member* golds = bucket.members[1]
    cdef Member test
    cdef int32_t i, source, target, found, total = 0
    for i in range(bucket.sizes[1]):
        chain_member(golds, i, chains)
    for i in range(bucket.sizes[0]):
        test = bucket.members[0][i]
        source, target = mapping[test.ends[0]], mapping[test.ends[1]]
        found = find_member(golds, source, target, chains) if (source | target) >= 0 else -1
        if found >= 0:
            total += agreement(multiplies, test.count, golds[found].count)
    clear_chains(golds, bucket.sizes[1], chains)
    return total


cdef inline int32_t score_of(
    const Buckets* buckets, const int32_t* mapping, Arena* arena
) except -1 nogil:
    cdef int32_t number, total = 0
    cdef Chains chains
    new_chains(&chains, buckets, arena)
    for number in range(buckets.count):
        total += bucket_score(buckets.buckets + number, buckets.multiplies, mapping, chains)
    return total


cdef inline int copy_scaled(
    Bucket* out, const Bucket* bucket, int32_t factor, bint multiplies, Arena* arena
) except -1 nogil:
    """A copy of the bucket, in which each match counts so many times."""
    cdef int32_t side, i
    out[0] = bucket[0]
    for side in range(2):
        out.members[side] = <Member*>take(arena, bucket.sizes[side], sizeof(Member))
        for i in range(bucket.sizes[side]):
            out.members[side][i] = bucket.members[side][i]
            out.members[side][i].count *= 1 if side and multiplies else factor
    return 0


cdef inline int64_t most_matches(const Bucket* bucket, bint multiplies) noexcept nogil:
    """Each member matches at most one, which is there no more often than the most repeated."""
    cdef int64_t[2] totals = [0, 0]
    cdef int64_t[2] most = [0, 0]
    cdef int side, i
    for side in range(2):
        for i in range(bucket.sizes[side]):
            totals[side] += bucket.members[side][i].count
            most[side] = max(most[side], bucket.members[side][i].count)
    if multiplies:
        return min(totals[0] * most[1], totals[1] * most[0])
    return min(totals[0], totals[1])


cdef inline void measure(Buckets* buckets) noexcept nogil:
    """Set `bound` and `squares`."""
    cdef const Bucket* bucket
    cdef int32_t number
    buckets.bound = buckets.squares = 0
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        buckets.bound += most_matches(bucket, buckets.multiplies)
        buckets.squares += bucket.is_edge * <int64_t>bucket.sizes[0] * bucket.sizes[1]


cdef inline int64_t count_matches(const Buckets* buckets) noexcept nogil:
    """The pairs of a test triple and a gold triple that are in one bucket."""
    cdef int64_t total = 0
    cdef int32_t number
    for number in range(buckets.count):
        total += <int64_t>buckets.buckets[number].sizes[0] * buckets.buckets[number].sizes[1]
    return total


cdef inline int fill_buckets(
    Buckets* out,
    const Graph* graphs,
    int32_t** counts,
    bint multiplies,
    Vocabulary* labels,
    Arena* arena,
) except -1 nogil:
    """`counts` says, by side and triple, how many that one stands for. NULL means one each."""
    cdef int32_t triples = graphs[0].size + graphs[1].size
    cdef int32_t* label_ids = <int32_t*>take(arena, triples, sizeof(int32_t))
    cdef int32_t* ids = label_ids
    cdef Chains chains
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
            member.count = 1 if counts == NULL else counts[side][i]

    out.buckets, out.count, out.multiplies = buckets, 0, multiplies
    out.nodes[0], out.nodes[1] = graphs[0].nodes, graphs[1].nodes
    out.triples, out.scale = max(graphs[0].size, graphs[1].size), 1
    out.sentences[0] = out.sentences[1] = NULL
    out.bound = out.squares = 0
    new_chains(&chains, out, arena)
    for i in range(1, count_ids(labels) + 1):
        bucket = buckets + out.count
        bucket[0] = buckets[i]
        if bucket.sizes[1] == 0:
            continue
        out.count += 1
        out.bound += min(bucket.sizes[0], bucket.sizes[1])
        for side in range(2):
            if bucket.sizes[side] > 1:
                bucket.sizes[side] = merge_repeats(bucket.members[side], bucket.sizes[side], chains)
        out.squares += bucket.is_edge * <int64_t>bucket.sizes[0] * bucket.sizes[1]
    if multiplies or counts != NULL:
        measure(out)
    return 0
