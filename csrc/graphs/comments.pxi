# Reads fields such as `::id` from the comments above a graph.

from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from graphs.syntax cimport find_field, is_letter, skip_blanks
from shared.buffers cimport Indices, indices_of
from shared.keys cimport Spelling, decoded, spelling_of, utf8
from shared.lines cimport find_byte
from shared.memory cimport with_room
from shared.spaces cimport skip_spaces


cdef const uint8_t* comments_end(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while True:
        at = skip_blanks(at, end)
        if at == end or at[0] != b"#":
            return at
        at = find_byte(at, end, b"\n")


cdef Spelling field(const uint8_t* start, const uint8_t* end, Spelling name) noexcept nogil:
    """Its text up to the line's end or the next field; empty if there is none."""
    cdef const uint8_t* stop
    end = comments_end(start, end)
    start = find_field(start, end, <const char*>name.bytes, name.size)
    if start == NULL:
        return Spelling(end, 0)
    end = find_byte(start, end, b"\n")
    stop = find_byte(start, end, b":")
    while stop < end:
        if end - stop > 2 and (stop - 1)[0] <= b" " and stop[1] == b":" and is_letter(stop[2]):
            break
        stop = find_byte(stop + 1, end, b":")
    start = skip_spaces(start, stop)
    while stop > start and (stop - 1)[0] <= b" ":
        stop -= 1
    return Spelling(start, stop - start)


def block_field(bytes data not None, starts, bytes name not None):
    """The field of each record of a block, each on a line that ends in LF."""
    cdef Indices bounds = indices_of(starts)
    cdef const uint8_t* text = data
    cdef Spelling value, marker = spelling_of(name)
    cdef uint8_t* lines = NULL
    cdef Py_ssize_t i, size = 0, capacity = 0
    try:
        with nogil:
            for i in range(bounds.size - 1):
                value = field(text + bounds.data[i], text + bounds.data[i + 1], marker)
                lines = <uint8_t*>with_room(lines, &capacity, size + value.size + 1, 1)
                memcpy(lines + size, value.bytes, value.size)
                size += value.size + 1
                lines[size - 1] = b"\n"
        return decoded(Spelling(lines, size))
    finally:
        free(lines)


def string_field(text, bytes name not None):
    """The field of the one graph in a string."""
    cdef bytes data = utf8(str(text))
    return decoded(field(data, <const uint8_t*>data + len(data), spelling_of(name)))
