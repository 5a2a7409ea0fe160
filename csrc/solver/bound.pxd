# An upper bound by Lagrangian decomposition.
#
# Each square's weight is split into two *shares*, one for each end. A candidate's *profit* is its
# unary weight plus, in each of its groups, the heaviest matching among its shares. The heaviest
# assignment of profits is then at least the score of any mapping, however the weights are split.
# All of it is in integers, in units of 1/UNIT triple, so every platform gives the same answer.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memset

from shared.memory cimport Arena, free_arena, reset_arena, take, take_zeroed, with_room
from solver.assignment cimport (
    Assignment,
    add_profit,
    begin_assignment,
    mend,
    profit_from,
    profit_of,
    reprice_row,
    set_profit,
    slack_from,
    slack_of,
)
from solver.buckets cimport Bucket, Member, agreement
from solver.cells cimport NOWHERE, Cells, cell_if_any, cell_of, is_sparse
from solver.meter cimport Meter, spend
from solver.problem cimport Group, Options, Problem, Spoke, add_option, options_of

cdef enum:
    UNIT = 1024


cdef struct End:           # one end of a square
    int32_t index, group, row, column


cdef struct Conflict:      # a chosen candidate counts a share whose square's far end does not
    End near, far


cdef struct Finding:       # of a row, when it was last inspected
    int32_t column
    int32_t twice          # what it matched, with each edge as half


cdef struct Change:        # a share that forbidding took from an end; or the candidate itself
    End end                # for the candidate, its index is A_CANDIDATE
    int32_t share


cdef struct Changes:       # a vector, like those of memory.pxd
    Change* data
    Py_ssize_t size, capacity


cdef struct Ends:          # another
    End* data
    Py_ssize_t size, capacity


cdef struct Bound:
    Problem* problem
    int32_t* shares        # by square end
    uint8_t* counted       # by square end: it is in its group's heaviest matching
    int32_t* values        # by group: the weight of that matching
    Assignment assignment  # a candidate's profit is negative once it is forbidden
    int64_t value
    Conflict* conflicts    # of the assignment, as last inspected
    int32_t conflict_count
    Finding* findings      # by row
    uint8_t* is_unsettled  # by row: it had a conflict, or its finding may have changed
    uint8_t* has_forbidden[2]  # by side and node: among its options
    uint8_t* is_stale      # by group: its shares changed after its value was found
    uint8_t* row_is_stale
    Ends stale             # an end of each such group
    Changes trail          # what forbidding has changed, to be undone from the end
    Arena scratch          # for the matching within one group
    int instructions       # for each assignment; this is set once, before the first pair
    Meter meter            # once it is spent, `value` is still a bound, but the search must stop


cdef enum:
    FORBIDDEN = 1 << 30  # taken off a candidate's profit, which is otherwise kept up to date
    FEW_ROWS = 64        # to inspect so many is quicker than to track which have changed
    A_CANDIDATE = -1     # marks a change that is not about a share


cdef inline int32_t assign_group(
    Bound* bound, const Spoke* tests, int32_t rows, const Spoke* golds, int32_t columns
) except -1 nogil:
    cdef Assignment assignment
    cdef Cells cells = Cells(rows, columns, NULL, NULL)
    cdef int32_t i, k, value
    reset_arena(&bound.scratch)
    begin_assignment(&assignment, cells, bound.instructions, &bound.scratch)
    for i in range(rows):
        for k in range(columns):
            set_profit(&assignment, i, k, bound.shares[tests[i].end + golds[k].end])
            bound.counted[tests[i].end + golds[k].end] = False
        reprice_row(&assignment, i)
    value = mend(&assignment, &bound.meter)
    for i in range(rows):
        k = assignment.sides[0].mates[i]
        if k >= 0:
            bound.counted[tests[i].end + golds[k].end] = True
    spend(&bound.meter, assignment.work + 8 * rows * columns)
    return value


