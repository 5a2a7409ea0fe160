# One example's table and references, as ids of tokens.

from libc.stdint cimport int32_t

from shared.keys cimport Key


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
