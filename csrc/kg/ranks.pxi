# Filtered ranks, in one pass over the scores.

from libc.stdint cimport int16_t, int32_t, int64_t

from shared.buffers cimport (
    FLOAT32, FLOAT64, INT64, SIGNED, Buffer, Indices, ItemType, borrow, borrow_output, indices_of
)
from shared.portable cimport widest_instructions

from semgauge.errors import ItemError


cdef extern from "kg/counting.h" nogil:
    ctypedef struct Counts:
        int64_t above, not_below, nans

    Counts count_floats(int width, const float* row, int32_t size, float level)
    Counts count_doubles(int width, const double* row, int32_t size, double level)
    Counts count_halves(
        int width, const int16_t* row, int32_t size, int16_t level, int16_t infinity
    )
    int16_t half_order(int16_t bits)


ctypedef fused score:
    float
    double
    int16_t  # the bits of a float16 or a bfloat16


cdef struct Ranking:  # the arguments of rank_rows
    Py_ssize_t rows, columns
    Indices targets, known_bounds, known
    int64_t* optimistic
    int64_t* pessimistic
    int64_t* candidates
    int width
    int16_t infinity


cdef inline score ordered(score value) noexcept nogil:
    if score is int16_t:
        return half_order(value)
    else:
        return value


cdef int refuse_answer(const Ranking* ranking, Py_ssize_t row) except -1 with gil:
    raise ItemError(f"an answer is not one of the {ranking.columns} columns", row)


cdef int rank_row(const Ranking* ranking, const score* scores, Py_ssize_t row) except -1 nogil:
    cdef Py_ssize_t i, column, columns = ranking.columns, candidates = columns
    cdef Py_ssize_t target = ranking.targets.data[row]
    cdef Py_ssize_t start = ranking.known_bounds.data[row], end = ranking.known_bounds.data[row + 1]
    cdef const score* values = scores + row * columns
    cdef Counts counts
    if not 0 <= target < columns or start < 0 or end > ranking.known.size:
        refuse_answer(ranking, row)
    cdef score level = ordered(values[target])
    if score is float:
        counts = count_floats(ranking.width, values, columns, level)
    elif score is double:
        counts = count_doubles(ranking.width, values, columns, level)
    else:
        counts = count_halves(ranking.width, values, columns, level, ranking.infinity)
    for i in range(start, end):
        column = ranking.known.data[i]
        if not 0 <= column < columns:
            refuse_answer(ranking, row)
        if column != target:
            counts.above -= ordered(values[column]) > level
            counts.not_below -= ordered(values[column]) >= level
            candidates -= 1
    if counts.nans:
        with gil:
            raise ItemError("a score is NaN", row)
    ranking.optimistic[row], ranking.pessimistic[row] = counts.above + 1, counts.not_below
    ranking.candidates[row] = candidates
    return 0


def rank_rows(scores, targets, known_bounds, known, out, int widest=2, int16_t infinity=0):
    """Set the rows of `out` to the optimistic ranks, the pessimistic ones and the candidates.

    Row i leaves out the distinct columns known[known_bounds[i] : known_bounds[i + 1]], but never
    its target. `widest` caps the vector instructions, which change no result. Scores of half
    precision come as 16-bit integers, with the bits that `infinity` has in their format.
    """
    cdef ItemType item = FLOAT32 if scores.itemsize == sizeof(float) else FLOAT64
    cdef Buffer matrix = borrow(scores, <ItemType>(SIGNED | 2) if infinity else item, 2)
    cdef Buffer ranks = borrow_output(out, INT64, 2)
    cdef Py_ssize_t row, rows = matrix.shape[0]
    if not rows == len(targets) == len(known_bounds) - 1 == ranks.shape[1]:
        raise ValueError("the shapes do not agree")
    if ranks.shape[0] != 3 or matrix.shape[1] >= 1LL << 31:
        raise ValueError("the shapes do not fit")
    cdef Ranking ranking = Ranking(
        rows=rows,
        columns=matrix.shape[1],
        targets=indices_of(targets),
        known_bounds=indices_of(known_bounds),
        known=indices_of(known),
        optimistic=<int64_t*>ranks.data,
        pessimistic=<int64_t*>ranks.data + rows,
        candidates=<int64_t*>ranks.data + 2 * rows,
        width=min(widest, widest_instructions()),
        infinity=infinity,
    )
    with nogil:
        for row in range(rows):
            if infinity:
                rank_row[int16_t](&ranking, <const int16_t*>matrix.data, row)
            elif item == FLOAT32:
                rank_row[float](&ranking, <const float*>matrix.data, row)
            else:
                rank_row[double](&ranking, <const double*>matrix.data, row)
