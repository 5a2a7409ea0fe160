# Hill-climbing by moves and swaps, each priced from a table of gains that is kept up to date.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from shared.memory cimport Arena, take, take_zeroed
from shared.random cimport random_below
from shared.watch cimport Watch
from solver.buckets cimport Best, Bucket, Member, agreement
from solver.cells cimport NOWHERE, Cells, cell_if_any, cell_of, count_cells
from solver.meter cimport Meter, spend
from solver.problem cimport Group, Problem, Spoke, options_of

cdef enum:
    CLIMB_WORK = 1 << 28  # the allowance for one climb


cdef struct Climber:
    const Problem* problem
    int32_t* gains         # by candidate: its unary weight and its squares whose far end is chosen
    int32_t* ceilings      # by row: none of its gains has ever been higher
    int32_t* mapping       # by row: its column, or -1
    int32_t* owners        # by column: its row, or -1
    int32_t score
    int32_t* order         # of the rows in a sweep
    int32_t* pending       # a stack of rows where a gain has risen
    uint8_t* is_pending
    int32_t pending_count
    int32_t* loose         # scratch for edges, or for columns
    uint64_t random        # the generator's state
    Py_ssize_t climbs
    Meter meter            # of the latest climb, which ends early if that is spent
    Py_ssize_t work        # not yet paid for


cdef inline int32_t gain(const Climber* climber, int32_t row, int32_t column) noexcept nogil:
    return climber.gains[cell_if_any(&climber.problem.cells, row, column)]


cdef inline bint may_go_on(Climber* climber) except -1 nogil:
    if climber.work < 1 << 16 and climber.meter.left > 0:
        return True
    spend(&climber.meter, climber.work)
    climber.work = 0
    return climber.meter.left > 0


cdef inline void spread(Climber* climber, int32_t candidate, int32_t sign) noexcept nogil:
    """Update the score and the gains for a candidate that is chosen (1) or given up (-1)."""
    cdef const Problem* problem = climber.problem
    cdef const Group* group
    cdef const Spoke* test
    cdef const Spoke* gold
    cdef Cells cells = problem.cells
    cdef int32_t i, k, row, far, weight, number = problem.first_group[candidate]
    climber.score += sign * climber.gains[candidate]
    while number:
        group = problem.groups + number
        for i in range(group.sizes[0]):
            test = problem.spokes + group.spokes[0] + i
            row = test.far_node
            for k in range(group.sizes[1]):
                gold = problem.spokes + group.spokes[1] + k
                weight = agreement(problem.multiplies, test.count, gold.count)
                far = cell_of(&cells, row, gold.far_node)
                climber.gains[far] += sign * weight
                if sign > 0:
                    climber.ceilings[row] = max(climber.ceilings[row], climber.gains[far])
            climber.pending[climber.pending_count] = row
            climber.pending_count += not climber.is_pending[row]
            climber.is_pending[row] = True
        climber.work += <Py_ssize_t>group.sizes[0] * group.sizes[1]
        number = group.next
    climber.gains[NOWHERE] = 0


cdef inline void release(Climber* climber, int32_t row) noexcept nogil:
    cdef int32_t column = climber.mapping[row] if row >= 0 else -1
    if column >= 0:
        spread(climber, cell_of(&climber.problem.cells, row, column), -1)
        climber.mapping[row] = climber.owners[column] = -1


cdef inline void choose(Climber* climber, int32_t row, int32_t column) noexcept nogil:
    """Map a row to a column, or to none. Whatever stood in the way is left unmapped."""
    if row < 0 or climber.mapping[row] == column:
        return
    release(climber, row)
    cdef int32_t candidate = cell_if_any(&climber.problem.cells, row, column)
    if candidate != NOWHERE:
        release(climber, climber.owners[column])
        spread(climber, candidate, 1)
        climber.mapping[row], climber.owners[column] = column, row


cdef inline int32_t link(
    const Problem* problem, int32_t row, int32_t column, int32_t far_row, int32_t far_column
) noexcept nogil:
    """The weight of the squares between two candidates."""
    cdef const Group* group
    cdef const Spoke* test
    cdef const Spoke* gold
    cdef int32_t number = problem.first_group[cell_of(&problem.cells, row, column)]
    cdef int32_t i, k, weight = 0
    if cell_of(&problem.cells, far_row, far_column) == NOWHERE:
        return 0
    while number:
        group = problem.groups + number
        for i in range(group.sizes[0]):
            test = problem.spokes + group.spokes[0] + i
            if test.far_node == far_row:
                for k in range(group.sizes[1]):
                    gold = problem.spokes + group.spokes[1] + k
                    if gold.far_node == far_column:
                        weight += agreement(problem.multiplies, test.count, gold.count)
        number = group.next
    return weight


