# The pieces of text that several kernels recognise.

from libc.stdint cimport uint8_t
from libc.string cimport memcmp, strlen

from shared.keys cimport utf8
from shared.lines cimport find_byte
from shared.spaces cimport skip_spaces, space_width


cdef inline bint may_need_composing(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """False for most texts that are in NFC and have no byte order mark, and for no other."""
    cdef uint8_t highest = 0
    cdef Py_ssize_t i
    for i in range(end - at):
        highest = max(highest, at[i])
    for i in range(end - at if highest >= 0xCC else 0):
        # Cyrillic, Han and the usual punctuation never change by themselves.
        if at[i] >= 0xCC and not (0xD0 <= at[i] <= 0xD1 or 0xE4 <= at[i] <= 0xE9):
            if at[i] != 0xE2 or at[i + 1] != 0x80 or at[i + 2] < 0x82:
                return True
    return False


cdef inline bytes composed(str text):
    """In Unicode's NFC, less any byte order marks, in UTF-8."""
    if text.isascii():
        return utf8(text)
    import unicodedata

    return utf8(unicodedata.normalize("NFC", text.replace("\ufeff", "")))


cdef inline bint starts_with(
    const uint8_t* at, const uint8_t* end, const char* prefix
) noexcept nogil:
    cdef Py_ssize_t size = strlen(prefix)
    return end - at >= size and memcmp(at, prefix, size) == 0


cdef inline const uint8_t* skip_blanks(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """Pass spaces, and the byte order marks that joining files leaves."""
    at = skip_spaces(at, end)
    while at < end and at[0] == 0xEF and starts_with(at, end, b"\xef\xbb\xbf"):
        at = skip_spaces(at + 3, end)
    return at


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return b"0" <= byte <= b"9"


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
