from libc.stdint cimport int32_t

from semgauge._kernels.keys cimport Key
from semgauge._kernels.memory cimport Words
from semgauge._kernels.vocabulary cimport Vocabulary


cdef class Cooccurrence:
    cdef Vocabulary table_tokens, text_tokens
    cdef Vocabulary pairs  # of (text token id, table token id)
    cdef Words ratios      # the bits of a double for each pair; equal in order, as none is negative

    cdef Py_ssize_t table_ids(
        self, int32_t* ids, const Key* keys, Py_ssize_t count, const Words* store
    ) noexcept nogil
    cdef double probability(
        self, Key key, const Words* store, const int32_t* table_ids, Py_ssize_t count
    ) noexcept nogil
