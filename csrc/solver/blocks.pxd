# Solves a document in *blocks*, at first one for each sentence. A search of the whole would have to
# try each hard spot in combination with every other.
#
# The edges of a bucket may *cross* from one block to another. Each then becomes two labels, one on
# each end, that share its weight. That can only raise the score, and lets blocks be solved apart.
# If no such label is matched without its other half, the mapping is the best. Otherwise the weight
# moves to the other half, or, if it has moved before, the two blocks become one.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from shared.memory cimport Arena, reset_arena, take, take_zeroed
from shared.watch cimport tick
from solver.buckets cimport (
    Best,
    Bucket,
    Buckets,
    Chains,
    bucket_score,
    copy_scaled,
    is_restricted,
    measure,
    merge_repeats,
    new_chains,
    score_of,
)
from solver.links cimport Pair, begin_pair
from solver.parts cimport Part, begin_parts, cut_out, put_back, set_free
from solver.strategy cimport Solver, full_work, solve_whole
from solver.unions cimport least_of_set, new_unions, unite

cdef enum:
    EVEN = 1  # a crossing edge weighs 2, of which its source has 0, this or 2


cdef struct Blocks:         # the gold nodes are numbered after the test nodes
    const Buckets* buckets
    int32_t nodes
    int32_t* unions         # a block goes by its least node
    uint8_t* is_changed     # by block: since it was last solved
    int32_t* gaps           # by block: how far its bound is above its score
    uint8_t* source_shares  # by bucket
    Buckets relaxed         # the same nodes, with each crossing bucket as two
    int32_t factor          # by which its weights are multiplied


cdef inline int32_t block_at(Blocks* blocks, const Bucket* bucket, int end) noexcept nogil:
    return least_of_set(blocks.unions, bucket.members[0][0].ends[end])


cdef inline bint crosses(Blocks* blocks, const Bucket* bucket) noexcept nogil:
    return block_at(blocks, bucket, 0) != block_at(blocks, bucket, 1)


cdef inline void join_ends(Blocks* blocks, const Bucket* bucket) noexcept nogil:
    unite(blocks.unions, block_at(blocks, bucket, 0), block_at(blocks, bucket, 1))


cdef inline int begin_blocks(
    Blocks* blocks, const Buckets* buckets, bint may_cross, Arena* arena
) except -1 nogil:
    """Nodes that could be mapped to each other are in one block."""
    cdef const Bucket* bucket
    cdef int32_t number, side, i, end, node, nodes = buckets.nodes[0] + buckets.nodes[1]
    blocks.buckets, blocks.nodes, blocks.unions = buckets, nodes, new_unions(nodes, arena)
    blocks.is_changed = <uint8_t*>memset(take(arena, nodes, 1), True, nodes)
    blocks.gaps = <int32_t*>take_zeroed(arena, nodes, sizeof(int32_t))
    blocks.source_shares = <uint8_t*>memset(take(arena, buckets.count, 1), EVEN, buckets.count)
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        for side in range(2):
            for i in range(bucket.sizes[side]):
                for end in range(2):
                    node = side * buckets.nodes[0] + bucket.members[side][i].ends[end]
                    unite(blocks.unions, bucket.members[0][0].ends[end], node)
        # Where repeats multiply, the halves of several edges would match far more than the edges.
        if not may_cross or buckets.multiplies and max(bucket.sizes[0], bucket.sizes[1]) > 1:
            join_ends(blocks, bucket)
    blocks.factor = 1
    for number in range(buckets.count):
        if crosses(blocks, buckets.buckets + number):
            blocks.factor = 2 * EVEN
    return 0


cdef inline int relax(Blocks* blocks, Chains chains, Arena* arena) except -1 nogil:
    cdef const Buckets* buckets = blocks.buckets
    cdef const Bucket* bucket
    cdef Bucket* out = <Bucket*>take(arena, 2 * buckets.count, sizeof(Bucket))
    cdef int32_t number, end, side, i, share
    blocks.relaxed = buckets[0]
    blocks.relaxed.buckets, blocks.relaxed.scale = out, blocks.factor * buckets.scale
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        if not crosses(blocks, bucket):
            copy_scaled(out, bucket, blocks.factor, buckets.multiplies, arena)
            out += 1
            continue
        for end in range(2):
            share = blocks.source_shares[number]
            share = blocks.factor - share if end else share
            if share:
                copy_scaled(out, bucket, share, buckets.multiplies, arena)
                out.is_edge = False
                for side in range(2):
                    for i in range(out.sizes[side]):
                        out.members[side][i].ends[1 - end] = out.members[side][i].ends[end]
                    out.sizes[side] = merge_repeats(out.members[side], out.sizes[side], chains)
                out += 1
    blocks.relaxed.count = out - blocks.relaxed.buckets
    measure(&blocks.relaxed)
    return 0


