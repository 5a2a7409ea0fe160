# A first mapping for a large pair, which trusts neither the order of the text nor roles like :snt1.
#
# From a *seed*, two nodes with a label in common, a *patch* grows along like edges for as long as
# the nodes there agree too. The patches that match the most triples are laid first.

from libc.stdint cimport int32_t, int64_t, uint64_t

from shared.memory cimport Arena, take
from shared.random cimport random_below
from solver.buckets cimport Bucket, may_map
from solver.links cimport Link, Links, Pair, like_links, matches_of
from solver.meter cimport Meter, spend

cdef enum:
    TRIAL_NODES = 24   # a patch is judged by so many of its nodes
    MOST_LINKS = 16    # of a node, that suggest seeds or that a trial follows
    LABEL_SEEDS = 32   # tried for a concept or an attribute
    EDGE_SEEDS = 3     # tried for a role
    MOST_LIKE = 32     # of a node's edges with one role, that are tried for a test edge


cdef struct Seed:
    int32_t column, worth


cdef struct Grower:
    Pair* pair
    int32_t* patch     # its rows, in the order in which they were mapped
    int32_t size
    uint64_t random


cdef inline int32_t worth_of(Pair* pair, int32_t row, int32_t column) noexcept nogil:
    """What two unmapped nodes would match if they were mapped to each other; less for hubs."""
    cdef int32_t i, total = 0
    cdef int side = pair.links[1][column].size < pair.links[0][row].size
    cdef int32_t node = column if side else row, mate = row if side else column
    cdef Links links = pair.links[side][node]
    for i in range(min(links.size, 2 * MOST_LINKS)):
        total += matches_of(pair, side, node, links.items + i, mate)
    return total


cdef inline bint has_label(const Pair* pair, int side, int32_t node) noexcept nogil:
    cdef Links links = pair.links[side][node]
    cdef int32_t i
    for i in range(min(links.size, MOST_LINKS)):
        if links.items[i].far == node:
            return True
    return False


cdef inline bint is_open(const Pair* pair, int32_t row, int32_t column) noexcept nogil:
    return pair.mates[1][column] < 0 and may_map(pair.buckets, row, column)


cdef inline void add_to_patch(Grower* grower, int32_t row, int32_t column) noexcept nogil:
    grower.pair.mates[0][row], grower.pair.mates[1][column] = column, row
    grower.patch[grower.size] = row
    grower.size += 1


cdef inline int32_t follow(Grower* grower, const Link* link, int32_t column) noexcept nogil:
    """Map the far end of a test edge whose near end has this mate, and return what that gains."""
    cdef Pair* pair = grower.pair
    cdef Links like = like_links(pair.links[1][column], link.bucket, link.end)
    cdef Seed best = Seed(-1, 0)
    cdef int32_t i, worth
    for i in range(min(like.size, MOST_LIKE)):
        if is_open(pair, link.far, like.items[i].far):
            worth = worth_of(pair, link.far, like.items[i].far)
            if worth > best.worth:
                best = Seed(like.items[i].far, worth)
    if best.column < 0:
        return 0
    # An edge alone is too little to take a node whose own label could match elsewhere.
    if best.worth <= link.count:
        if has_label(pair, 0, link.far) or has_label(pair, 1, best.column):
            return 0
    add_to_patch(grower, link.far, best.column)
    return best.worth


cdef inline int32_t grow_patch(
    Grower* grower, int32_t row, int32_t column, int32_t most_nodes
) noexcept nogil:
    """Returns what the patch matches."""
    cdef Pair* pair = grower.pair
    cdef int32_t i, done = 0, total = worth_of(pair, row, column)
    cdef Links links
    grower.size = 0
    add_to_patch(grower, row, column)
    while done < grower.size < most_nodes:
        row = grower.patch[done]
        links = pair.links[0][row]
        for i in range(links.size if links.size <= MOST_LINKS else 0):
            if pair.mates[0][links.items[i].far] < 0:
                total += follow(grower, links.items + i, pair.mates[0][row])
        done += 1
    return total


cdef inline void try_seed(Grower* grower, Seed* best, int32_t row, int32_t column) noexcept nogil:
    cdef Pair* pair = grower.pair
    cdef int32_t i, worth
    if not is_open(pair, row, column):
        return
    worth = grow_patch(grower, row, column, TRIAL_NODES)
    if worth > best.worth:
        best[0] = Seed(column, worth)
    for i in range(grower.size):
        row = grower.patch[i]
        pair.mates[1][pair.mates[0][row]] = -1
        pair.mates[0][row] = -1


cdef inline void try_bucket(
    Grower* grower, Seed* best, int32_t row, const Link* link
) noexcept nogil:
    """Try the link's bucket: all of a small one, and a sample of a large one."""
    cdef const Bucket* bucket = grower.pair.buckets.buckets + link.bucket
    cdef int32_t i, left = EDGE_SEEDS if bucket.is_edge else LABEL_SEEDS
    cdef int32_t column, size = bucket.sizes[1], first = random_below(&grower.random, size)
    for i in range(min(size, 16 * left)):
        column = bucket.members[1][(first + i) % size].ends[link.end]
        if grower.pair.mates[1][column] < 0:
            try_seed(grower, best, row, column)
            left -= 1
            if left == 0:
                break


cdef inline Seed best_seed(Grower* grower, int32_t row) noexcept nogil:
    cdef Pair* pair = grower.pair
    cdef Links like, links = pair.links[0][row]
    cdef const Link* link
    cdef Seed best = Seed(-1, 0)
    cdef int32_t i, k, far_mate
    for i in range(min(links.size, MOST_LINKS)):
        link = links.items + i
        far_mate = pair.mates[0][link.far]
        if far_mate >= 0:
            like = like_links(pair.links[1][far_mate], link.bucket, 1 - link.end)
            for k in range(min(like.size, MOST_LIKE)):
                try_seed(grower, &best, row, like.items[k].far)
        else:
            try_bucket(grower, &best, row, link)
    return best


cdef inline void map_in_order(Pair* pair) noexcept nogil:
    """Better than nothing, for the nodes of a crowded graph that there was no time for."""
    cdef int32_t row, column = 0, columns = pair.buckets.nodes[1]
    for row in range(pair.buckets.nodes[0]):
        while column < columns and pair.mates[1][column] >= 0:
            column += 1
        if column < columns and pair.mates[0][row] < 0 and is_open(pair, row, column):
            pair.mates[0][row], pair.mates[1][column] = column, row


cdef inline int grow_mapping(Pair* pair, uint64_t seed, Arena* arena, Meter* meter) except -1 nogil:
    """Map the nodes that have no mate yet."""
    cdef int32_t row, rows = pair.buckets.nodes[0], least = TRIAL_NODES
    cdef int32_t* hopes = <int32_t*>take(arena, rows, sizeof(int32_t))  # by row: its latest worth
    cdef Grower grower = Grower(pair, <int32_t*>take(arena, rows, sizeof(int32_t)), 0, seed)
    cdef int64_t hurry = meter.left // 2  # below this, any patch will do
    cdef Seed best
    for row in range(rows):
        hopes[row] = least
    while least > 0:
        for row in range(rows):
            if pair.mates[0][row] < 0 and hopes[row] >= least:
                best = best_seed(&grower, row)
                hopes[row] = best.worth
                if best.worth >= (least if meter.left > hurry else 1):
                    grow_patch(&grower, row, best.column, rows)
                spend(meter, pair.work)
                pair.work = 0
                if meter.left <= 0:
                    map_in_order(pair)
                    return 0
        least = least * 3 // 4
    return 0
