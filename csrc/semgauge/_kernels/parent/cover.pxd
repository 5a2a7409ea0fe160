# How far a text covers a table: longest common subsequences, 64 text positions at a time.

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from semgauge._kernels.parent.gold cimport Texts
from semgauge._kernels.watch cimport Watch, tick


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
    uint8_t* carries,
    Watch* watch,
) except -1 nogil:
    """Set covers[e] to LCS(entry e, text) / len(entry e).

    `masks`, one for each id, are zero before and after. `carries` has room for the entries' tokens.

    Each entry token adds to a bit vector over the text's positions, and the addition carries out
    of the whole vector just when the subsequence grows. So the text goes by in blocks, which hand
    on their carries, and the last block's carries are the answer.
    """
    cdef Py_ssize_t first = entries.bounds[0], tokens = entries.bounds[entries.count] - first
    cdef Py_ssize_t block = 0, width, entry, i, common
    cdef uint64_t vector, matches, total, carry
    memset(carries, 0, tokens)
    while True:
        width = min(size - block, 64)
        mark_positions(masks, text + block, width)
        for entry in range(entries.count):
            vector = ~0ULL
            common = 0
            for i in range(entries.bounds[entry], entries.bounds[entry + 1]):
                matches = vector & masks[entries.ids[i]]
                total = vector + matches
                carry = total < vector
                total += carries[i - first]
                carry |= total < carries[i - first]
                vector = total | (vector - matches)
                carries[i - first] = carry
                common += carry
            covers[entry] = <double>common / (entries.bounds[entry + 1] - entries.bounds[entry])
        clear_positions(masks, text + block, width)
        block += 64
        if block >= size:
            return 0
        tick(watch, tokens)
