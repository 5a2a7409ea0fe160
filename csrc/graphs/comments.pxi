# Reads fields such as `::id` from the comments above a graph.

from libc.stdint cimport uint8_t

from graphs.syntax cimport find_field, graph_bytes, is_letter
from shared.buffers cimport Indices, indices_of
from shared.keys cimport Spelling, decoded
from shared.lines cimport find_byte
from shared.spaces cimport skip_spaces


cdef const uint8_t* comments_end(const uint8_t* at, const uint8_t* end) noexcept:
    while True:
        at = skip_spaces(at, end)
        if at == end or at[0] != b"#":
            return at
        at = find_byte(at, end, b"\n")


cdef object field(const uint8_t* start, const uint8_t* end, bytes name):
    """Its text up to the line's end or the next field, or None."""
    cdef const uint8_t* stop
    end = comments_end(start, end)
    start = find_field(start, end, name, len(name))
    if start == NULL:
        return None
    end = find_byte(start, end, b"\n")
    stop = find_byte(start, end, b":")
    while stop < end:
        if end - stop > 2 and (stop - 1)[0] <= b" " and stop[1] == b":" and is_letter(stop[2]):
            break
        stop = find_byte(stop + 1, end, b":")
    start = skip_spaces(start, stop)
    while stop > start and (stop - 1)[0] <= b" ":
        stop -= 1
    return decoded(Spelling(start, stop - start))


def block_fields(bytes data not None, starts, bytes name not None):
    """The field of each record of a block."""
    cdef Indices bounds = indices_of(starts)
    cdef const uint8_t* text = data
    cdef Py_ssize_t i
    return [
        field(text + bounds.data[i], text + bounds.data[i + 1], name)
        for i in range(bounds.size - 1)
    ]


def string_field(text, bytes name not None):
    """The field of the one graph in a string."""
    cdef bytes data = graph_bytes(text)
    return field(data, <const uint8_t*>data + len(data), name)
