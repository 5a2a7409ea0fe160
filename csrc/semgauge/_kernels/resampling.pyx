"""Sums over random resamples of groups of items.

Both functions add to sums[column, group, resample], or to sums[column, 0, resample] if that has one
row for all groups. Group g is the next sizes[g] items of values[column], and its draws follow from
seeds[g] alone, so all columns share them.

Each works on a table of 256 rows that stays in the fastest cache. A random byte picks a row, and a
row holds several columns, which are added as vectors.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from semgauge._kernels.random cimport avalanche, random_below, random_word

cdef enum:
    ROWS = 256
    LANES = 6  # precision, recall and F of two systems

MOST_DRAWN_FROM = ROWS


cdef struct Row:
    double[LANES] lanes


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
    const double[:, ::1] values, Py_ssize_t column, Py_ssize_t item, Py_ssize_t stop
) noexcept nogil:
    """Zeros stand for what lies past the last column or item."""
    cdef Row row
    cdef int i
    for i in range(LANES):
        row.lanes[i] = 0
        if column + i < values.shape[0] and item < stop:
            row.lanes[i] = values[column + i, item]
    return row


cdef inline void store(
    double[:, :, ::1] sums, Py_ssize_t column, Py_ssize_t group, Py_ssize_t resample, Row total
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(min(<Py_ssize_t>LANES, sums.shape[0] - column)):
        sums[column + i, group if sums.shape[1] > 1 else 0, resample] += total.lanes[i]


cdef int check(values, sizes, seeds, sums, int64_t most) except -1:
    groups = len(sizes)
    if len(sums) != len(values) or len(seeds) != groups or sums.shape[1] not in (1, groups):
        raise ValueError("the shapes do not agree")
    if groups and (sizes.min() < 1 or sizes.max() > most or sizes.sum() > values.shape[1]):
        raise ValueError("the groups do not fit the values")
    return 0


def add_draws(values, sizes, const int64_t[:, ::1] counts not None, seeds, sums):
    """Draw counts[group, resample] items with replacement. No group is past MOST_DRAWN_FROM."""
    check(values, sizes, seeds, sums, ROWS)
    if counts.shape[0] != len(sizes) or counts.shape[1] != sums.shape[2]:
        raise ValueError("the shapes do not agree")
    cdef const double[:, ::1] columns = values
    cdef const int64_t[::1] group_sizes = sizes
    cdef const uint64_t[::1] group_seeds = seeds
    cdef double[:, :, ::1] totals = sums
    cdef Py_ssize_t panel, column, group, resample, i, size, first = 0
    cdef Row[ROWS] table
    cdef uint64_t state
    with nogil:
        for group in range(group_sizes.shape[0]):
            size = group_sizes[group]
            for panel in range((columns.shape[0] + LANES - 1) // LANES):
                column = panel * LANES
                for i in range(size):
                    table[i] = item_row(columns, column, first + i, first + size)
                state = avalanche(group_seeds[group])
                for resample in range(totals.shape[2]):
                    store(
                        totals,
                        column,
                        group,
                        resample,
                        drawn(table, size, counts[group, resample], &state),
                    )
            first += size


def add_subsets(values, sizes, seeds, sums):
    """Take each item with a chance of a half."""
    check(values, sizes, seeds, sums, values.shape[1])
    cdef const double[:, ::1] columns = values
    cdef const int64_t[::1] group_sizes = sizes
    cdef const uint64_t[::1] group_seeds = seeds
    cdef double[:, :, ::1] totals = sums
    cdef Py_ssize_t panel, column, group, resample, i, bit, subset, start, first = 0, stop
    cdef Row[ROWS] table
    cdef Row item
    cdef Row* subsets
    cdef uint64_t state
    memset(table, 0, sizeof(table))
    with nogil:
        for group in range(group_sizes.shape[0]):
            stop = first + group_sizes[group]
            for panel in range((columns.shape[0] + LANES - 1) // LANES):
                column = panel * LANES
                state = avalanche(group_seeds[group])
                for start in range(first, stop, 64):
                    for i in range(64):
                        item = item_row(columns, column, start + i, stop)
                        subsets, bit = table + 16 * (i >> 2), 1 << (i & 3)
                        for subset in range(bit):
                            subsets[bit + subset] = subsets[subset]
                            add_row(subsets + bit + subset, &item)
                    for resample in range(totals.shape[2]):
                        store(totals, column, group, resample, halved(table, &state))
            first = stop
