"""Sums over random resamples of groups of items."""

from libc.stdint cimport int64_t, uint64_t

from semgauge._kernels.random cimport random_below


def resample_sums(
    const double[:, ::1] values not None,
    const int64_t[::1] sizes not None,
    double[:, :, ::1] sums not None,
    uint64_t seed,
    bint flip_signs,
):
    """Set sums[column, group, resample]. Group g is the next sizes[g] items of values[column].

    A resample draws as many items with replacement or, with `flip_signs`, gives each item a random
    sign. Each column and group starts from the seed, so the columns of a group share their draws.
    """
    cdef Py_ssize_t column, group, resample, i, size, first = 0
    cdef const double* items
    cdef uint64_t state
    cdef double total
    if sums.shape[0] != values.shape[0] or sums.shape[1] != sizes.shape[0]:
        raise ValueError("the shapes do not agree")
    for group in range(sizes.shape[0]):
        size = sizes[group]
        if not 0 <= size <= min(values.shape[1] - first, 0xFFFFFFFFLL):
            raise ValueError("the groups do not fit the values")
        with nogil:
            for column in range(values.shape[0]):
                items, state = &values[column, first], seed
                for resample in range(sums.shape[2]):
                    total = 0
                    if flip_signs:
                        for i in range(size):
                            total += items[i] * (2.0 * random_below(&state, 2) - 1)
                    else:
                        for _ in range(size):
                            total += items[random_below(&state, size)]
                    sums[column, group, resample] = total
        first += size