cdef inline int32_t match_group(Bound* bound, const Group* group) except -1 nogil:
    """Mark the heaviest matching among a group's shares as counted, and return its weight."""
    cdef const Spoke* few = bound.problem.spokes + group.spokes[0]
    cdef const Spoke* many = bound.problem.spokes + group.spokes[1]
    cdef int32_t few_count = group.sizes[0], many_count = group.sizes[1]
    cdef const int32_t* shares = bound.shares
    cdef uint8_t* counted = bound.counted
    cdef int32_t i, k, end, best, value, pick, other_pick
    if few_count + many_count == 2:
        counted[few.end + many.end] = True
        return shares[few.end + many.end]
    if few_count > many_count:
        few, many, few_count, many_count = many, few, many_count, few_count
    if few_count == 1:
        pick = few.end + many.end
        best = shares[pick]
        counted[pick] = False
        for k in range(1, many_count):
            end = few.end + many[k].end
            counted[end] = False
            pick = end if shares[end] > best else pick
            best = max(best, shares[end])
        counted[pick] = True
        return best
    if few_count > 2 or many_count > 4:
        return assign_group(bound, few, few_count, many, many_count)
    best, pick, other_pick = -1, 0, 0
    for i in range(many_count):
        counted[few[0].end + many[i].end] = counted[few[1].end + many[i].end] = False
        for k in range(many_count):
            value = shares[few[0].end + many[i].end] + shares[few[1].end + many[k].end]
            if value > best and i != k:
                best, pick, other_pick = value, i, k
    counted[few[0].end + many[pick].end] = counted[few[1].end + many[other_pick].end] = True
    return best


cdef inline void split_squares(Bound* bound, const Bucket* bucket, int32_t* shares) noexcept nogil:
    """Halves, leaning a quarter toward an end that has unary weight."""
    cdef const Problem* problem = bound.problem
    cdef const Member* test
    cdef const Member* gold
    cdef const int32_t* unary = problem.unary
    cdef Cells cells = problem.cells
    cdef int32_t i, k, source, target, lean, quarter
    for i in range(bucket.sizes[0]):
        test = bucket.members[0] + i
        for k in range(bucket.sizes[1]):
            gold = bucket.members[1] + k
            source = cell_of(&cells, test.ends[0], gold.ends[0])
            target = cell_of(&cells, test.ends[1], gold.ends[1])
            lean = (unary[source] > 0) - (unary[target] > 0)
            quarter = UNIT // 4 * agreement(problem.multiplies, test.count, gold.count)
            if is_sparse(&cells) and NOWHERE in (source, target):
                quarter = 0
            shares[0], shares[1] = (2 + lean) * quarter, (2 - lean) * quarter
            shares += 2


cdef inline int begin_bound(
    Bound* bound, Problem* problem, Arena* arena, Meter meter
) except -1 nogil:
    cdef int32_t rows = problem.rows, ends = 2 * problem.square_count
    cdef int32_t i, row, candidate, number, profit, spokes = 0
    cdef const Bucket* bucket
    cdef const uint16_t* options
    cdef int32_t* shares
    bound.problem, bound.meter = problem, meter
    bound.stale.size = bound.trail.size = 0
    bound.shares = shares = <int32_t*>take(arena, ends, sizeof(int32_t))
    bound.counted = <uint8_t*>take(arena, ends, 1)
    bound.values = <int32_t*>take(arena, problem.group_count, sizeof(int32_t))
    bound.is_stale = <uint8_t*>take_zeroed(
        arena, problem.group_count + 3 * rows + problem.columns, 1
    )
    bound.row_is_stale = bound.is_stale + problem.group_count
    bound.is_unsettled = bound.row_is_stale + rows
    bound.has_forbidden[0] = bound.is_unsettled + rows
    bound.has_forbidden[1] = bound.has_forbidden[0] + rows
    bound.findings = <Finding*>take(arena, rows, sizeof(Finding))
    for i in range(problem.buckets.count):
        bucket = problem.buckets.buckets + i
        if bucket.is_edge:
            split_squares(bound, bucket, shares)
            shares += 2 * bucket.sizes[0] * bucket.sizes[1]
            spokes += 2 * bucket.sizes[0]
    bound.conflicts = <Conflict*>take(arena, spokes + 1, sizeof(Conflict))
    for number in range(1, problem.group_count):
        bound.values[number] = match_group(bound, problem.groups + number)
    begin_assignment(&bound.assignment, problem.cells, bound.instructions, arena)
    for row in range(rows):
        options = options_of(problem, 0, row)
        for i in range(problem.options[0].sizes[row]):
            candidate = cell_of(&problem.cells, row, options[i])
            profit, number = UNIT * problem.unary[candidate], problem.first_group[candidate]
            while number:
                profit += bound.values[number]
                number = problem.groups[number].next
            set_profit(&bound.assignment, row, options[i], profit)
        reprice_row(&bound.assignment, row)
        bound.findings[row] = Finding(-1, 0)
    return update(bound)


