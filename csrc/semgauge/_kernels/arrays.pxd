# Hands numbers over to Python, in the standard library's arrays. numpy views those without a copy,
# but takes longer to import than most jobs take, so nothing on the way to a score needs it.

from cpython cimport array
from libc.string cimport memcpy

from semgauge._kernels.memory cimport Ints, Sizes


cdef inline array.array new_array(str typecode, Py_ssize_t count):
    """Its values are not set."""
    return array.clone(array.array(typecode), count, False)


cdef inline array.array ints_array(const Ints* ints):
    cdef array.array copy = new_array("i", ints.size)
    if ints.size:
        memcpy(copy.data.as_voidptr, ints.data, ints.size * sizeof(int))
    return copy


cdef inline array.array sizes_array(const Sizes* sizes):
    cdef array.array copy = new_array("q", sizes.size)
    if sizes.size:
        memcpy(copy.data.as_voidptr, sizes.data, sizes.size * sizeof(long long))
    return copy
