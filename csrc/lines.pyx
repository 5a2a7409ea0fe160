"""Quick passes over a block of text."""

from cpython cimport array
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from shared.arrays cimport new_array, sizes_array
from shared.buffers cimport UINT8, Buffer, borrow
from shared.lines cimport find_byte
from shared.memory cimport Sizes, push_size


def line_starts(bytes data not None):
    """Where each line that ends in LF starts, and then where the last of them stops."""
    cdef const uint8_t* start = data
    cdef const uint8_t* end = start + len(data)
    cdef const uint8_t* at = start
    cdef Sizes starts = Sizes(NULL, 0, 0)
    try:
        with nogil:
            while at <= end:
                push_size(&starts, at - start)
                at = find_byte(at, end, b"\n") + 1
        return sizes_array(&starts)
    finally:
        free(starts.data)


def with_line_feeds(bytes data not None, has_line_feeds=None):
    """With each CRLF as LF. A lone CR is a space if the file has any LF, and otherwise an LF.

    By default the data is taken for the whole file. CR CR LF, which a file gets when it is
    converted twice, is one line end.
    """
    cdef const uint8_t* at = data
    cdef const uint8_t* end = at + len(data)
    cdef const uint8_t* stop = find_byte(at, end, b"\r")
    if stop == end:
        return data
    if has_line_feeds is None:
        has_line_feeds = find_byte(at, end, b"\n") < end
    if not has_line_feeds:
        return data.replace(b"\r", b"\n")
    cdef bytes changed = PyBytes_FromStringAndSize(NULL, len(data))
    cdef uint8_t* out = changed
    cdef Py_ssize_t size = 0
    with nogil:
        while True:
            memcpy(out + size, at, stop - at)
            size += stop - at
            if stop == end:
                break
            at = stop
            while at < end and at[0] == b"\r":
                at += 1
            if at < end and at[0] != b"\n":
                out[size] = b" "
                size += 1
            stop = find_byte(at, end, b"\r")
    return changed[:size]


def shifted(array.array offsets not None, Py_ssize_t amount):
    """A copy of an array of type "q", with the amount added to each value."""
    cdef Py_ssize_t i
    cdef array.array copy = new_array("q", len(offsets))
    if offsets.typecode != "q":
        raise TypeError(offsets.typecode)
    for i in range(len(offsets)):
        copy.data.as_longlongs[i] = offsets.data.as_longlongs[i] + amount
    return copy


def is_ascii(bytes data not None, Py_ssize_t start, Py_ssize_t stop):
    """data[start:stop].isascii(), without the copy."""
    cdef const uint8_t* text = data
    cdef uint8_t all_bits = 0
    cdef Py_ssize_t i
    for i in range(max(start, 0), min(stop, len(data))):
        all_bits |= text[i]
    return all_bits < 0x80


def slices(bytes data not None, array.array starts not None):
    """Yield each data[starts[i] : starts[i + 1]]. `starts` has type "q"."""
    cdef Py_ssize_t i
    if starts.typecode != "q":
        raise TypeError(starts.typecode)
    for i in range(len(starts) - 1):
        yield data[starts.data.as_longlongs[i] : starts.data.as_longlongs[i + 1]]


def count_lines(
    data, Py_ssize_t size, Py_ssize_t filled, Py_ssize_t page, array.array ends not None
):
    """For each page of data[:size], append the running count of LF to `ends`, of type "q".

    Says whether every CR there is followed by LF, within data[:filled].
    """
    cdef Buffer buffer = borrow(data, UINT8, 1)
    if not 0 < size <= filled <= buffer.shape[0] or page < 1 or ends.typecode != "q":
        raise ValueError("the sizes do not fit the data")
    cdef const uint8_t* text = <const uint8_t*>buffer.data
    cdef Py_ssize_t number, known = len(ends), pages = (size + page - 1) // page
    cdef long long total = ends[known - 1] if known else 0
    cdef const uint8_t* at
    array.resize_smart(ends, known + pages)
    with nogil:
        for number in range(pages):
            total += count_byte(text + number * page, min(page, size - number * page), b"\n")
            ends.data.as_longlongs[known + number] = total
        at = find_byte(text, text + size, b"\r")
        while at < text + size and at + 1 < text + filled and at[1] == b"\n":
            at = find_byte(at + 1, text + size, b"\r")
    return at == text + size


cdef inline Py_ssize_t count_byte(const uint8_t* at, Py_ssize_t size, uint8_t byte) noexcept nogil:
    cdef Py_ssize_t i, total = 0
    cdef uint8_t some  # as wide as the bytes, so that both fill the same lanes
    while size > 0:
        some = 0
        for i in range(min(size, 240)):
            some += at[i] == byte
        total, at, size = total + some, at + min(size, 240), size - 240
    return total
