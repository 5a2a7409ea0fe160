# Picks the nodes to set free together: some that miss a triple, and the *rivals* in the other graph
# that could give it to them, each with some of its neighbours. Where the pair has a bound, that
# is a *guide* to more rivals: those whose choice would hardly lower it.

from libc.stdint cimport int32_t, uint16_t, uint64_t

from shared.memory cimport Arena, take
from shared.random cimport random_below
from solver.assignment cimport slack_from
from solver.bound cimport Bound
from solver.buckets cimport Bucket
from solver.links cimport Link, Links, Pair, like_links, matches_of
from solver.parts cimport Part, is_free, set_free
from solver.problem cimport Problem, options_of

# These were tuned on joined sentences of several corpora, in several orders.
cdef enum:
    PART_NODES = 128   # of each graph, roughly
    PART_LINKS = 4096  # which only crowded graphs reach first
    HUB_LINKS = 64     # a node with more is not freed as a mere neighbour
    MOST_LINKS = 16    # of a node, that are looked at; one with more frees no neighbours
    RIVALS = 2         # for each node that misses a triple
    RIVAL_DRAWS = 12   # of which the most promising is taken
    GUIDE_SLACK = 256  # a quarter of a triple, in the units of the bound
    WHIM_PERCENT = 30  # how often a neighbour or a link that misses nothing is taken too


cdef struct Gatherer:
    Part* part
    Pair* pair
    const Bound* guide  # of the whole pair, if it has one; or NULL
    int32_t* order      # of all nodes, in a *round*; the gold ones are numbered after the test ones
    int32_t size, done
    Py_ssize_t rounds   # that have ended
    uint64_t random


cdef inline int begin_gathering(
    Gatherer* gatherer, Part* part, const Bound* guide, uint64_t seed, Arena* arena
) except -1 nogil:
    cdef int32_t i, size = part.pair.buckets.nodes[0] + part.pair.buckets.nodes[1]
    cdef int32_t* order = <int32_t*>take(arena, size, sizeof(int32_t))
    for i in range(size):
        order[i] = i
    gatherer[0] = Gatherer(part, part.pair, guide, order, size, 0, 0, seed)
    return 0


cdef inline int32_t draw(Gatherer* gatherer, int32_t limit) noexcept nogil:
    return random_below(&gatherer.random, limit)


cdef inline bint on_a_whim(Gatherer* gatherer) noexcept nogil:
    return draw(gatherer, 100) < WHIM_PERCENT


cdef inline const Link* missed_link(Gatherer* gatherer, int side, int32_t node) noexcept nogil:
    """One that the mapping does not match, at random; or NULL."""
    cdef Pair* pair = gatherer.pair
    cdef Links links = pair.links[side][node]
    cdef int32_t i = draw(gatherer, links.size)
    for _ in range(min(links.size, MOST_LINKS)):
        if not matches_of(pair, side, node, links.items + i, pair.mates[side][node]):
            return links.items + i
        i = i + 1 if i + 1 < links.size else 0
    return NULL


cdef inline int32_t matched_links(Pair* pair, int side, int32_t node) noexcept nogil:
    cdef Links links = pair.links[side][node]
    cdef int32_t i, count = 0
    for i in range(min(links.size, MOST_LINKS)):
        count += matches_of(pair, side, node, links.items + i, pair.mates[side][node]) > 0
    return count


cdef inline int32_t likeness(Links own, int32_t node, Links other) noexcept nogil:
    """In half triples: 2 for each label that the other node has too, and 1 for each such role."""
    cdef int32_t i, k, total = 0
    for i in range(min(own.size, MOST_LINKS)):
        for k in range(min(other.size, MOST_LINKS)):
            if own.items[i].bucket == other.items[k].bucket:
                if own.items[i].end == other.items[k].end:
                    total += 1 + (own.items[i].far == node)
                    break
    return total


cdef inline int32_t pick_rival(
    Gatherer* gatherer, int side, int32_t node, const Link* link
) noexcept nogil:
    """A node that could match the link, is much like this one, and has little to lose; or -1."""
    cdef Pair* pair = gatherer.pair
    cdef const Bucket* bucket = pair.buckets.buckets + link.bucket
    cdef const Links* others = pair.links[1 - side]
    cdef int32_t rival, promise, best = -1, most = 0, far_mate = pair.mates[side][link.far]
    cdef Links like = Links(NULL, 0)  # the edges that match it while its far end keeps its mate
    if bucket.is_edge and far_mate >= 0:
        like = like_links(others[far_mate], link.bucket, 1 - link.end)
    for _ in range(min(2 * (like.size or bucket.sizes[1 - side]) - 1, RIVAL_DRAWS)):
        if like.size:
            rival = like.items[draw(gatherer, like.size)].far
        else:
            rival = bucket.members[1 - side][draw(gatherer, bucket.sizes[1 - side])].ends[link.end]
        if rival != pair.mates[side][node]:
            promise = likeness(pair.links[side][node], node, others[rival])
            promise -= 2 * matched_links(pair, 1 - side, rival)
            if best < 0 or promise > most:
                best, most = rival, promise
    return best


