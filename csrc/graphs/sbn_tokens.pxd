# The tokens of SBN.

from libc.stdint cimport int64_t, uint8_t

from graphs.syntax cimport is_digit, starts_with
from shared.keys cimport Spelling
from shared.lines cimport find_byte
from shared.memory cimport with_room
from shared.spaces cimport find_space, skip_spaces

cdef enum TokenKind:
    UNKNOWN
    SYNSET
    CONNECTOR
    OPERATOR
    PLAIN_ROLE
    INVERTED_ROLE


cdef struct Token:
    Spelling text
    int kind


cdef struct Tokens:
    Token* data
    Py_ssize_t size, capacity


cdef inline int split_tokens(
    Tokens* tokens, const uint8_t* at, const uint8_t* end, Py_ssize_t most
) except -1 nogil:
    """Returns whether there are at most so many.

    A text of one line counts from its last tab on. One of several is a document, with comments.
    """
    cdef const uint8_t* line_end
    cdef const uint8_t* stop
    while end > at and (end - 1)[0] in b"\r\n":
        end -= 1
    cdef bint is_document = find_byte(at, end, b"\n") < end or starts_with(at, end, "%%%")
    tokens.size = 0
    while at < end:
        line_end = find_byte(at, end, b"\n")
        stop = comment_start(at, line_end) if is_document else line_end
        while not is_document and find_byte(at, end, b"\t") < end:
            at = find_byte(at, end, b"\t") + 1
        at = skip_spaces(at, stop)
        while at < stop:
            if tokens.size == most:
                return False
            tokens.data = <Token*>with_room(
                tokens.data, &tokens.capacity, tokens.size + 1, sizeof(Token)
            )
            tokens.data[tokens.size] = Token(Spelling(at, find_space(at, stop) - at), UNKNOWN)
            at = skip_spaces(at + tokens.data[tokens.size].text.size, stop)
            tokens.size += 1
        at = line_end + (line_end < end)
    return True


cdef inline const uint8_t* comment_start(const uint8_t* line, const uint8_t* end) noexcept nogil:
    """In a line of a document; its end if it has no comment."""
    cdef const uint8_t* at = find_byte(line, end, b"%")
    if starts_with(line, end, "%%%"):
        return line
    while at < end and not (at > line and (at - 1)[0] == b" " and (at + 1 == end or at[1] <= b" ")):
        at = find_byte(at + 1, end, b"%")
    return at


cdef inline Py_ssize_t synset_size(Spelling word, Py_ssize_t* lemma_size) noexcept nogil:
    """The size of the longest `lemma.p.digits` that the word starts with, or 0."""
    cdef const uint8_t* text = word.bytes
    cdef Py_ssize_t dot, size
    for dot in range(word.size - 4, 0, -1):
        if text[dot] == b"." == text[dot + 2] and text[dot + 1] in b"nvarx":
            size = dot + 3
            while size < word.size and is_digit(text[size]):
                size += 1
            if size > dot + 3:
                if lemma_size != NULL:
                    lemma_size[0] = dot
                return size
    return 0


cdef inline bint read_index(Spelling word, int64_t* offset) noexcept nogil:
    """Whether the word is an index, such as +2 or <1. One past any graph's size is cut short."""
    cdef Py_ssize_t i
    if word.size < 2 or word.bytes[0] not in b"+-<>":
        return False
    offset[0] = 0
    for i in range(1, word.size):
        if not is_digit(word.bytes[i]):
            return False
        offset[0] = min(10 * offset[0] + (word.bytes[i] & 15), 1 << 28)
    if word.bytes[0] in b"-<":
        offset[0] = -offset[0]
    return True
