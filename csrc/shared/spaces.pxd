# Whitespace in UTF-8, as str.split() sees it. The text is well-formed UTF-8.

from libc.stdint cimport uint8_t, uint64_t

from shared.keys cimport Key, Spelling, short_key
from shared.portable cimport bytes_within, load_word, lowest_bit


cdef inline int wide_space_width(const uint8_t* at) noexcept nogil:
    cdef int code
    if at[0] == 0xC2:
        return 2 if at[1] == 0x85 or at[1] == 0xA0 else 0
    if not 0xE1 <= at[0] <= 0xE3:
        return 0
    code = (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F)
    if 0x2000 <= code <= 0x200A or code in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000):
        return 3
    return 0


cdef inline int space_width(const uint8_t* at) noexcept nogil:
    """The bytes of the whitespace character here; 0 if there is none."""
    if at[0] > 32:
        return wide_space_width(at) if at[0] >= 0xC2 else 0
    return at[0] >= 28 or 9 <= at[0] <= 13


cdef inline const uint8_t* skip_spaces(const uint8_t* at, const uint8_t* end) noexcept nogil:
    cdef int width
    while at < end:
        width = space_width(at)
        if width == 0:
            break
        at += width
    return at


cdef inline const uint8_t* skip_indent(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """Pass a run of plain spaces, eight at a time. It may stop early, near `end`."""
    cdef uint64_t others
    while end - at >= 8:
        others = load_word(at) ^ 0x2020202020202020ULL
        if others:
            return at + (lowest_bit(others) >> 3)
        at += 8
    return at


cdef inline const uint8_t* find_space(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while at < end and not space_width(at):
        at += 1
    return at


cdef inline uint64_t space_bits(
    const uint8_t* text, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """A bit for each of up to 64 bytes that is part of a space. No character spans `at` or `end`.

    They lie in a text that starts at `text`, all of which may be read.
    """
    cdef uint64_t found, spaces = 0, leads = 0  # leads: first bytes of what may be wide spaces
    cdef Py_ssize_t i, overlap, size = end - at
    cdef const uint8_t* window
    cdef const uint8_t* source = at
    cdef Key padded
    if end - text < 16:  # too short for a window, but its key ends in the same bytes
        padded = short_key(Spelling(at, size))
        source = <const uint8_t*>(&padded + 1) - size
    for i in range(0, size, 16):
        overlap = max(i + 16 - size, 0)
        window = source + i - overlap
        found = bytes_within(window, 9, 13) | bytes_within(window, 28, 32)
        spaces |= found >> overlap << i
        found = bytes_within(window, 0xC2, 0xC2) | bytes_within(window, 0xE1, 0xE3)
        leads |= found >> overlap << i
    while leads:
        i = lowest_bit(leads)
        spaces |= ((1ULL << wide_space_width(at + i)) - 1) << i
        leads &= leads - 1
    return spaces
