# Lower-cases words, and sets their punctuation apart, as sacreBLEU's tokenisers do.
#
# Those are a few regular expressions, none of which looks further than the next character. So one
# pass over a word does for them all, given each character's kind.

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from parent.characters cimport read_character, split, write_character
from shared.keys cimport (
    Key,
    Keys,
    Py_UNICODE_TOLOWER,
    Spelling,
    ascii_lowered,
    decoded,
    reserve_keys,
    spelling,
    spelling_of,
    utf8,
)
from shared.memory cimport Words, reserve_words
from shared.portable cimport bytes_within


cdef enum Kind:
    KIND_UNKNOWN
    KIND_LETTER
    KIND_NUMBER
    KIND_POINT   # stands alone, unless it lies within a number
    KIND_DASH    # stands alone after a number
    KIND_SYMBOL  # always stands alone
    KIND_SPACE
    KIND_EDGE    # of the text, which to a point is as a number is

LETTER, NUMBER, POINT, DASH, SYMBOL = KIND_LETTER, KIND_NUMBER, KIND_POINT, KIND_DASH, KIND_SYMBOL


cdef struct Scratch:
    Keys words     # those still to be tokenised
    Words spaced   # the bytes of one word, with spaces put in


cdef inline bint is_whole(const Key* key, bint keeps_words, bint keeps_dashes) noexcept nogil:
    """Whether it is sure to stay one token: ASCII letters with digits or dashes, or a lone mark."""
    cdef const uint8_t* bytes = <const uint8_t*>key
    cdef uint64_t every = 0xFFFF0000ULL >> (bytes[0] & 15) & 0xFFFF
    cdef uint64_t letters = bytes_within(bytes, b"a", b"z") | bytes_within(bytes, b"A", b"Z")
    if <uint8_t>(bytes[0] - 1) >= 15:  # it is empty, or long
        return False
    if keeps_words & (letters | bytes_within(bytes, b"0", b"9") == every):
        return True
    if bytes[0] == 1:
        return bytes[15] > b'"' and bytes[15] != b"_"
    return keeps_dashes and letters | bytes_within(bytes, b"-", b"-") == every