cdef inline void free_bound(Bound* bound) noexcept nogil:
    free(bound.stale.data)
    free(bound.trail.data)
    free_arena(&bound.scratch)


cdef inline int note_change(Changes* trail, End end, int32_t share) except -1 nogil:
    trail.data = <Change*>with_room(trail.data, &trail.capacity, trail.size + 1, sizeof(Change))
    trail.data[trail.size].end, trail.data[trail.size].share = end, share
    trail.size += 1
    return 0


cdef inline int add_share(Bound* bound, End end, int32_t amount) except -1 nogil:
    cdef Ends* stale = &bound.stale
    stale.data = <End*>with_room(stale.data, &stale.capacity, stale.size + 1, sizeof(End))
    stale.data[stale.size] = end
    stale.size += not bound.is_stale[end.group]
    bound.shares[end.index] += amount
    bound.is_stale[end.group] = True
    return 0


cdef inline void unsettle_far_rows(Bound* bound, const Group* group) noexcept nogil:
    cdef const Spoke* tests = bound.problem.spokes + group.spokes[0]
    cdef int32_t i
    for i in range(group.sizes[0]):
        bound.is_unsettled[tests[i].far_node] = True


cdef inline int update(Bound* bound) except -1 nogil:
    """Bring `value` and the assignment up to date with the shares."""
    cdef const Problem* problem = bound.problem
    cdef Assignment* assignment = &bound.assignment
    cdef const Group* group
    cdef uint8_t* row_is_stale = bound.row_is_stale
    cdef int32_t* waiting = assignment.waiting
    cdef int32_t number, row, column, value, count = 0
    cdef Py_ssize_t i
    cdef End end
    for i in range(bound.stale.size):
        end = bound.stale.data[i]
        number, row, column = end.group, end.row, end.column
        bound.is_stale[number] = False
        group = problem.groups + number
        value = match_group(bound, group)
        assignment.work += 8 * <Py_ssize_t>group.sizes[0] * group.sizes[1]
        add_profit(assignment, row, column, value - bound.values[number])
        bound.values[number] = value
        if problem.rows > FEW_ROWS and bound.findings[row].column == column:
            bound.is_unsettled[row] = True
            unsettle_far_rows(bound, group)
        row_is_stale[row] |= (
            (assignment.sides[0].mates[row] == column) | (slack_of(assignment, row, column) < 0)
        )
    for row in range(problem.rows):
        waiting[count] = row
        count += row_is_stale[row]
    for i in range(count):
        row_is_stale[waiting[i]] = False
        reprice_row(assignment, waiting[i])
    bound.value = mend(assignment, &bound.meter)
    spend(&bound.meter, assignment.work + 15 * bound.stale.size + 8 * problem.rows)
    bound.stale.size = assignment.work = 0
    return 0


cdef inline End far_end(const Spoke* test, const Spoke* gold) noexcept nogil:
    return End(
        (test.end + gold.end) ^ 1, test.far_group + gold.far_group, test.far_node, gold.far_node
    )


cdef inline void unsettle_neighbours(Bound* bound, int32_t row, int32_t column) noexcept nogil:
    cdef const Problem* problem = bound.problem
    cdef int32_t number = problem.first_group[cell_if_any(&problem.cells, row, column)]
    while number:
        unsettle_far_rows(bound, problem.groups + number)
        number = problem.groups[number].next


