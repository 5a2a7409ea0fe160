from libc.stdint cimport uint8_t

from semgauge._kernels.memory cimport Sizes, Words


cdef class Column:
    cdef Words keys            # every token, in order
    cdef Words store
    cdef Sizes text_bounds     # text t is keys[text_bounds[t] : text_bounds[t + 1]]
    cdef Sizes example_bounds  # example e has the texts from example_bounds[e] to [e + 1]
    cdef object tokenise       # None, or str -> str, applied before a string is split

    cdef int add_words(self, const uint8_t* at, const uint8_t* end) except -1 nogil
    cdef int add_text(self, object text) except -1
    cdef bint end_text(self, bint keep_empty) except -1 nogil
    cdef int end_example(self) except -1 nogil
    cdef list text(self, Py_ssize_t index)


cdef inline Py_ssize_t first_token(Column column, Py_ssize_t example) noexcept nogil:
    return column.text_bounds.data[column.example_bounds.data[example]]


cdef object as_sequence(object value, str expected)


cdef inline bint is_missing(object value) except -1:
    """None, or the NaN that a data frame puts in an empty cell."""
    return value is None or (isinstance(value, float) and value != value)
