"""Reads fields such as `::id` from the comments above a graph."""

from libc.stdint cimport uint8_t

from semgauge._kernels.keys cimport Spelling, decoded
from semgauge._kernels.lines cimport find_byte
from semgauge._kernels.smatch.syntax cimport find_field, graph_bytes, is_letter
from semgauge._kernels.spaces cimport skip_spaces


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


def block_fields(bytes data not None, const Py_ssize_t[::1] starts, bytes name not None):
    """The field of each record of a block."""
    cdef const uint8_t* text = data
    return [field(text + starts[i], text + starts[i + 1], name) for i in range(starts.shape[0] - 1)]


def string_field(text, bytes name not None):
    """The field of the one graph in a string."""
    cdef bytes data = graph_bytes(text)
    return field(data, <const uint8_t*>data + len(data), name)
