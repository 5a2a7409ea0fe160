"""Finds the lines in a block of text."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from semgauge._kernels.arrays cimport as_array
from semgauge._kernels.memory cimport Sizes, push_size


def line_starts(bytes data not None):
    """Where each line that ends in LF starts, and then where the last of them stops."""
    cdef const uint8_t* start = data
    cdef const uint8_t* end = start + len(data)
    cdef const uint8_t* at = start
    cdef Sizes starts = Sizes(NULL, 0, 0)
    try:
        with nogil:
            while at <= end:
                push_size(&starts, at - start)
                at = find_byte(at, end, b"\n") + 1
        return as_array(starts.data, starts.size * sizeof(Py_ssize_t), "p")
    finally:
        free(starts.data)
