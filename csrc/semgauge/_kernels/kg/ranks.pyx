"""Filtered ranks, in one pass over the scores."""

from libc.stdint cimport int32_t, int64_t

from semgauge._kernels.portable cimport widest_instructions

from semgauge.errors import ItemError


cdef extern from "counting.h" nogil:
    ctypedef struct Counts:
        int64_t above, not_below, nans

    Counts count_floats(int width, const float* row, int32_t size, float level)
    Counts count_doubles(int width, const double* row, int32_t size, double level)


ctypedef fused score:
    float
    double


def rank_rows(
    const score[:, ::1] scores not None,
    const int64_t[::1] targets not None,
    const int64_t[::1] known_bounds not None,
    const int64_t[::1] known not None,
    int64_t[:, ::1] out not None,
    int widest=2,
):
    """Set the rows of `out` to the optimistic ranks, the pessimistic ones and the candidates.

    Row i leaves out the distinct columns known[known_bounds[i] : known_bounds[i + 1]], but never
    its target. `widest` caps the vector instructions, which change no result.
    """
    cdef Py_ssize_t row, i, rows = scores.shape[0], columns = scores.shape[1], fault = -1
    cdef int width = min(widest, widest_instructions())
    cdef int64_t column, target, candidates
    cdef bint is_inside = True
    cdef const score* values
    cdef Counts counts
    if not rows == targets.shape[0] == known_bounds.shape[0] - 1 == out.shape[1]:
        raise ValueError("the shapes do not agree")
    if out.shape[0] != 3 or columns >= 1LL << 31:
        raise ValueError("the shapes do not fit")
    with nogil:
        for row in range(rows):
            values, target, candidates = &scores[row, 0], targets[row], columns
            is_inside = 0 <= target < columns and 0 <= known_bounds[row]
            if not is_inside or known_bounds[row + 1] > known.shape[0]:
                is_inside, fault = False, row
                break
            if score is float:
                counts = count_floats(width, values, columns, values[target])
            else:
                counts = count_doubles(width, values, columns, values[target])
            for i in range(known_bounds[row], known_bounds[row + 1]):
                column = known[i]
                if not 0 <= column < columns:
                    is_inside = False
                elif column != target:
                    counts.above -= values[column] > values[target]
                    counts.not_below -= values[column] >= values[target]
                    candidates -= 1
            if counts.nans or not is_inside:
                fault = row
                break
            out[0, row], out[1, row], out[2, row] = counts.above + 1, counts.not_below, candidates
    if not is_inside:
        raise ItemError(f"an answer is not one of the {columns} columns", fault)
    if fault >= 0:
        raise ItemError("a score is NaN", fault)
