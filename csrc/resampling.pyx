"""Sums over random resamples of units.

Both functions add to sums[row, resample] from values[row, unit]. The draws follow from the seed
alone, so all rows share them.

Each works on a table of 256 entries that stays in the fastest cache. A random byte picks an entry,
and an entry holds the values of several rows, which are added as vectors.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from shared.buffers cimport FLOAT64, INT64, borrow, borrow_output
from shared.random cimport avalanche, random_below, random_word

cdef enum:
    ENTRIES = 256
    LANES = 6  # precision, recall and F of two systems

BLOCK_SIZE = ENTRIES


cdef struct Entry:
    double[LANES] lanes


cdef struct Task:  # the arguments that both functions take
    const double* values
    double* sums
    Py_ssize_t rows, units, resamples


cdef inline void add_eight(Entry* total, const Entry* table, uint64_t picks) noexcept nogil:
    """Add the entry that each byte picks."""
    cdef const double* picked[8]
    cdef int i
    for i in range(8):
        picked[i] = <const double*>(table + <uint8_t>(picks >> 8 * i))
    for i in range(LANES):
        total.lanes[i] += ((picked[0][i] + picked[1][i]) + (picked[2][i] + picked[3][i])) + (
            (picked[4][i] + picked[5][i]) + (picked[6][i] + picked[7][i])
        )


cdef inline void add_entry(Entry* total, const Entry* entry) noexcept nogil:
    cdef int i
    for i in range(LANES):
        total.lanes[i] += entry.lanes[i]


cdef inline Entry drawn(
    const Entry* table, int64_t size, int64_t count, uint64_t* state
) noexcept nogil:
    cdef Entry total
    cdef uint64_t picks = 0
    memset(&total, 0, sizeof(Entry))
    if size < ENTRIES:
        for _ in range(count):
            add_entry(&total, table + random_below(state, size))
        return total
    for _ in range(count >> 3):
        add_eight(&total, table, random_word(state))
    picks = random_word(state)
    for _ in range(count & 7):
        add_entry(&total, table + <uint8_t>picks)
        picks >>= 8
    return total


cdef inline Entry halved(const Entry* table, uint64_t* state) noexcept nogil:
    """Each four bits pick one of the 16 subsets of four units."""
    cdef Entry total
    cdef uint64_t picks = random_word(state), nibbles = 0x0F0F0F0F0F0F0F0FULL
    memset(&total, 0, sizeof(Entry))
    add_eight(&total, table, picks & nibbles | 0x7060504030201000ULL)
    add_eight(&total, table, picks >> 4 & nibbles | 0xF0E0D0C0B0A09080ULL)
    return total


cdef inline Entry unit_entry(const Task* task, Py_ssize_t row, Py_ssize_t unit) noexcept nogil:
    """Zeros stand for what lies past the last row or unit."""
    cdef Entry entry
    cdef int i
    for i in range(LANES):
        entry.lanes[i] = 0
        if row + i < task.rows and unit < task.units:
            entry.lanes[i] = task.values[(row + i) * task.units + unit]
    return entry


cdef inline void store(
    const Task* task, Py_ssize_t row, Py_ssize_t resample, Entry total
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(min(<Py_ssize_t>LANES, task.rows - row)):
        task.sums[(row + i) * task.resamples + resample] += total.lanes[i]


cdef Task checked_task(values, sums) except *:
    if len(sums) != len(values):
        raise ValueError("the shapes do not agree")
    return Task(
        values=<const double*>borrow(values, FLOAT64, 2).data,
        sums=<double*>borrow_output(sums, FLOAT64, 2).data,
        rows=len(values),
        units=values.shape[1],
        resamples=sums.shape[1],
    )


def add_draws(values, counts, uint64_t seed, sums):
    """Draw counts[block, resample] units with replacement from each block of BLOCK_SIZE."""
    cdef Task task = checked_task(values, sums)
    cdef const int64_t* draws = <const int64_t*>borrow(counts, INT64, 2).data
    cdef Py_ssize_t panel, block, resample, i, size
    cdef Py_ssize_t blocks = (task.units + ENTRIES - 1) // ENTRIES
    cdef Entry[ENTRIES] table
    cdef Entry total
    cdef uint64_t state
    if counts.shape != (blocks, task.resamples):
        raise ValueError("the shapes do not agree")
    with nogil:
        for panel in range((task.rows + LANES - 1) // LANES):
            state = avalanche(seed)
            for block in range(blocks):
                size = min(<Py_ssize_t>ENTRIES, task.units - block * ENTRIES)
                for i in range(size):
                    table[i] = unit_entry(&task, panel * LANES, block * ENTRIES + i)
                for resample in range(task.resamples):
                    total = drawn(table, size, draws[block * task.resamples + resample], &state)
                    store(&task, panel * LANES, resample, total)


def add_subsets(values, uint64_t seed, sums):
    """Take each unit with a chance of a half."""
    cdef Task task = checked_task(values, sums)
    cdef Py_ssize_t panel, resample, i, bit, subset, start
    cdef Entry[ENTRIES] table
    cdef Entry entry
    cdef Entry* subsets
    cdef uint64_t state
    memset(table, 0, sizeof(table))
    with nogil:
        for panel in range((task.rows + LANES - 1) // LANES):
            state = avalanche(seed)
            for start in range(0, task.units, 64):
                for i in range(64):
                    entry = unit_entry(&task, panel * LANES, start + i)
                    subsets, bit = table + 16 * (i >> 2), 1 << (i & 3)
                    for subset in range(bit):
                        subsets[bit + subset] = subsets[subset]
                        add_entry(subsets + bit + subset, &entry)
                for resample in range(task.resamples):
                    store(&task, panel * LANES, resample, halved(table, &state))
