# How far a text covers a table: longest common subsequences, 64 text positions at a time.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from parent.example cimport Texts
from shared.watch cimport Watch, tick

cdef enum:  # the low bits of an entry token's state; the rest count the carries up to it
    CARRY = 1
    STARTS_ENTRY = 2


cdef inline void mark_positions(
    uint64_t* masks, const int32_t* ids, Py_ssize_t count
) noexcept nogil:
    """Set bit i of masks[ids[i]], for at most 64 ids."""
    cdef Py_ssize_t i
    for i in range(count):
        masks[ids[i]] |= 1ULL << i


cdef inline void clear_positions(
    uint64_t* masks, const int32_t* ids, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        masks[ids[i]] = 0


cdef inline int cover_entries(
    double* covers,
    Texts entries,
    const int32_t* text,
    Py_ssize_t size,
    uint64_t* masks,
    uint64_t* states,
    Watch* watch,
) except -1 nogil:
    """Set covers[e] to LCS(entry e, text) / len(entry e).

    `masks`, one for each id, are zero before and after. `states` has room for the entries' tokens.

    Each entry token adds to a bit vector over the text's positions, and the addition carries out
    of the whole vector just when the subsequence grows. So the text goes by in blocks, which hand
    on their carries, and the last block's carries are the answer.
    """
    cdef const int32_t* ids = entries.ids + entries.bounds[0]
    cdef Py_ssize_t tokens = entries.bounds[entries.count] - entries.bounds[0]
    cdef Py_ssize_t block = 0, width, entry, i
    cdef uint64_t vector, matches, total, carry, state, common
    # One flat loop over all entries' tokens avoids a mispredicted branch for each entry.
    memset(states, 0, tokens * sizeof(uint64_t))
    for entry in range(entries.count):
        states[entries.bounds[entry] - entries.bounds[0]] = STARTS_ENTRY
    while True:
        width = min(size - block, 64)
        mark_positions(masks, text + block, width)
        vector = common = 0
        for i in range(tokens):
            state = states[i]
            vector |= 0 - (state >> 1 & 1)
            matches = vector & masks[ids[i]]
            total = vector + matches + (state & CARRY)
            carry = (matches | vector & ~total) >> 63
            vector = total | (vector ^ matches)
            common += carry
            states[i] = common << 2 | state & STARTS_ENTRY | carry
        clear_positions(masks, text + block, width)
        block += 64
        if block >= size:
            break
        tick(watch, tokens)
    common = 0
    for entry in range(entries.count):
        total = states[entries.bounds[entry + 1] - entries.bounds[0] - 1] >> 2
        covers[entry] = <double><Py_ssize_t>(total - common) / (
            entries.bounds[entry + 1] - entries.bounds[entry]
        )
        common = total
    return tick(watch, tokens)
