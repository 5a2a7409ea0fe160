# A token as one 64-bit key, so that most comparisons take one instruction.
#
# Up to seven bytes lie in the key itself, with their number in the top byte. A longer token has
# the top bit set, then 31 bits of hash, then its offset in a *store*: a vector of words that holds
# its length and its zero-padded bytes. Long tokens are compared in full, never by hash alone.

from cpython.unicode cimport PyUnicode_AsEncodedString, PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from semgauge._kernels.memory cimport Words, out_of_memory, reserve_words
from semgauge._kernels.portable cimport load_word


cdef extern from "Python.h" nogil:
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character)


cdef struct Spelling:
    const uint8_t* bytes
    Py_ssize_t size


cdef inline bint is_long(uint64_t key) noexcept nogil:
    return key >> 63


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A hash whose high bits are the good ones."""
    return word * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t identity(uint64_t key) noexcept nogil:
    """The part of a key that is the same in every store."""
    return key & ~((0 - (key >> 63)) >> 32)


cdef inline uint64_t last_bytes(const uint8_t* end, Py_ssize_t count) noexcept nogil:
    return load_word(end - 8) >> 8 >> (56 - 8 * count)


cdef inline uint64_t* store_room(Words* store, Py_ssize_t size) except NULL nogil:
    if store.size > 0xFFFFFFFFLL:
        out_of_memory()
    reserve_words(store, 2 + (size >> 3))
    store.size += 2 + (size >> 3)
    return store.data + store.size - 2 - (size >> 3)


cdef inline uint64_t short_key(uint64_t text, uint64_t size) noexcept nogil:
    return text | size << 56


cdef inline uint64_t long_key(Words* store, const uint8_t* start, Py_ssize_t size) except 0 nogil:
    cdef uint64_t* words = store_room(store, size)
    cdef uint64_t word = last_bytes(start + size, size & 7)
    cdef uint64_t digest = scramble(word ^ <uint64_t>size << 56)
    cdef Py_ssize_t i
    words[0] = size
    words[1 + (size >> 3)] = word
    for i in range(size >> 3):
        word = load_word(start + 8 * i)
        words[1 + i] = word
        digest = scramble((digest << 29 | digest >> 35) ^ word)
    return (digest >> 32 | 0x80000000U) << 32 | <uint64_t>(words - store.data)


cdef inline uint64_t make_key(
    Words* store, const uint8_t* start, Py_ssize_t size
) except? 0xFF00000000000000ULL nogil:
    """The eight bytes before the token's end must be readable.

    They are in any bytes object or compact string, since its header precedes its text.
    """
    if size < 8:
        return short_key(last_bytes(start + size, size), size)
    return long_key(store, start, size)


cdef inline uint64_t copy_key(
    Words* store, uint64_t key, const Words* source
) except? 0xFF00000000000000ULL nogil:
    """The same token's key in another store."""
    if not is_long(key):
        return key
    cdef const uint64_t* original = source.data + <uint32_t>key
    cdef uint64_t* words = store_room(store, original[0])
    memcpy(words, original, 16 + (original[0] & ~7ULL))
    return identity(key) | <uint64_t>(words - store.data)


cdef inline bint same_token(
    uint64_t key, const Words* store, uint64_t other, const Words* other_store
) noexcept nogil:
    if not is_long(key):
        return key == other
    if (key ^ other) >> 32:
        return False
    cdef const uint64_t* words = store.data + <uint32_t>key
    cdef const uint64_t* other_words = other_store.data + <uint32_t>other
    cdef size_t i
    for i in range(2 + (words[0] >> 3)):
        if words[i] != other_words[i]:
            return False
    return True


cdef inline Spelling spelling(const uint64_t* key, const Words* store) noexcept nogil:
    cdef const uint64_t* words
    if not is_long(key[0]):
        return Spelling(<const uint8_t*>key, key[0] >> 56)
    words = store.data + <uint32_t>key[0]
    return Spelling(<const uint8_t*>(words + 1), words[0])


cdef inline bytes utf8(str text):
    # Python strings may hold lone surrogates, and still be compared as tokens.
    return PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass")


cdef inline str decoded(Spelling token):
    return PyUnicode_DecodeUTF8(<const char*>token.bytes, token.size, "surrogatepass")


cdef inline uint64_t bytes_key(Words* store, bytes token) except? 0xFF00000000000000ULL:
    return make_key(store, token, len(token))


cdef inline uint64_t ascii_capitals(uint64_t word) noexcept nogil:
    """0x20 in each byte that is a capital letter. All bytes are ASCII."""
    return (
        (word + 0x3F3F3F3F3F3F3F3FULL) & ~(word + 0x2525252525252525ULL) & 0x8080808080808080ULL
    ) >> 2


cdef inline bint has_capital(Spelling token) noexcept nogil:
    cdef Py_ssize_t i = 0
    cdef uint32_t code, following
    while i < token.size:
        code = token.bytes[i]
        i += 1
        if code >= 0xC0:
            following = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> following
            for _ in range(following):
                code = code << 6 | token.bytes[i] & 0x3F
                i += 1
        if Py_UNICODE_TOLOWER(code) != code:
            return True
    return False


cdef inline uint64_t unicode_lowered(
    Words* store, uint64_t key
) except? 0xFF00000000000000ULL with gil:
    return bytes_key(store, utf8(decoded(spelling(&key, store)).lower()))


cdef inline uint64_t lowered(Words* store, uint64_t key) except? 0xFF00000000000000ULL nogil:
    """The key of the token in lower case, as str.lower() gives it. Overwrites a long token."""
    cdef uint64_t* words
    cdef uint64_t all_bits = key, changes = 0
    cdef size_t i, count
    if is_long(key):
        words = store.data + <uint32_t>key
        count = 2 + (words[0] >> 3)
        all_bits = 0
        for i in range(1, count):
            all_bits |= words[i]
    if all_bits & 0x8080808080808080ULL:
        return unicode_lowered(store, key) if has_capital(spelling(&key, store)) else key
    if not is_long(key):
        return key | ascii_capitals(key)
    for i in range(1, count):
        changes |= ascii_capitals(words[i])
        words[i] |= ascii_capitals(words[i])
    if not changes:
        return key
    reserve_words(store, count)  # so that make_key does not move the bytes that it is reading
    words = store.data + <uint32_t>key
    return make_key(store, <const uint8_t*>(words + 1), words[0])