@cython.final
@cython.no_gc
cdef class Tokeniser:
    """Tokeniser(kind_of, lower, is_13a=False)

    `kind_of(character)` is asked once about each character. `lower(word)` is called for the few
    words whose lower case depends on context, and with `is_13a` for those that may have markup.
    13a also pads a text with spaces, and joins a word that a hyphen and a line break divide.
    """

    cdef object kind_of, lower
    cdef bint is_13a
    cdef bint keeps_words  # a run of ASCII letters and digits is one token
    cdef uint8_t* kinds    # by code point; threads that race to fill it in write the same values

    def __cinit__(self, kind_of, lower, bint is_13a=False):
        self.kind_of, self.lower, self.is_13a = kind_of, lower, is_13a
        self.kinds = <uint8_t*>calloc(0x110000, 1)
        if self.kinds == NULL:
            raise MemoryError
        self.keeps_words = kind_of("a") == LETTER

    def __dealloc__(self):
        free(self.kinds)

    cdef int learn(self, uint32_t code) except -1 with gil:
        character = chr(code)
        self.kinds[code] = KIND_SPACE if character.isspace() else self.kind_of(character)
        return self.kinds[code]

    cdef int tokenise(
        self, Keys* keys, Words* store, Py_ssize_t start, bint is_member, Scratch* scratch
    ) except -1 nogil:
        """Replace the words from `start` on. A table's member loses its `_` and outer quotes."""
        cdef Py_ssize_t i, first = start, stop = keys.size
        cdef Kind edge = KIND_SPACE if self.is_13a else KIND_EDGE
        cdef bint keeps_words = self.keeps_words, keeps_dashes = self.is_13a
        cdef Key* key
        cdef Spelling word
        while first < stop and is_whole(keys.data + first, keeps_words, keeps_dashes):
            key = keys.data + first
            key[0] = Key(ascii_lowered(key.low), ascii_lowered(key.high))
            first += 1
        if first == stop:
            return 0
        cdef bint is_quoted = is_member and has_outer_quotes(keys.data + start, stop - start, store)
        reserve_keys(&scratch.words, stop - first)
        memcpy(scratch.words.data, keys.data + first, (stop - first) * sizeof(Key))
        keys.size = first
        for i in range(first, stop):
            key = scratch.words.data + i - first
            reserve_keys(keys, 1)
            if is_whole(key, keeps_words, keeps_dashes):
                keys.data[keys.size] = Key(ascii_lowered(key.low), ascii_lowered(key.high))
                keys.size += 1
                continue
            word = spelling(key, store)
            if is_quoted:
                word.bytes += i == start
                word.size -= (i == start) + (i == stop - 1)
            self.add_word(
                keys,
                store,
                word,
                edge if i == start else KIND_SPACE,
                edge if i == stop - 1 else KIND_SPACE,
                is_member,
                True,
                &scratch.spaced,
            )
        return 0

    cdef int add_word(
        self,
        Keys* keys,
        Words* store,
        Spelling word,
        Kind before,
        Kind after,
        bint is_member,
        bint may_be_unusual,
        Words* spaced,
    ) except -1 nogil:
        # A byte may become a space on either side and, in lower case, a byte and a half.
        reserve_words(spaced, word.size // 2 + 4)
        cdef uint8_t* block = <uint8_t*>spaced.data
        cdef uint8_t* out = block + 16
        cdef uint8_t* pending = NULL  # a point that the next character may yet set apart
        cdef const uint8_t* at = word.bytes
        cdef uint32_t code
        cdef int kind, previous = before
        cdef bint is_alone, is_led = False
        spaced.data[0] = spaced.data[1] = 0
        while at < word.bytes + word.size:
            code = read_character(&at)
            if may_be_unusual and self.is_unusual(code, word.size):
                with gil:
                    lowered = utf8(self.lower(decoded(word)))
                    word = spelling_of(lowered)
                    return self.add_word(keys, store, word, before, after, is_member, False, spaced)
            if code >= 0x80:
                code = Py_UNICODE_TOLOWER(code)
            elif b"A" <= code <= b"Z" or (is_member and code == b"_"):
                code = 0x20 if code == b"_" else code | 0x20
            kind = self.kinds[code] or self.learn(code)
            if pending != NULL and kind != KIND_NUMBER:
                out = set_apart(pending, out)
            # Each match of "no number, and then a point" uses up that point.
            is_led = kind == KIND_POINT and previous not in (KIND_NUMBER, KIND_EDGE) and not is_led
            is_alone = (
                is_led or kind == KIND_SYMBOL or (kind == KIND_DASH and previous == KIND_NUMBER)
            )
            pending = out if kind == KIND_POINT and not is_led else NULL
            out[0] = b" "
            out = write_character(out + is_alone, code)
            out[0] = b" "
            out += is_alone
            previous = kind
        if pending != NULL and after != KIND_EDGE:
            out = set_apart(pending, out)
        return split(keys, store, block, block + 16, out)

    cdef inline bint is_unusual(self, uint32_t code, Py_ssize_t word_size) noexcept nogil:
        if code == 0x130 or code == 0x3A3:  # dotted I, and sigma
            return True
        return self.is_13a and (code == b"&" or code == b"<") and word_size > 3


cdef inline uint8_t* set_apart(uint8_t* start, uint8_t* end) noexcept nogil:
    """Put spaces round the last character that was written."""
    cdef uint8_t* at = end
    while at > start:
        at -= 1
        at[1] = at[0]
    start[0] = end[1] = b" "
    return end + 2


cdef inline bint has_outer_quotes(
    const Key* words, Py_ssize_t count, const Words* store
) noexcept nogil:
    cdef Spelling first = spelling(words, store), last = spelling(words + count - 1, store)
    if first.size == 0 or last.size == 0 or (count == 1 and first.size == 1):
        return False
    return first.bytes[0] == b'"' and last.bytes[last.size - 1] == b'"'
