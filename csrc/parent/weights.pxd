# The weights of an example's n-grams, for one order after another.
#
# *Positions* are the prediction's tokens and then the references'. N-grams that run from one text
# into the next get weights too, which go unused.

from libc.math cimport exp
from libc.stdint cimport int32_t, uint32_t, uint64_t

from shared.memory cimport Arena, take, take_zeroed


cdef struct Weights:
    const double* upper       # the n-gram at position i weighs (upper[i] - lower[i]) / scale
    const double* lower
    double scale
    Py_ssize_t positions
    uint64_t* running_totals  # overlap: the sum of `lower` over the earlier positions; else NULL
    double* listed            # otherwise: `upper`, to be filled in, beside a `lower` of zeros
    double* logarithms        # co-occurrence: of each token's probability; else NULL
    double* logarithm_sums    # co-occurrence: over the n-gram at each position


cdef inline int weigh_by_overlap(
    Weights* weights,
    Arena* arena,
    const int32_t* prediction,
    Py_ssize_t size,
    const int32_t* references,
    Py_ssize_t positions,
    uint32_t supported,
) except -1 nogil:
    """Two running sums give any n-gram's weight, and any text's total, without a loop."""
    cdef double* before = <double*>take(arena, positions + 1, sizeof(double))
    cdef uint64_t* totals = <uint64_t*>take(arena, positions + 2, sizeof(uint64_t))
    cdef const int32_t* ids = prediction
    cdef Py_ssize_t i, count = 0, start = 0, stop = size
    cdef uint64_t running = 0
    weights[0] = Weights(before, before, 1, positions, totals, NULL, NULL, NULL)
    before[0] = totals[0] = totals[1] = 0
    for _ in range(2):
        for i in range(start, stop):
            count += <uint32_t>(ids[i - start] - 1) < supported
            running += count
            before[i + 1], totals[i + 2] = count, running
        ids, start, stop = references, stop, positions
    return 0


cdef inline int weigh_by_list(
    Weights* weights, Arena* arena, Py_ssize_t positions, bint from_logarithms
) except -1 nogil:
    """The caller sets `logarithms` now, or else `listed` for each order."""
    cdef double* zeros = <double*>take_zeroed(arena, 4 * positions, sizeof(double))
    cdef double* listed = zeros + positions
    weights[0] = Weights(listed, zeros, 1, positions, NULL, listed, NULL, NULL)
    if from_logarithms:
        weights.logarithms, weights.logarithm_sums = zeros + 2 * positions, zeros + 3 * positions
    return 0


cdef inline void set_order(Weights* weights, Py_ssize_t order) noexcept nogil:
    """Call this for the orders 1, 2, 3 and so on, in turn."""
    cdef double* sums = weights.logarithm_sums
    cdef Py_ssize_t i
    if weights.running_totals != NULL:
        weights.upper, weights.scale = weights.lower + order, order
    elif sums != NULL:
        for i in range(weights.positions - order + 1):
            sums[i] += weights.logarithms[i + order - 1]
            weights.listed[i] = exp(sums[i] / order) if sums[i] else 1


cdef inline double total(const double* values, Py_ssize_t count) noexcept nogil:
    cdef double running = 0
    cdef Py_ssize_t i
    for i in range(count):
        running += values[i]
    return running


cdef inline double total_weight(
    const Weights* weights, Py_ssize_t position, Py_ssize_t ngrams, Py_ssize_t order
) noexcept nogil:
    """Of so many n-grams from this position on, times `scale`."""
    cdef const uint64_t* totals
    if ngrams <= 0:
        return 0
    if weights.running_totals == NULL:
        return total(weights.listed + position, ngrams)
    totals = weights.running_totals + position
    return <Py_ssize_t>(totals[ngrams + order] - totals[order] - totals[ngrams] + totals[0])
