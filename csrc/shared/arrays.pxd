# Hands numbers over to Python, in the standard library's arrays. numpy views those without a copy,
# but takes longer to import than most jobs take, so nothing on the way to a score needs it.

from cpython cimport array
from libc.string cimport memcpy

from shared.memory cimport Ints, Sizes


cdef inline array.array new_array(str typecode, Py_ssize_t count):
    """Its values are not set."""
    return array.clone(array.array(typecode), count, False)


cdef inline array.array copied_array(str typecode, const void* data, Py_ssize_t size):
    """Of `size` bytes. An array of structs comes out flat, with a number for each field."""
    cdef array.array copy = array.array(typecode)
    if size:
        array.resize(copy, size // copy.ob_descr.itemsize)
        memcpy(copy.data.as_voidptr, data, size)
    return copy


cdef inline array.array ints_array(const Ints* ints):
    return copied_array("i", ints.data, ints.size * sizeof(int))


cdef inline array.array sizes_array(const Sizes* sizes):
    return copied_array("q", sizes.data, sizes.size * sizeof(long long))
