# Counts the signs by which raw text differs from prepared text.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, strchr, strstr

from parent.characters cimport read_character
from shared.keys cimport Key, Spelling, is_long, spelling
from shared.memory cimport Words
from shared.portable cimport bytes_within


cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISUPPER(Py_UCS4 character)
    bint Py_UNICODE_ISLOWER(Py_UCS4 character)
    bint Py_UNICODE_ISALNUM(Py_UCS4 character)


cdef enum Sign:  # in the order of `Looks` in raw_text.py
    ANY_TOKEN
    CASED
    CAPITALISED
    UNSPLIT
    UNDERSCORED
    ASIAN
    SIGNS
    LONE_POINT
    LATIN           # a small ASCII letter
    OTHER_CAPITAL   # a capital beyond ASCII, before a small letter


cdef inline int signs_of(const Key* key, const Words* store) noexcept nogil:
    """A bit for each."""
    cdef const uint8_t* at = <const uint8_t*>key
    cdef uint32_t code, previous = 0
    cdef int signs = 0
    if not (is_long(key[0]) or bytes_within(at, b"A", b"Z") | bytes_within(at, 0x80, 0xFF)):
        signs = (at[0] == 1 and (at[15] == b"." or at[15] == b",")) << LONE_POINT
        return signs | (bytes_within(at, b"a", b"z") != 0) * (1 << CASED | 1 << LATIN)
    cdef Spelling token = spelling(key, store)
    at = token.bytes
    while at < token.bytes + token.size:
        code = read_character(&at)
        if Py_UNICODE_ISLOWER(code):
            signs |= 1 << CASED | (code < 0x80) << LATIN
            if Py_UNICODE_ISUPPER(previous):
                signs |= 1 << (CAPITALISED if previous < 0x80 else OTHER_CAPITAL)
        elif previous == b"_":
            signs |= Py_UNICODE_ISUPPER(code) << UNDERSCORED
        signs |= (0xE00 <= code < 0x1800 or 0x3000 <= code < 0xA000) << ASIAN
        previous = code
    return signs


cdef inline bint is_abbreviation(Spelling word) noexcept nogil:
    """An initial, or the end of a name: prepared text keeps their stops, as in "john doe jr."."""
    cdef const char* endings = " jr. sr. co. inc. ltd. corp. bros. "
    cdef char[8] wanted = [c" ", 0, 0, 0, 0, 0, 0, 0]
    if word.size == 2:
        return b"a" <= word.bytes[0] <= b"z" and word.bytes[1] == b"."
    if word.size > 5 or word.size == 0 or word.bytes[word.size - 1] != b".":
        return False
    memcpy(wanted + 1, word.bytes, word.size)
    return strstr(endings, wanted) != NULL


cdef inline bint has_final_stop(Spelling word) noexcept nogil:
    """A word with `.`, `!` or `?` attached, perhaps within quotes. Not "u.s."."""
    cdef const uint8_t* at = word.bytes
    cdef uint32_t code
    cdef bint is_word = False, is_stopped = False
    while at < word.bytes + word.size:
        code = read_character(&at)
        if code in (b".", b"!", b"?"):
            is_stopped = is_word
        elif not (code == 0x201D or (0 < code < 0x80 and strchr("\"')", code) != NULL)):
            if is_stopped and Py_UNICODE_ISLOWER(code) and word.size < 9:
                return False
            is_word, is_stopped = is_word or Py_UNICODE_ISALNUM(code), False
    return is_stopped and not is_abbreviation(word)


cdef int count_signs(Column column, Py_ssize_t examples, Py_ssize_t* counts) except -1:
    cdef const Py_ssize_t* bounds = column.text_bounds.data
    cdef Py_ssize_t i, start, stop, text, latin_lead, texts = min(examples, len(column))
    cdef int signs, found
    if not column.holds_members:
        texts = column.example_bounds.data[texts]
    for text in range(texts):
        start = first_token(column, text) if column.holds_members else bounds[text]
        stop = first_token(column, text + 1) if column.holds_members else bounds[text + 1]
        signs, latin_lead = 1 << ANY_TOKEN, 0
        for i in range(start, stop):
            found = signs_of(column.keys.data + i, &column.store)
            signs |= found
            latin_lead += 2 * (found >> LATIN & 1) - (found >> CASED & 1)
        # Some data sets, such as WikiBio, were lower-cased in ASCII alone.
        if latin_lead <= 0:
            signs |= (signs >> OTHER_CAPITAL & 1) << CAPITALISED
        if stop > start and not signs >> LONE_POINT & 1:
            signs |= has_final_stop(spelling(column.keys.data + stop - 1, &column.store)) << UNSPLIT
        for i in range(SIGNS):
            counts[i] += signs >> i & 1
    return 0


def survey(columns, Py_ssize_t examples):
    """How many texts of the first examples show each Sign. A table counts as one text."""
    cdef Py_ssize_t[<int>SIGNS] counts = [0, 0, 0, 0, 0, 0]
    for column in columns:
        count_signs(<Column?>column, examples, counts)
    return counts[0], counts[1], counts[2], counts[3], counts[4], counts[5]
