# Characters in UTF-8, which is well-formed but for lone surrogates, and splitting at whitespace.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from shared.keys cimport Key, Keys, Spelling, make_key_within, reserve_keys
from shared.memory cimport Words
from shared.portable cimport load_word, lowest_bit
from shared.spaces cimport space_bits


cdef inline uint32_t read_character(const uint8_t** at) noexcept nogil:
    cdef uint32_t following, code = at[0][0]
    at[0] += 1
    if code >= 0xC0:
        following = 1 + (code >= 0xE0) + (code >= 0xF0)
        code &= 0x3F >> following
        for _ in range(following):
            code = code << 6 | at[0][0] & 0x3F
            at[0] += 1
    return code


cdef inline uint8_t* write_character(uint8_t* at, uint32_t code) noexcept nogil:
    cdef int i, following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    at[0] = code if following == 0 else <uint8_t>(0xF80 >> following) | code >> 6 * following
    for i in range(1, following + 1):
        at[i] = 0x80 | code >> 6 * (following - i) & 0x3F
    return at + following + 1


cdef inline bint is_stable(uint32_t code) noexcept nogil:
    """NFC changes no text that has only such characters, which are those of the common scripts."""
    return (
        code < 0x300
        or 0x388 <= code <= 0x482
        or 0x48A <= code <= 0x590
        or 0x5D0 <= code <= 0x60F
        or 0x621 <= code <= 0x64A
        or 0x1E00 <= code <= 0x1EFF
        or 0x2002 <= code <= 0x20CF
        or 0x3000 <= code <= 0x3029
        or 0x3030 <= code <= 0x3098
        or 0x309B <= code <= 0xA66E
        or 0xAC00 <= code <= 0xD7FF
        or 0xFF00 <= code <= 0xFFEF
    )


cdef inline bint may_need_composing(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while at < end:
        if end - at >= 8 and not load_word(at) & 0x8080808080808080ULL:
            at += 8
        elif not is_stable(read_character(&at)):
            return True
    return False


cdef inline bint has_byte(uint64_t word, uint8_t byte) noexcept nogil:
    word ^= 0x0101010101010101ULL * byte
    return (word - 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL != 0


cdef inline int split(
    Keys* tokens, Words* store, const uint8_t* block, const uint8_t* at, const uint8_t* end
) except -1 nogil:
    """Add a text's words. It is part of the bytes that start at `block`, and a byte follows it."""
    cdef Spelling token = Spelling(at, 0)
    cdef const uint8_t* stop
    cdef uint64_t spaces
    cdef Key* keys
    while at < end:
        stop = min(at + 63, end)
        while stop < end and stop[0] & 0xC0 == 0x80:
            stop -= 1
        spaces = space_bits(block, at, stop) | <uint64_t>(stop == end) << (stop - at)
        reserve_keys(tokens, 64)
        keys = tokens.data + tokens.size
        while spaces:
            token.size = at + lowest_bit(spaces) - token.bytes
            make_key_within(keys, store, token, block)
            keys += token.size > 0
            token.bytes += token.size + 1
            spaces &= spaces - 1
        tokens.size = keys - tokens.data
        at = stop
    return 0