cdef inline int solve_changed(
    Blocks* blocks, Solver* solver, int32_t* mapping, Arena* arena
) except -1 nogil:
    cdef int32_t block, node, rows = blocks.buckets.nodes[0]
    cdef int32_t* following = <int32_t*>take_zeroed(arena, blocks.nodes, sizeof(int32_t))
    cdef int64_t work
    cdef Pair pair
    cdef Part part
    for node in range(blocks.nodes - 1, -1, -1):  # a chain of each block's nodes, that ends in 0
        block = least_of_set(blocks.unions, node)
        if block != node:
            following[node], following[block], blocks.gaps[node] = following[block], node, 0
        if node < rows and mapping[node] >= 0:
            if block != least_of_set(blocks.unions, rows + mapping[node]):
                mapping[node] = -1
    begin_pair(&pair, &blocks.relaxed, mapping, arena)
    begin_parts(&part, &pair, arena)
    for block in range(rows):
        if blocks.unions[block] != block or not blocks.is_changed[block]:
            continue
        blocks.is_changed[block], node = False, following[block]
        set_free(&part, 0, block)
        while node:
            set_free(&part, node >= rows, node - rows * (node >= rows))
            node = following[node]
        reset_arena(&solver.whole.arena)
        cut_out(&part, &solver.whole.labels, &solver.whole.arena)
        work = full_work(solver) // blocks.nodes * (part.sizes[0] + part.sizes[1])
        blocks.gaps[block] = solve_whole(solver, &part.buckets, &part.best, work)
        blocks.gaps[block] -= part.best.score
        put_back(&part)
    return 0


cdef inline bint settle_disputes(
    Blocks* blocks, const int32_t* mapping, Chains chains, uint8_t* disputed
) noexcept nogil:
    """Change each bucket whose halves match more than its edges do, and say whether any did."""
    cdef const Buckets* buckets = blocks.buckets
    cdef const Bucket* half = blocks.relaxed.buckets
    cdef const Bucket* bucket
    cdef int32_t number, end, share, whole
    cdef bint any_disputed = False
    for number in range(buckets.count):  # `disputed` gets a bit for each end that matches too much
        bucket = buckets.buckets + number
        if not crosses(blocks, bucket):
            half += 1
            continue
        whole = bucket_score(bucket, buckets.multiplies, mapping, chains)
        for end in range(2):
            share = blocks.source_shares[number]
            share = blocks.factor - share if end else share
            if share:
                if bucket_score(half, buckets.multiplies, mapping, chains) > share * whole:
                    disputed[number] |= 1 << end
                half += 1
    for number in range(buckets.count):
        if disputed[number]:
            bucket, any_disputed = buckets.buckets + number, True
            if blocks.source_shares[number] == EVEN and disputed[number] != 3:
                blocks.source_shares[number] = blocks.factor if disputed[number] == 2 else 0
            else:
                join_ends(blocks, bucket)
    for number in range(buckets.count):
        for end in range(2 if disputed[number] else 0):
            blocks.is_changed[block_at(blocks, buckets.buckets + number, end)] = True
    return any_disputed


cdef inline int32_t solve_blocks(
    Solver* solver, const Buckets* buckets, Best* best, Arena* arena
) except -1 nogil:
    cdef Blocks blocks
    cdef Arena* scratch = &solver.scratch
    cdef Chains chains
    cdef size_t size = buckets.nodes[0] * sizeof(int32_t)
    cdef int32_t* mapping = <int32_t*>memcpy(take(arena, size, 1), best.mapping, size)
    cdef int32_t node, score
    cdef int64_t total, bound = buckets.bound, most_work = solver.work + full_work(solver)
    new_chains(&chains, buckets, arena)
    begin_blocks(&blocks, buckets, solver.whole.is_exact, arena)
    while best.score < bound and solver.work < most_work:
        reset_arena(scratch)
        relax(&blocks, chains, scratch)
        solve_changed(&blocks, solver, mapping, scratch)
        total = score_of(&blocks.relaxed, mapping, scratch)
        for node in range(buckets.nodes[0]):
            total += blocks.gaps[node]
        bound, score = min(bound, total // blocks.factor), score_of(buckets, mapping, scratch)
        if score > best.score:
            best.score = score
            memcpy(best.mapping, mapping, size)
        if not settle_disputes(
            &blocks, mapping, chains, <uint8_t*>take_zeroed(scratch, buckets.count, 1)
        ):
            break
        solver.work += 200 * buckets.triples
        tick(solver.whole.watch, 200 * buckets.triples)
    return bound


cdef inline int32_t solve(
    Solver* solver, const Buckets* buckets, Best* best, Arena* arena
) except -1 nogil:
    """Improve `best`, and return an upper bound."""
    if is_restricted(buckets):
        return solve_blocks(solver, buckets, best, arena)
    reset_arena(&solver.whole.arena)
    return solve_whole(solver, buckets, best, full_work(solver))
