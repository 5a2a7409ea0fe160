# Lines of a block of text, whose line ends are all LF.

from libc.stdint cimport uint8_t
from libc.string cimport memchr


cdef inline const uint8_t* find_byte(
    const uint8_t* at, const uint8_t* end, uint8_t byte
) noexcept nogil:
    """The first such byte, or `end`."""
    cdef const void* found = memchr(at, byte, end - at)
    return end if found == NULL else <const uint8_t*>found
