from libc.stdint cimport int32_t, uint64_t

from semgauge._kernels.keys cimport Key
from semgauge._kernels.memory cimport Ints, Sizes
from semgauge._kernels.parent.column cimport Column
from semgauge._kernels.vocabulary cimport Vocabulary


cdef struct Texts:             # text t is ids[bounds[t] : bounds[t + 1]]
    const int32_t* ids
    const Py_ssize_t* bounds
    Py_ssize_t count


cdef struct Example:           # ids are the example's own, so the arrays that they index are small
    const Key* keys            # keys[id - 1], in the store of the Gold's vocabulary
    int32_t id_count
    int32_t supported          # the table supports exactly the ids from 1 to this
    Texts entries
    Texts references


cdef struct Extent:            # where an Example lies in a Gold
    Py_ssize_t first_key, first_entry, first_reference, end
    int32_t id_count, supported
    int32_t own_references     # less any padding
    uint64_t digest            # 0 until it is asked for


cdef class Gold:
    cdef Vocabulary vocabulary
    cdef Ints ids
    cdef Sizes text_bounds
    cdef Extent* extents
    cdef Py_ssize_t count

    cdef int add_texts(self, Column column, Py_ssize_t example) except -1 nogil
    cdef int add_ids(self, Column column, Py_ssize_t example) except -1 nogil
    cdef Example example(self, Py_ssize_t index) noexcept nogil
    cdef uint64_t digest(self, Py_ssize_t index) noexcept nogil
