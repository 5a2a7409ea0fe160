# Solves a small pair outright, as a maximum clique on the bits of one word.
#
# A *match* is a test triple and a gold triple with one label. Two matches agree unless they map a
# node in two ways, and the best mapping is the largest set of matches that all agree. The matches
# of one triple form a *rivalry*, of which at most one is chosen, so the rivalries left are a bound.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from shared.memory cimport Arena, take_zeroed
from shared.portable cimport lowest_bit
from solver.buckets cimport Best, Bucket, Buckets, Member, agreement

cdef enum:
    MOST_BRANCHES = 1000  # past these, the Lagrangian bound is the quicker proof


cdef struct Match:
    const Member* triples[2]  # test, gold


cdef struct Clique:           # sets of matches are words, with a bit for each
    uint64_t[64] agreeing     # by match
    uint64_t[64] others       # by match: those outside its rivalry
    uint64_t lasts            # each rivalry's bits are in a row, and this has its last
    uint64_t best
    int32_t best_size, branches_left


cdef inline int32_t count_rivalries(uint64_t matches, uint64_t lasts) noexcept nogil:
    # Adding ones to a rivalry's other bits carries into its last, if any of them is set.
    cdef uint64_t word = ((matches & ~lasts) + ~lasts | matches) & lasts
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return (word + (word >> 4) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline void extend(
    Clique* clique, uint64_t chosen, int32_t size, uint64_t left
) noexcept nogil:
    """`left` are the matches that agree with all those chosen. This nests at most 64 deep."""
    cdef uint64_t bit, rest
    cdef int match
    while left:
        match, bit = lowest_bit(left), left & -left
        rest = left & clique.agreeing[match]
        if rest == left & clique.others[match]:  # it rules out only its rivals: take it
            chosen, size, left = chosen | bit, size + 1, rest
            continue
        if size + 1 + count_rivalries(rest, clique.lasts) > clique.best_size:
            clique.branches_left -= 1
            if clique.branches_left < 0:
                return
            extend(clique, chosen | bit, size + 1, rest)
        left ^= bit
        if size + count_rivalries(left, clique.lasts) <= clique.best_size:
            return
    if size > clique.best_size:
        clique.best, clique.best_size = chosen, size


cdef inline int32_t list_matches(
    Clique* clique, Match* matches, const Buckets* buckets
) noexcept nogil:
    """Their number, or -1 for too many. Nodes' labels come first, since they decide the most."""
    cdef const Bucket* bucket
    cdef int32_t is_edge, number, few, i, k, count = 0
    cdef uint64_t rivalry
    clique.lasts = 0
    for is_edge in range(2):
        for number in range(buckets.count):
            bucket = buckets.buckets + number
            if bucket.is_edge != is_edge:
                continue
            if count + <Py_ssize_t>bucket.sizes[0] * bucket.sizes[1] > 64:
                return -1
            few = bucket.sizes[1] < bucket.sizes[0]
            for i in range(bucket.sizes[few]):
                rivalry = ~0ULL >> (64 - bucket.sizes[1 - few]) << count
                for k in range(bucket.sizes[1 - few]):
                    matches[count].triples[few] = bucket.members[few] + i
                    matches[count].triples[1 - few] = bucket.members[1 - few] + k
                    clique.others[count] = ~rivalry
                    count += 1
                clique.lasts |= 1ULL << (count - 1)
    return count


cdef inline int solve_small(Best* best, const Buckets* buckets, Arena* arena) except -1 nogil:
    """Improve `best` if the pair is small, and say whether it is then proven."""
    cdef Match[64] matches
    cdef Clique clique
    cdef int32_t i, end, count, rows = buckets.nodes[0]
    cdef const Member* test
    cdef const Member* gold
    cdef const uint64_t* at_test
    cdef const uint64_t* at_gold
    cdef uint64_t* using  # by node and end: the matches that have the node there
    cdef uint64_t clashing, weights = 0
    count = list_matches(&clique, matches, buckets) if buckets.squares <= 64 else -1
    if count <= 0:
        return False
    using = <uint64_t*>take_zeroed(arena, 2 * (rows + buckets.nodes[1]), sizeof(uint64_t))
    for i in range(count):
        test, gold = matches[i].triples[0], matches[i].triples[1]
        weights |= agreement(buckets.multiplies, test.count, gold.count)
        for end in range(2):
            using[2 * test.ends[end] + end] |= 1ULL << i
            using[2 * (rows + gold.ends[end]) + end] |= 1ULL << i
    if weights > 1:  # a match of repeated triples, which counts for more
        return False
    for i in range(count):
        test, gold, clashing = matches[i].triples[0], matches[i].triples[1], 1ULL << i
        for end in range(2):
            at_test, at_gold = using + 2 * test.ends[end], using + 2 * (rows + gold.ends[end])
            clashing |= (at_test[0] ^ at_gold[0]) | (at_test[1] ^ at_gold[1])
        clique.agreeing[i] = ~clashing
    clique.best, clique.best_size, clique.branches_left = 0, best.score, MOST_BRANCHES
    extend(&clique, 0, 0, ~0ULL >> (64 - count))
    if clique.best:
        best.score = clique.best_size
        memset(best.mapping, 0xFF, rows * sizeof(int32_t))
    while clique.best:
        i = lowest_bit(clique.best)
        for end in range(2):
            best.mapping[matches[i].triples[0].ends[end]] = matches[i].triples[1].ends[end]
        clique.best &= clique.best - 1
    return clique.branches_left >= 0
