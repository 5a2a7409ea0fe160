# Checked access to the numbers in a numpy array, an array.array or a bytearray.
#
# Cython's typed memoryviews would put their whole runtime into each extension. The memory here is
# borrowed: it lasts while the caller holds the array, and does not resize it.

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
)
from libc.string cimport strchr, strlen

cdef enum ItemType:  # a family of numbers, and the size of one in bytes
    SIGNED = 16
    UNSIGNED = 32
    REAL = 64
    UINT8 = UNSIGNED | 1
    INT32 = SIGNED | 4
    INT64 = SIGNED | 8
    UINT64 = UNSIGNED | 8
    FLOAT32 = REAL | 4
    FLOAT64 = REAL | 8


cdef struct Buffer:  # in C order, with no gaps
    void* data
    Py_ssize_t[3] shape


cdef struct Indices:
    const Py_ssize_t* data
    Py_ssize_t size


cdef inline int family_of(const char* format) noexcept:
    """`format` is as the struct module writes it."""
    format += format[0] in b"@=<"
    if strlen(format) != 1:
        return 0
    if strchr("bhilqn", format[0]):
        return SIGNED
    if strchr("BHILQN", format[0]):
        return UNSIGNED
    return REAL if strchr("fd", format[0]) else 0


cdef inline Buffer checked_buffer(object array, ItemType item, int dimensions, int flags) except *:
    cdef Py_buffer view
    cdef Buffer buffer
    cdef int i
    PyObject_GetBuffer(array, &view, flags | PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    cdef bint fits = view.ndim == dimensions and family_of(view.format) | view.itemsize == item
    buffer.data = view.buf
    for i in range(3):
        buffer.shape[i] = view.shape[i] if i < view.ndim else 1
    PyBuffer_Release(&view)
    if not fits:
        raise TypeError("an array has the wrong type of item, or the wrong number of dimensions")
    return buffer


cdef inline Buffer borrow(object array, ItemType item, int dimensions) except *:
    return checked_buffer(array, item, dimensions, 0)


cdef inline Buffer borrow_output(object array, ItemType item, int dimensions) except *:
    return checked_buffer(array, item, dimensions, PyBUF_WRITABLE)


cdef inline Indices indices_of(object array) except *:
    """Of a flat array of 64-bit integers."""
    cdef Buffer buffer = borrow(array, INT64, 1)
    return Indices(<const Py_ssize_t*>buffer.data, buffer.shape[0])
