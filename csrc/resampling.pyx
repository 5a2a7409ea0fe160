"""Sums over random resamples of groups of items.

Both functions add to sums[column, group, resample], or to sums[column, 0, resample] if that has one
row for all groups. Group g is the next sizes[g] items of values[column], and its draws follow from
seeds[g] alone, so all columns share them.

Each works on a table of 256 rows that stays in the fastest cache. A random byte picks a row, and a
row holds several columns, which are added as vectors.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from shared.buffers cimport FLOAT64, INT64, UINT64, borrow, borrow_output
from shared.random cimport avalanche, random_below, random_word

cdef enum:
    ROWS = 256
    LANES = 6  # precision, recall and F of two systems

MOST_DRAWN_FROM = ROWS


cdef struct Row:
    double[LANES] lanes


cdef struct Task:  # the arguments that both functions take
    const double* values
    const int64_t* sizes
    const uint64_t* seeds
    double* sums
    Py_ssize_t columns, items, groups, resamples
    Py_ssize_t sum_rows  # for each column: 1, or one for each group


cdef inline void add_eight(Row* total, const Row* table, uint64_t picks) noexcept nogil:
    """Add the row that each byte picks."""
    cdef const double* rows[8]
    cdef int i
    for i in range(8):
        rows[i] = <const double*>(table + <uint8_t>(picks >> 8 * i))
    for i in range(LANES):
        total.lanes[i] += ((rows[0][i] + rows[1][i]) + (rows[2][i] + rows[3][i])) + (
            (rows[4][i] + rows[5][i]) + (rows[6][i] + rows[7][i])
        )


cdef inline void add_row(Row* total, const Row* row) noexcept nogil:
    cdef int i
    for i in range(LANES):
        total.lanes[i] += row.lanes[i]


cdef inline Row drawn(
    const Row* table, int64_t size, int64_t count, uint64_t* state
) noexcept nogil:
    cdef Row total
    cdef uint64_t picks = 0
    memset(&total, 0, sizeof(Row))
    if size < ROWS:
        for _ in range(count):
            add_row(&total, table + random_below(state, size))
        return total
    for _ in range(count >> 3):
        add_eight(&total, table, random_word(state))
    picks = random_word(state)
    for _ in range(count & 7):
        add_row(&total, table + <uint8_t>picks)
        picks >>= 8
    return total


cdef inline Row halved(const Row* table, uint64_t* state) noexcept nogil:
    """Each four bits pick one of the 16 subsets of four items."""
    cdef Row total
    cdef uint64_t picks = random_word(state), nibbles = 0x0F0F0F0F0F0F0F0FULL
    memset(&total, 0, sizeof(Row))
    add_eight(&total, table, picks & nibbles | 0x7060504030201000ULL)
    add_eight(&total, table, picks >> 4 & nibbles | 0xF0E0D0C0B0A09080ULL)
    return total


cdef inline Row item_row(
    const Task* task, Py_ssize_t column, Py_ssize_t item, Py_ssize_t stop
) noexcept nogil:
    """Zeros stand for what lies past the last column or item."""
    cdef Row row
    cdef int i
    for i in range(LANES):
        row.lanes[i] = 0
        if column + i < task.columns and item < stop:
            row.lanes[i] = task.values[(column + i) * task.items + item]
    return row


cdef inline void store(
    const Task* task, Py_ssize_t column, Py_ssize_t group, Py_ssize_t resample, Row total
) noexcept nogil:
    cdef Py_ssize_t i, row = group if task.sum_rows > 1 else 0
    cdef double* sums
    for i in range(min(<Py_ssize_t>LANES, task.columns - column)):
        sums = task.sums + ((column + i) * task.sum_rows + row) * task.resamples
        sums[resample] += total.lanes[i]


cdef Task checked_task(values, sizes, seeds, sums, int64_t most) except *:
    groups = len(sizes)
    if len(sums) != len(values) or len(seeds) != groups or sums.shape[1] not in (1, groups):
        raise ValueError("the shapes do not agree")
    if groups and (sizes.min() < 1 or sizes.max() > most or sizes.sum() > values.shape[1]):
        raise ValueError("the groups do not fit the values")
    return Task(
        values=<const double*>borrow(values, FLOAT64, 2).data,
        sizes=<const int64_t*>borrow(sizes, INT64, 1).data,
        seeds=<const uint64_t*>borrow(seeds, UINT64, 1).data,
        sums=<double*>borrow_output(sums, FLOAT64, 3).data,
        columns=len(values),
        items=values.shape[1],
        groups=groups,
        resamples=sums.shape[2],
        sum_rows=sums.shape[1],
    )


def add_draws(values, sizes, counts, seeds, sums):
    """Draw counts[group, resample] items with replacement. No group is past MOST_DRAWN_FROM."""
    cdef Task task = checked_task(values, sizes, seeds, sums, ROWS)
    cdef const int64_t* draws = <const int64_t*>borrow(counts, INT64, 2).data
    if counts.shape != (task.groups, task.resamples):
        raise ValueError("the shapes do not agree")
    cdef Py_ssize_t panel, column, group, resample, i, size, first = 0
    cdef Row[ROWS] table
    cdef Row total
    cdef uint64_t state
    with nogil:
        for group in range(task.groups):
            size = task.sizes[group]
            for panel in range((task.columns + LANES - 1) // LANES):
                column = panel * LANES
                for i in range(size):
                    table[i] = item_row(&task, column, first + i, first + size)
                state = avalanche(task.seeds[group])
                for resample in range(task.resamples):
                    total = drawn(table, size, draws[group * task.resamples + resample], &state)
                    store(&task, column, group, resample, total)
            first += size


def add_subsets(values, sizes, seeds, sums):
    """Take each item with a chance of a half."""
    cdef Task task = checked_task(values, sizes, seeds, sums, values.shape[1])
    cdef Py_ssize_t panel, column, group, resample, i, bit, subset, start, first = 0, stop
    cdef Row[ROWS] table
    cdef Row item
    cdef Row* subsets
    cdef uint64_t state
    memset(table, 0, sizeof(table))
    with nogil:
        for group in range(task.groups):
            stop = first + task.sizes[group]
            for panel in range((task.columns + LANES - 1) // LANES):
                column = panel * LANES
                state = avalanche(task.seeds[group])
                for start in range(first, stop, 64):
                    for i in range(64):
                        item = item_row(&task, column, start + i, stop)
                        subsets, bit = table + 16 * (i >> 2), 1 << (i & 3)
                        for subset in range(bit):
                            subsets[bit + subset] = subsets[subset]
                            add_row(subsets + bit + subset, &item)
                    for resample in range(task.resamples):
                        store(&task, column, group, resample, halved(table, &state))
            first = stop