cdef inline bint improve_row(Climber* climber, int32_t row, bint at_random) noexcept nogil:
    """Make the row's best move or swap, if one raises the score."""
    cdef const Problem* problem = climber.problem
    cdef const uint16_t* options = options_of(problem, 0, row)
    cdef Cells cells = problem.cells
    cdef int32_t current = climber.mapping[row], held = gain(climber, row, current)
    cdef int32_t i, column, owner, rise, best_rise = 0, best_column = -1, ties = 0
    cdef int32_t* better = climber.loose
    cdef int32_t count = 0
    climber.work += problem.options[0].sizes[row] + 8
    if climber.ceilings[row] <= held:
        return False
    for i in range(problem.options[0].sizes[row]):  # a swap is found from the row that gains by it
        better[count] = options[i]
        count += climber.gains[cell_of(&cells, row, options[i])] > held
    for i in range(count):
        column = better[i]
        owner = climber.owners[column]
        rise = climber.gains[cell_of(&cells, row, column)] - held
        rise += gain(climber, owner, current) - gain(climber, owner, column)
        if owner >= 0 and current >= 0 and rise > -2:
            # Between neighbours, the old link was counted twice and the new one not at all.
            rise += link(problem, row, current, owner, column)
            rise += link(problem, row, column, owner, current)
        if rise > best_rise:
            best_rise, best_column, ties = rise, column, 1
        elif at_random and ties and rise == best_rise:
            ties += 1
            if random_below(&climber.random, ties) == 0:
                best_column = column
    if best_column < 0:
        return False
    owner = climber.owners[best_column]
    choose(climber, row, best_column)
    choose(climber, owner, current)
    return True


cdef inline int sweep(Climber* climber, bint at_random) except -1 nogil:
    """Improve each row in turn. After a change its neighbours come first, so that regions grow."""
    cdef int32_t i, row
    for i in range(climber.problem.rows + 1):
        while climber.pending_count:
            climber.pending_count -= 1
            row = climber.pending[climber.pending_count]
            climber.is_pending[row] = False
            improve_row(climber, row, at_random)
            if not may_go_on(climber):
                return 0
        if i < climber.problem.rows:
            improve_row(climber, climber.order[i], at_random)
    return 0


cdef inline int32_t hold(const Climber* climber, int32_t row, int32_t column) noexcept nogil:
    """What the row and the column earn now, if they are not each other's."""
    if climber.mapping[row] == column:
        return 0
    return (
        gain(climber, row, climber.mapping[row])
        + gain(climber, climber.owners[column], column)
        - gain(climber, row, column)
    )


cdef inline bint try_square(
    Climber* climber, const Member* test, const Member* gold
) noexcept nogil:
    """Choose both ends of a square at once, and keep them if the score rises."""
    cdef int32_t[4] rows
    cdef int32_t[4] columns
    cdef int32_t i, before = climber.score
    for i in range(2):
        rows[i], rows[2 + i] = test.ends[i], climber.owners[gold.ends[i]]
    for i in range(4):
        columns[i] = climber.mapping[rows[i]] if rows[i] >= 0 else -1
    for i in range(2):
        choose(climber, test.ends[i], gold.ends[i])
    if climber.score > before:
        return True
    for i in range(4):
        choose(climber, rows[i], columns[i])
    return False


