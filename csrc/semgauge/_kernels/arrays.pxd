# Hands a vector over to Python.

from libc.stdint cimport uint8_t


cdef inline object as_array(const void* data, Py_ssize_t size, object dtype):
    """A read-only numpy copy of `size` bytes."""
    from numpy import frombuffer

    return frombuffer((<const uint8_t*>data)[:size] if size else b"", dtype)