cdef inline int32_t guided_rival(Gatherer* gatherer, int side, int32_t node) noexcept nogil:
    """One that the bound finds about as good as any for this node, and that is not free; or -1."""
    cdef const Problem* problem = gatherer.guide.problem
    cdef const uint16_t* options = options_of(problem, side, node)
    cdef int32_t i, slack, best = -1, least = GUIDE_SLACK * problem.buckets.scale
    cdef int32_t noise = least * 3 // 4
    for i in range(problem.options[side].sizes[node]):
        slack = slack_from(&gatherer.guide.assignment, side, node, options[i])
        slack += draw(gatherer, noise)
        if slack < least and not is_free(gatherer.part, 1 - side, options[i]):
            best, least = options[i], slack
    gatherer.pair.work += 4 * problem.options[side].sizes[node]
    return best


cdef inline void free_with_neighbours(Gatherer* gatherer, int side, int32_t node) noexcept nogil:
    cdef const Links* all_links = gatherer.pair.links[side]
    cdef Links links = all_links[node]
    cdef int32_t i, far
    set_free(gatherer.part, side, node)
    for i in range(links.size if links.size <= MOST_LINKS else 0):
        far = links.items[i].far
        if not is_free(gatherer.part, side, far) and all_links[far].size <= HUB_LINKS:
            if on_a_whim(gatherer) or missed_link(gatherer, side, far) != NULL:
                set_free(gatherer.part, side, far)


cdef inline void free_with_rivals(Gatherer* gatherer, int side, int32_t node) noexcept nogil:
    cdef Links links = gatherer.pair.links[side][node]
    cdef const Link* link
    cdef int32_t rival
    free_with_neighbours(gatherer, side, node)
    for _ in range(RIVALS):
        link = missed_link(gatherer, side, node)
        if link == NULL or on_a_whim(gatherer):
            link = links.items + draw(gatherer, links.size)
        if gatherer.guide != NULL and draw(gatherer, 2):
            rival = guided_rival(gatherer, side, node)
        else:
            rival = pick_rival(gatherer, side, node, link)
        if rival >= 0:
            free_with_neighbours(gatherer, 1 - side, rival)


cdef inline void take_next_node(Gatherer* gatherer) noexcept nogil:
    """Of a random order. The more it matches already, the less likely it is to be freed."""
    cdef int32_t* order = gatherer.order
    cdef int32_t place = gatherer.done + draw(gatherer, gatherer.size - gatherer.done)
    cdef int32_t node = order[place], rows = gatherer.pair.buckets.nodes[0], side = node >= rows
    order[place], order[gatherer.done] = order[gatherer.done], node
    gatherer.done += 1
    node -= side * rows
    if missed_link(gatherer, side, node) != NULL:
        if draw(gatherer, 1 + 2 * matched_links(gatherer.pair, side, node)) < 3:
            free_with_rivals(gatherer, side, node)


cdef inline bint follow_guide(Gatherer* gatherer, int32_t* followed) noexcept nogil:
    """Free the guide's rival for the next free node, unless they have all been `followed`."""
    cdef Part* part = gatherer.part
    cdef int32_t tests = part.sizes[0] - followed[0], golds = part.sizes[1] - followed[1]
    if gatherer.guide == NULL or tests + golds == 0:
        return False
    cdef int side = draw(gatherer, tests + golds) >= tests
    set_free(part, 1 - side, guided_rival(gatherer, side, part.nodes[side][followed[side]]))
    followed[side] += 1
    return True


cdef inline void gather(Gatherer* gatherer) noexcept nogil:
    """Fill the part. It ends early where a round does."""
    cdef const Part* part = gatherer.part
    cdef int32_t[2] followed = [0, 0]
    while max(part.sizes[0], part.sizes[1]) < PART_NODES and part.links < PART_LINKS:
        if follow_guide(gatherer, followed):
            continue
        if gatherer.done == gatherer.size:
            gatherer.done, gatherer.rounds = 0, gatherer.rounds + 1
            return
        take_next_node(gatherer)
