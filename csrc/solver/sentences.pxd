# Splits buckets by the sentences of their nodes, so that a document's triples meet only those that
# they could match.

from libc.stdint cimport int32_t

from shared.keys cimport number_key
from shared.memory cimport Arena, take, take_zeroed
from shared.vocabulary cimport Vocabulary, find_id, intern, restart_ids
from solver.buckets cimport Bucket, Buckets, Member, Sentences, measure, overlap
from solver.unions cimport new_unions, number_sets, unite


cdef inline int unite_by_sentence(
    int32_t* unions, const Buckets* buckets, const Bucket* bucket, int end, Vocabulary* seen
) except -1 nogil:
    """Each sentence of a test member's end gets an element, after those of the members."""
    cdef int32_t side, i, k, found, members = bucket.sizes[0] + bucket.sizes[1]
    cdef Sentences sentences
    restart_ids(seen, bucket.sizes[0])
    for side in range(2):
        for i in range(bucket.sizes[side]):
            sentences = buckets.sentences[side][bucket.members[side][i].ends[end]]
            for k in range(sentences.size):
                if side == 0:
                    found = intern(seen, number_key(sentences.numbers[k]), NULL)
                else:
                    found = find_id(seen, number_key(sentences.numbers[k]), NULL)
                if found:
                    unite(unions, side * bucket.sizes[0] + i, members + found - 1)
    return 0


cdef inline int32_t split_bucket(
    Bucket* out, const Buckets* buckets, Bucket bucket, int end, Vocabulary* seen, Arena* arena
) except -1 nogil:
    """Write the parts that have members of both graphs, and return how many there are."""
    cdef int32_t side, i, count, kept = 0, members = bucket.sizes[0] + bucket.sizes[1]
    cdef Py_ssize_t most_sentences = 0
    for i in range(bucket.sizes[0]):
        most_sentences += buckets.sentences[0][bucket.members[0][i].ends[end]].size
    cdef int32_t* part_of = new_unions(members + most_sentences, arena)
    unite_by_sentence(part_of, buckets, &bucket, end, seen)
    count = number_sets(part_of, members)
    cdef Bucket* parts = <Bucket*>take_zeroed(arena, count, sizeof(Bucket))
    cdef Member* place = <Member*>take(arena, members, sizeof(Member))
    cdef Bucket* part
    for i in range(members):
        parts[part_of[i]].sizes[i >= bucket.sizes[0]] += 1
    for i in range(count):
        for side in range(2):
            parts[i].members[side] = place
            place += parts[i].sizes[side]
            parts[i].sizes[side] = 0
    for side in range(2):
        for i in range(bucket.sizes[side]):
            part = parts + part_of[side * bucket.sizes[0] + i]
            part.members[side][part.sizes[side]] = bucket.members[side][i]
            part.sizes[side] += 1
    for i in range(count):
        if parts[i].sizes[0] and parts[i].sizes[1]:
            out[kept] = parts[i]
            out[kept].is_edge = bucket.is_edge
            kept += 1
    return kept


cdef inline int split_by_sentence(Buckets* buckets, Vocabulary* seen, Arena* arena) except -1 nogil:
    """Members in different parts cannot match. Those in one part may still share no sentence."""
    cdef int32_t end, i, count, most = 0
    cdef Bucket* parts
    for i in range(buckets.count):
        most += buckets.buckets[i].sizes[0]
    for end in range(2):
        parts, count = <Bucket*>take(arena, most, sizeof(Bucket)), 0
        for i in range(buckets.count):
            if end and not buckets.buckets[i].is_edge:
                parts[count] = buckets.buckets[i]
                count += 1
            else:
                count += split_bucket(parts + count, buckets, buckets.buckets[i], end, seen, arena)
        buckets.buckets, buckets.count = parts, count
    measure(buckets)
    return 0


cdef inline bint is_within_one_sentence(const Buckets* buckets) noexcept nogil:
    """Whether every node has the first sentence of the first one, so that all pairs may map."""
    cdef Sentences first = buckets.sentences[0][0]
    cdef int32_t side, node
    first.size = min(first.size, 1)
    for side in range(2):
        for node in range(buckets.nodes[side]):
            if not overlap(first, buckets.sentences[side][node]):
                return False
    return True
