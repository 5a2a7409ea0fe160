# The pieces of PENMAN notation that several kernels recognise.

from libc.stdint cimport uint8_t
from libc.string cimport memcmp

from shared.keys cimport utf8
from shared.lines cimport find_byte
from shared.spaces cimport space_width


cdef inline bytes graph_bytes(object text):
    """Less the byte order mark that a string may have kept from its file."""
    return utf8(str(text)).removeprefix(b"\xef\xbb\xbf")


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return b"a" <= byte | 0x20 <= b"z"


cdef inline const uint8_t* string_end(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """The quote that closes the string opened here; or, if there is none, its line's end."""
    at += 1
    while at < end and at[0] != b'"' and at[0] != b"\n":
        at += 2 if at[0] == b"\\" and end - at > 1 and at[1] != b"\n" else 1
    return at


cdef inline const uint8_t* find_field(
    const uint8_t* at, const uint8_t* end, const char* name, Py_ssize_t size
) noexcept nogil:
    """Where the value of a comment's field, such as `::id`, starts; NULL if there is none."""
    while True:
        at = find_byte(at, end, b":")
        if end - at < size:
            return NULL
        if memcmp(at, name, size) == 0 and (at + size == end or space_width(at + size)):
            return at + size
        at += 1
