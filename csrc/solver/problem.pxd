# The alignment of two graphs, as arrays.
#
# A *candidate* maps a test node (a row) to a gold node (a column); its index is their cell.
# A *square* is a test edge and a gold edge with the same role. It links two candidates, its *ends*,
# and pays if both are chosen. At a candidate, the squares of one role and direction form a *group*:
# every such test edge there with every such gold edge.
#
# If mapped nodes must share a sentence, the tables are sparse, and other pairs have no cell.

from libc.stdint cimport int32_t, uint16_t

from shared.memory cimport Arena, take, take_zeroed
from shared.vocabulary cimport Vocabulary
from solver.buckets cimport Bucket, Buckets, Member, agreement, is_restricted, may_map
from solver.cells cimport (
    NOWHERE, Cells, add_cell, begin_cells, cell_of, count_cells, line_starts, new_table
)


cdef struct Spoke:     # an edge, seen from one of its nodes
    int32_t far_node
    int32_t count      # how often the graph has the edge
    # A test spoke's number plus a gold spoke's gives an index for their square:
    int32_t end        # of this end among all squares' ends; the far end is that index ^ 1
    int32_t far_group  # of its group at the far end


cdef struct Group:
    int32_t next           # the candidate's next group, or 0
    int32_t[2] spokes      # the first test spoke and gold spoke
    uint16_t[2] sizes      # how many of each


cdef struct Options:       # for each node of one graph, the nodes of the other that it may take
    uint16_t* nodes        # node i's are from nodes[starts[i] + i], with a spare place at their end
    int32_t* sizes
    const int32_t* starts


cdef struct Problem:
    int32_t rows, columns
    Cells cells
    bint multiplies        # see Buckets
    int32_t* unary         # by candidate: the triples that it matches by itself
    int32_t* most_unary    # by row
    int32_t* first_group   # by candidate; groups count from 1
    Group* groups
    int32_t group_count, square_count
    Spoke* spokes
    Options[2] options     # the candidates that can match anything: by row, and by column
    const Buckets* buckets


cdef inline void add_option(Options* options, int32_t row, int32_t column) noexcept nogil:
    options[0].nodes[options[0].starts[row] + row + options[0].sizes[row]] = column
    options[0].sizes[row] += 1
    options[1].nodes[options[1].starts[column] + column + options[1].sizes[column]] = row
    options[1].sizes[column] += 1


cdef struct Fan:  # the edges of one role that leave one node, or that enter it
    int32_t node, first_spoke, size


cdef struct Fans:  # all those of one role, graph and direction
    Fan* fans
    int32_t count
    int32_t* of_edge


cdef inline uint16_t* options_of(const Problem* problem, int side, int32_t node) noexcept nogil:
    return problem.options[side].nodes + problem.options[side].starts[node] + node


cdef inline int add_allowed_cells(Cells* cells, const Buckets* buckets) except -1 nogil:
    """For the ends of each match that the sentences allow."""
    cdef const Bucket* bucket
    cdef Member test, gold
    cdef int32_t number, i, k, end
    for number in range(buckets.count):
        bucket = buckets.buckets + number
        for i in range(bucket.sizes[0]):
            for k in range(bucket.sizes[1]):
                test, gold = bucket.members[0][i], bucket.members[1][k]
                if may_map(buckets, test.ends[0], gold.ends[0]):
                    if may_map(buckets, test.ends[1], gold.ends[1]):
                        for end in range(1 + bucket.is_edge):
                            add_cell(cells, test.ends[end], gold.ends[end])
    return 0


cdef inline int make_tables(Problem* problem, Vocabulary* sparse, Arena* arena) except -1 nogil:
    cdef const Buckets* buckets = problem.buckets
    cdef Cells* cells = &problem.cells
    cdef int side
    begin_cells(cells, problem.rows, problem.columns, sparse if is_restricted(buckets) else NULL)
    if is_restricted(buckets):
        add_allowed_cells(cells, buckets)
    problem.most_unary = <int32_t*>take_zeroed(arena, problem.rows, sizeof(int32_t))
    problem.unary, problem.first_group = new_table(cells, arena), new_table(cells, arena)
    for side in range(2):
        problem.options[side] = Options(
            <uint16_t*>take(arena, count_cells(cells) + buckets.nodes[side], sizeof(uint16_t)),
            <int32_t*>take_zeroed(arena, buckets.nodes[side], sizeof(int32_t)),
            line_starts(cells, side, arena),
        )
    return 0


cdef inline void add_unary(Problem* problem, const Bucket* bucket) noexcept nogil:
    cdef Member test, gold
    cdef int32_t i, k, row, candidate
    for i in range(bucket.sizes[0]):
        test = bucket.members[0][i]
        row = test.ends[0]
        for k in range(bucket.sizes[1]):
            gold = bucket.members[1][k]
            candidate = cell_of(&problem.cells, row, gold.ends[0])
            if candidate == NOWHERE:
                continue
            if problem.unary[candidate] == 0:
                add_option(problem.options, row, gold.ends[0])
            problem.unary[candidate] += agreement(problem.multiplies, test.count, gold.count)
            problem.most_unary[row] = max(problem.most_unary[row], problem.unary[candidate])