cdef inline int add_squares(Climber* climber) except -1 nogil:
    """Match edges that no single move can match, since neither end earns anything alone."""
    cdef const Problem* problem = climber.problem
    cdef const Bucket* bucket
    cdef const Member* test
    cdef const Member* gold
    cdef int32_t number, i, k, count, source, target
    for number in range(problem.buckets.count):
        bucket = problem.buckets.buckets + number
        if not bucket.is_edge:
            continue
        count = 0
        for k in range(bucket.sizes[1]):
            gold = bucket.members[1] + k
            source, target = gold.ends[0], gold.ends[1]
            climber.loose[count] = k
            count += (
                gain(climber, climber.owners[source], source)
                + gain(climber, climber.owners[target], target)
            ) <= 1
        for i in range(bucket.sizes[0] if count else 0):
            test = bucket.members[0] + i
            source, target = test.ends[0], test.ends[1]
            if (
                gain(climber, source, climber.mapping[source])
                + gain(climber, target, climber.mapping[target])
            ) > 1:
                continue
            for k in range(count):
                gold = bucket.members[1] + climber.loose[k]
                if hold(climber, source, gold.ends[0]) + hold(climber, target, gold.ends[1]) <= 0:
                    if try_square(climber, test, gold):
                        break
                    if not may_go_on(climber):
                        return 0
            climber.work += 8 * count
            if not may_go_on(climber):
                return 0
    return 0


cdef inline int climb(Climber* climber, bint at_random, Best* best) except -1 nogil:
    cdef int32_t before = -1
    climber.climbs += 1
    climber.meter.left = CLIMB_WORK
    while climber.score > before and may_go_on(climber):
        while climber.score > before and may_go_on(climber):
            before = climber.score
            sweep(climber, at_random)
        add_squares(climber)
    if climber.score > best.score:
        best.score = climber.score
        memcpy(best.mapping, climber.mapping, climber.problem.rows * sizeof(int32_t))
    return 0


cdef inline void forget_pending(Climber* climber) noexcept nogil:
    climber.pending_count = 0
    memset(climber.is_pending, 0, climber.problem.rows)


cdef inline int begin_climbing(
    Climber* climber, const Problem* problem, uint64_t seed, Arena* arena, Watch* watch
) except -1 nogil:
    cdef int32_t i, rows = problem.rows, columns = problem.columns, most = columns
    climber.problem, climber.meter, climber.random = problem, Meter(0, watch), seed
    climber.score = climber.pending_count = climber.climbs = climber.work = 0
    cdef size_t cells = count_cells(&problem.cells) + 1
    climber.gains = <int32_t*>take(arena, cells, sizeof(int32_t)) - NOWHERE
    memcpy(climber.gains + NOWHERE, problem.unary + NOWHERE, cells * sizeof(int32_t))
    climber.ceilings = <int32_t*>take(arena, rows, sizeof(int32_t))
    memcpy(climber.ceilings, problem.most_unary, rows * sizeof(int32_t))
    climber.mapping = <int32_t*>take(arena, rows + columns, sizeof(int32_t))
    climber.owners = climber.mapping + rows
    memset(climber.mapping, 0xFF, (rows + columns) * sizeof(int32_t))
    climber.order = <int32_t*>take(arena, rows, sizeof(int32_t))
    for i in range(rows):
        climber.order[i] = i
    climber.pending = <int32_t*>take(arena, rows + 1, sizeof(int32_t))
    climber.is_pending = <uint8_t*>take_zeroed(arena, rows, 1)
    for i in range(problem.buckets.count):
        most = max(most, problem.buckets.buckets[i].sizes[1])
    climber.loose = <int32_t*>take(arena, most, sizeof(int32_t))
    return 0


cdef inline int climb_from(Climber* climber, const int32_t* mapping, Best* best) except -1 nogil:
    """From the empty mapping, the first moves are those that match concepts."""
    cdef int32_t row
    for row in range(climber.problem.rows):
        choose(climber, row, mapping[row])
    forget_pending(climber)
    return climb(climber, False, best)


cdef inline int climb_from_random(
    Climber* climber, Py_ssize_t restarts, int32_t bound, Best* best
) except -1 nogil:
    """Restart from a random candidate, with the rows in a random order. Stop at the bound."""
    cdef const Problem* problem = climber.problem
    cdef int32_t i, other, row, size
    while restarts > 0 and best.score < bound:
        restarts -= 1
        for row in range(problem.rows):
            release(climber, row)
        forget_pending(climber)
        for i in range(1, problem.rows):
            other = random_below(&climber.random, i + 1)
            climber.order[i], climber.order[other] = climber.order[other], climber.order[i]
        row = climber.order[0]
        size = problem.options[0].sizes[row]
        if size:
            choose(climber, row, options_of(problem, 0, row)[random_below(&climber.random, size)])
        climb(climber, True, best)
        climber.work += problem.rows
    return 0
