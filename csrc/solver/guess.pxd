# A mapping in linear time. For nearly equal graphs it often matches all that can match.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from shared.keys cimport number_key, scramble
from shared.memory cimport Arena, take, take_zeroed
from shared.vocabulary cimport Vocabulary, find_id, intern, restart_ids
from solver.buckets cimport Best, Bucket, Buckets, Member, score_of

cdef enum:
    VIEWS = 3


cdef struct Colours:  # hashes of a node's own labels; with its edges'; with its neighbours' too
    uint64_t[VIEWS] views


cdef inline uint64_t mixed(uint64_t word) noexcept nogil:
    word = scramble(word + 1)
    return scramble(word ^ word >> 32)


cdef inline void colour(Colours* nodes, const Buckets* buckets, int side) noexcept nogil:
    cdef const Bucket* bucket
    cdef const Member* member
    cdef int32_t number, i, end
    cdef uint64_t label
    for number in range(buckets.count):
        bucket, label = buckets.buckets + number, mixed(number)
        for i in range(bucket.sizes[side]):
            member = bucket.members[side] + i
            nodes[member.ends[0]].views[bucket.is_edge] += label
            nodes[member.ends[1]].views[bucket.is_edge] += label >> 1
    for i in range(buckets.nodes[side]):
        nodes[i].views[1] = nodes[i].views[2] = nodes[i].views[0] + nodes[i].views[1]
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        for i in range(bucket.sizes[side] if bucket.is_edge else 0):
            member = bucket.members[side] + i
            for end in range(2):
                label = nodes[member.ends[1 - end]].views[1] + 2 * number + end
                nodes[member.ends[end]].views[2] += mixed(label)


cdef inline int guess(
    Best* best, const Buckets* buckets, Vocabulary* scratch, Arena* arena
) except -1 nogil:
    """Pair nodes of one colour in the order of the text, from the widest view to the narrowest.

    `best` matches nothing before. A clash of hashes can only make the guess worse.
    """
    cdef int32_t rows = buckets.nodes[0], columns = buckets.nodes[1], i, view, shade
    cdef int32_t left = min(rows, columns)
    cdef Colours* tests = <Colours*>take_zeroed(arena, rows + columns, sizeof(Colours))
    cdef Colours* golds = tests + rows
    cdef int32_t* first = <int32_t*>take(arena, columns + 1, sizeof(int32_t))  # by colour
    cdef int32_t* following = <int32_t*>take_zeroed(arena, columns, sizeof(int32_t))  # -1: taken
    memset(best.mapping, 0xFF, rows * sizeof(int32_t))
    colour(tests, buckets, 0)
    colour(golds, buckets, 1)
    for view in range(VIEWS - 1, -1, -1):
        if left == 0:
            break
        restart_ids(scratch, columns)
        memset(first, 0, (columns + 1) * sizeof(int32_t))
        for i in range(columns - 1, -1, -1):
            if following[i] >= 0:
                shade = intern(scratch, number_key(golds[i].views[view]), NULL)
                following[i], first[shade] = first[shade], i + 1
        for i in range(rows):
            if best.mapping[i] < 0:
                shade = find_id(scratch, number_key(tests[i].views[view]), NULL)
                if first[shade]:
                    best.mapping[i] = first[shade] - 1
                    first[shade], following[best.mapping[i]] = following[best.mapping[i]], -1
                    left -= 1
    best.score = score_of(buckets, best.mapping, arena)
    return 0