cdef inline void inspect_row(Bound* bound, int32_t row) noexcept nogil:
    """Renew its finding, and add its conflicts to the list."""
    cdef const Problem* problem = bound.problem
    cdef const int32_t* mapping = bound.assignment.sides[0].mates
    cdef const int32_t* shares = bound.shares
    cdef const uint8_t* counted = bound.counted
    cdef const Group* group
    cdef const Spoke* test
    cdef const Spoke* gold
    cdef int32_t i, k, end, column = mapping[row], count = bound.conflict_count
    cdef int32_t candidate = cell_if_any(&problem.cells, row, column)
    cdef int32_t twice = 2 * problem.unary[candidate], number = problem.first_group[candidate]
    cdef bint is_matched
    while number:
        group = problem.groups + number
        for i in range(group.sizes[0]):
            test = problem.spokes + group.spokes[0] + i
            for k in range(group.sizes[1]):
                gold = problem.spokes + group.spokes[1] + k
                end = test.end + gold.end
                is_matched = mapping[test.far_node] == gold.far_node
                twice += is_matched * agreement(problem.multiplies, test.count, gold.count)
                bound.conflicts[count].near = End(end, number, row, column)
                bound.conflicts[count].far = far_end(test, gold)
                count += counted[end] & (shares[end] > 0) & ~(is_matched & counted[end ^ 1])
        bound.assignment.work += <Py_ssize_t>group.sizes[0] * group.sizes[1]
        number = group.next
    bound.is_unsettled[row] = count > bound.conflict_count
    bound.findings[row], bound.conflict_count = Finding(column, twice), count


cdef inline int32_t list_unsettled(Bound* bound, int32_t* waiting) noexcept nogil:
    """The rows that need inspecting. Returns how many they are."""
    cdef const int32_t* mapping = bound.assignment.sides[0].mates
    cdef const Finding* findings = bound.findings
    cdef int32_t i, row, count = 0, rows = bound.problem.rows
    for row in range(rows):
        waiting[count] = row
        count += mapping[row] != findings[row].column
    for i in range(count):
        row = waiting[i]
        bound.is_unsettled[row] = True
        unsettle_neighbours(bound, row, findings[row].column)
        unsettle_neighbours(bound, row, mapping[row])
    count = 0
    for row in range(rows):
        waiting[count] = row
        count += bound.is_unsettled[row]
    return count


cdef inline int32_t inspect(Bound* bound) noexcept nogil:
    """List the assignment's conflicts, and return its score as a mapping."""
    cdef int32_t* waiting = bound.assignment.waiting
    cdef int32_t i, twice = 0, rows = bound.problem.rows
    bound.conflict_count = 0
    for i in range(list_unsettled(bound, waiting) if rows > FEW_ROWS else rows):
        inspect_row(bound, waiting[i] if rows > FEW_ROWS else i)
    for i in range(rows):
        twice += bound.findings[i].twice
    return twice // 2


cdef inline int move_shares(Bound* bound, int32_t amount) except -1 nogil:
    """A subgradient step: in each conflict, move weight to the end that does not count it."""
    cdef const Conflict* conflict
    cdef int32_t i, slack, moved
    for i in range(bound.conflict_count):
        conflict = bound.conflicts + i
        slack = slack_of(&bound.assignment, conflict.far.row, conflict.far.column)
        # A far end that is well short of being chosen can take more, at no cost.
        moved = min(amount + (slack >> 4) * 3, bound.shares[conflict.near.index])
        add_share(bound, conflict.near, -moved)
        add_share(bound, conflict.far, moved)
    return 0


