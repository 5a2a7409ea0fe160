# A pair of graphs by node, with a mapping between them. It takes room in proportion to the triples,
# so it serves pairs of any size.

from libc.stdint cimport int32_t
from libc.string cimport memset

from shared.memory cimport Arena, take, take_zeroed
from solver.buckets cimport Bucket, Buckets, Member, agreement


cdef struct Link:      # a triple, seen from one of its nodes
    int32_t bucket
    int32_t end        # which end of the triple that node is
    int32_t far        # the other end; the node itself unless the triple is an edge
    int32_t count      # how often the graph has the triple


cdef struct Links:
    const Link* items  # in order of bucket, and then of end
    int32_t size


cdef struct Pair:
    const Buckets* buckets
    Links* links[2]    # by side and node
    int32_t* mates[2]  # by side and node: a node of the other side, or -1
    Py_ssize_t work    # not yet paid for


cdef inline Links* list_links(const Buckets* buckets, int side, Arena* arena) except NULL nogil:
    cdef Links* links = <Links*>take_zeroed(arena, buckets.nodes[side], sizeof(Links))
    cdef const Bucket* bucket
    cdef Member member
    cdef Links* own
    cdef int32_t number, end, i, total = 0
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        for end in range(1 + bucket.is_edge):
            total += bucket.sizes[side]
            for i in range(bucket.sizes[side]):
                links[bucket.members[side][i].ends[end]].size += 1
    cdef Link* place = <Link*>take(arena, total, sizeof(Link))
    for i in range(buckets.nodes[side]):
        links[i].items = place
        place += links[i].size
        links[i].size = 0
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        for end in range(1 + bucket.is_edge):
            for i in range(bucket.sizes[side]):
                member = bucket.members[side][i]
                own = links + member.ends[end]
                (<Link*>own.items)[own.size] = Link(number, end, member.ends[1 - end], member.count)
                own.size += 1
    return links


cdef inline int begin_pair(
    Pair* pair, const Buckets* buckets, int32_t* mapping, Arena* arena
) except -1 nogil:
    """The pair keeps `mapping`, and changes it in place."""
    cdef int32_t row
    pair.buckets, pair.work = buckets, 0
    pair.links[0], pair.links[1] = list_links(buckets, 0, arena), list_links(buckets, 1, arena)
    pair.mates[0] = mapping
    pair.mates[1] = <int32_t*>take(arena, buckets.nodes[1], sizeof(int32_t))
    memset(pair.mates[1], 0xFF, buckets.nodes[1] * sizeof(int32_t))
    for row in range(buckets.nodes[0]):
        if mapping[row] >= 0:
            pair.mates[1][mapping[row]] = row
    return 0


cdef inline int32_t links_before(Links links, int32_t bucket, int32_t end) noexcept nogil:
    cdef int32_t low = 0, middle, high = links.size
    while low < high:
        middle = (low + high) >> 1
        if 2 * links.items[middle].bucket + links.items[middle].end < 2 * bucket + end:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline Links like_links(Links links, int32_t bucket, int32_t end) noexcept nogil:
    """Those that are this end of a triple of this bucket."""
    cdef int32_t first = links_before(links, bucket, end)
    return Links(links.items + first, links_before(links, bucket, end + 1) - first)


cdef inline int32_t matches_of(
    Pair* pair, int side, int32_t node, const Link* link, int32_t mate
) noexcept nogil:
    """What a node's link would match if the node were mapped to `mate`."""
    cdef int32_t i, end = link.end
    cdef int32_t far = mate if link.far == node else pair.mates[side][link.far]
    if mate < 0 or far < 0:
        return 0
    cdef Links links = pair.links[1 - side][mate]
    if pair.links[1 - side][far].size < links.size:  # one end may have thousands
        links, far, end = pair.links[1 - side][far], mate, 1 - end
    if links.size > 16:
        links = like_links(links, link.bucket, end)
    pair.work += 4 + links.size
    for i in range(links.size):
        if (
            (links.items[i].far == far)
            & (links.items[i].bucket == link.bucket)
            & (links.items[i].end == end)
        ):
            return agreement(pair.buckets.multiplies, link.count, links.items[i].count)
    return 0