cdef inline void find_fans(
    Fans* out, const Member* edges, int32_t size, int end, int32_t* fan_at, int32_t last_spoke
) noexcept nogil:
    """Each fan's `first_spoke` is left just past its spokes. `fan_at`, by node, stays zero."""
    cdef int32_t i, node
    out.count = 0
    for i in range(size):
        node = edges[i].ends[end]
        if fan_at[node] == 0:
            out.fans[out.count] = Fan(node, 0, 0)
            out.count += 1
            fan_at[node] = out.count
        out.of_edge[i] = fan_at[node] - 1
        out.fans[fan_at[node] - 1].size += 1
    for i in range(out.count):
        last_spoke += out.fans[i].size
        out.fans[i].first_spoke = last_spoke
        fan_at[out.fans[i].node] = 0


cdef inline void add_groups(Problem* problem, const Fans* tests, const Fans* golds) noexcept nogil:
    cdef int32_t i, k, candidate, earlier, size, number = problem.group_count
    cdef Cells cells = problem.cells
    cdef int32_t* heights = problem.options[1].sizes
    cdef uint16_t* columns
    cdef bint is_new
    cdef Fan test, gold
    cdef Group* group
    for i in range(tests.count):
        test = tests.fans[i]
        columns, size = options_of(problem, 0, test.node), problem.options[0].sizes[test.node]
        for k in range(golds.count):
            gold, group = golds.fans[k], problem.groups + number
            candidate = cell_of(&cells, test.node, gold.node)
            earlier = problem.first_group[candidate]
            group.next = earlier
            group.spokes[0], group.spokes[1] = test.first_spoke, gold.first_spoke
            group.sizes[0], group.sizes[1] = test.size, gold.size
            if candidate != NOWHERE:
                problem.first_group[candidate] = number
                # As `add_option` does if the candidate is new, but without a branch.
                is_new = problem.unary[candidate] | earlier == 0
                columns[size] = gold.node
                options_of(problem, 1, gold.node)[heights[gold.node]] = test.node
                heights[gold.node] += is_new
                size += is_new
            number += 1
        problem.options[0].sizes[test.node] = size
    problem.group_count = number


cdef inline void add_edges(
    Problem* problem, const Bucket* bucket, Fans* fans, int32_t* fan_at, int32_t* spoke_count
) noexcept nogil:
    """fans[2 * end + side] is scratch for the sources (end 0) or targets (end 1) of a graph."""
    cdef int32_t end, side, i, far_fan
    cdef int32_t[2] first_group
    cdef const Member* edge
    cdef Spoke* spoke
    cdef Fans* near
    cdef Fan* fan
    for i in range(4):
        side = i & 1
        find_fans(
            fans + i, bucket.members[side], bucket.sizes[side], i >> 1, fan_at, spoke_count[0]
        )
        spoke_count[0] += bucket.sizes[side]
    first_group[0] = problem.group_count
    first_group[1] = problem.group_count + fans[0].count * fans[1].count
    for end in range(2):
        for side in range(2):
            near = fans + 2 * end + side
            for i in range(bucket.sizes[side] - 1, -1, -1):
                edge, fan = bucket.members[side] + i, near.fans + near.of_edge[i]
                fan.first_spoke -= 1
                spoke = problem.spokes + fan.first_spoke
                spoke.far_node, spoke.count = edge.ends[1 - end], edge.count
                far_fan = fans[2 * (1 - end) + side].of_edge[i]
                if side == 0:
                    spoke.end = 2 * (problem.square_count + i * bucket.sizes[1]) + end
                    spoke.far_group = first_group[1 - end] + far_fan * fans[3 - 2 * end].count
                else:
                    spoke.end, spoke.far_group = 2 * i, far_fan
        add_groups(problem, fans + 2 * end, fans + 2 * end + 1)
    problem.square_count += bucket.sizes[0] * bucket.sizes[1]


cdef inline int build_problem(
    Problem* problem, const Buckets* buckets, Vocabulary* sparse, Arena* arena
) except -1 nogil:
    cdef int32_t rows = buckets.nodes[0], columns = buckets.nodes[1]
    cdef int32_t i, edges = 0, spoke_count = 0
    cdef int32_t* fan_at = <int32_t*>take_zeroed(arena, max(rows, columns), sizeof(int32_t))
    cdef Fans[4] fans
    problem.rows, problem.columns = rows, columns
    problem.multiplies, problem.buckets = buckets.multiplies, buckets
    make_tables(problem, sparse, arena)
    for i in range(buckets.count):
        if buckets.buckets[i].is_edge:
            edges += buckets.buckets[i].sizes[0] + buckets.buckets[i].sizes[1]
        else:
            add_unary(problem, buckets.buckets + i)
    problem.spokes = <Spoke*>take(arena, 2 * edges, sizeof(Spoke))
    problem.groups = <Group*>take(arena, 2 * buckets.squares + 1, sizeof(Group))
    problem.group_count, problem.square_count = 1, 0
    for i in range(4):
        fans[i].fans = <Fan*>take(arena, edges, sizeof(Fan))
        fans[i].of_edge = <int32_t*>take(arena, edges, sizeof(int32_t))
    for i in range(buckets.count):
        if buckets.buckets[i].is_edge:
            add_edges(problem, buckets.buckets + i, fans, fan_at, &spoke_count)
    return 0