cdef inline void tolerate(Bound* bound, int32_t tolerance) noexcept nogil:
    """Let the assignment be off by about this much for each node, from the next update on."""
    cdef Assignment* assignment = &bound.assignment
    if is_sparse(&assignment.cells):
        return
    if assignment.tolerance == 0 or 4 * tolerance < 3 * assignment.tolerance:
        assignment.tolerance = min(tolerance, UNIT // 2)
        memset(bound.row_is_stale, True, bound.problem.rows)


cdef inline int forbid(Bound* bound, int32_t row, int32_t column) except -1 nogil:
    """Rule a candidate out: it takes all the weight of its squares with it.

    It stays among the options until `drop_forbidden`.
    """
    cdef const Problem* problem = bound.problem
    cdef const Group* group
    cdef End far
    cdef int32_t i, k, share, number = problem.first_group[cell_of(&problem.cells, row, column)]
    add_profit(&bound.assignment, row, column, -FORBIDDEN)
    bound.row_is_stale[row] |= bound.assignment.sides[0].mates[row] == column
    bound.has_forbidden[0][row] = bound.has_forbidden[1][column] = True
    note_change(&bound.trail, End(A_CANDIDATE, 0, row, column), 0)
    while number:
        group = problem.groups + number
        for i in range(group.sizes[0]):
            for k in range(group.sizes[1]):
                far = far_end(
                    problem.spokes + group.spokes[0] + i, problem.spokes + group.spokes[1] + k
                )
                share = bound.shares[far.index]
                if share and profit_of(&bound.assignment, far.row, far.column) >= 0:
                    note_change(&bound.trail, far, share)
                    add_share(bound, far, -share)
        bound.assignment.work += <Py_ssize_t>group.sizes[0] * group.sizes[1]
        number = group.next
    return 0


cdef inline int forbid_hopeless(Bound* bound, int64_t margin) except -1 nogil:
    """Forbid each candidate whose choice would lower the bound by more than `margin`."""
    cdef const Problem* problem = bound.problem
    cdef const uint16_t* options
    cdef int32_t row, i, column
    cdef Py_ssize_t before = bound.trail.size
    for row in range(problem.rows):
        options = options_of(problem, 0, row)
        for i in range(problem.options[0].sizes[row]):
            column = options[i]
            if slack_of(&bound.assignment, row, column) > margin:
                forbid(bound, row, column)
    if bound.trail.size > before:
        drop_forbidden(bound)
    return 0


cdef inline void drop_forbidden(Bound* bound) noexcept nogil:
    cdef Problem* problem = bound.problem
    cdef Options* options
    cdef Assignment assignment = bound.assignment  # a copy, which no store in the loop can change
    cdef uint16_t* nodes
    cdef int32_t side, node, far, i, kept
    for side in range(2):
        options = &problem.options[side]
        for node in range(bound.assignment.sides[side].count):
            if not bound.has_forbidden[side][node]:
                continue
            bound.has_forbidden[side][node] = False
            nodes, kept = options_of(problem, side, node), 0
            for i in range(options.sizes[node]):
                far = nodes[kept] = nodes[i]
                kept += profit_from(&assignment, side, node, far) >= 0
            bound.assignment.work += options.sizes[node]
            options.sizes[node] = kept


cdef inline void keep_close_options(Bound* bound, int32_t most_slack) noexcept nogil:
    """For a guide to good mappings. The bound can take no more steps after this."""
    cdef Options* options = bound.problem.options
    cdef uint16_t* nodes
    cdef int32_t side, node, far, i, kept
    for side in range(2):
        for node in range(bound.assignment.sides[side].count):
            nodes, kept = options_of(bound.problem, side, node), 0
            for i in range(options[side].sizes[node]):
                far = nodes[kept] = nodes[i]
                kept += slack_from(&bound.assignment, side, node, far) < most_slack
            options[side].sizes[node] = kept


cdef inline int undo(Bound* bound, Py_ssize_t trail_size) except -1 nogil:
    """Allow again all that was forbidden since the trail had this size."""
    cdef Change change
    while bound.trail.size > trail_size:
        bound.trail.size -= 1
        change = bound.trail.data[bound.trail.size]
        if change.end.index == A_CANDIDATE:
            add_profit(&bound.assignment, change.end.row, change.end.column, FORBIDDEN)
            bound.row_is_stale[change.end.row] = True
            add_option(bound.problem.options, change.end.row, change.end.column)
        else:
            add_share(bound, change.end, change.share)
    return 0
