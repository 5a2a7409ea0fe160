# A token as a key of two words, so that nearly all are made and compared without a branch.
#
# The key's first byte is the token's size, and a token of up to 15 bytes fills the key's end. For a
# longer one the first byte is LONG, the rest of that word is its offset in a *store*, and the
# second word is its hash. A store is a vector of words that holds each long token's size and its
# zero-padded bytes. Long tokens are compared in full, never by hash alone.

from cpython.unicode cimport PyUnicode_AsEncodedString, PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from shared.memory cimport Words, regrown, reserve_words
from shared.portable cimport load_word


cdef extern from "Python.h" nogil:
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character)
    int PyUnicode_KIND(object text)
    const void* PyUnicode_DATA(object text)
    Py_UCS4 PyUnicode_READ(int kind, const void* characters, Py_ssize_t index)


cdef extern from "shared/packing.h" nogil:
    void pack_token(const uint8_t* token, size_t size, uint64_t* low, uint64_t* high)


cdef enum:
    LONG = 16


cdef struct Key:
    uint64_t low, high


cdef struct Keys:  # a vector, like those of memory.pxd
    Key* data
    Py_ssize_t size, capacity


cdef struct Spelling:
    const uint8_t* bytes
    Py_ssize_t size


cdef inline int reserve_keys(Keys* keys, Py_ssize_t extra) except -1 nogil:
    if keys.size + extra > keys.capacity:
        keys.data = <Key*>regrown(keys.data, &keys.capacity, keys.size + extra, sizeof(Key))
    return 0


cdef inline Key* next_key(Keys* keys) except NULL nogil:
    """Add a key, for the caller to set."""
    reserve_keys(keys, 1)
    keys.size += 1
    return keys.data + keys.size - 1


cdef inline Key number_key(uint64_t number) noexcept nogil:
    """For a vocabulary of numbers, which needs no store."""
    return Key(0, number)


cdef inline bint is_long(Key key) noexcept nogil:
    return key.low & LONG


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A hash whose high bits are the good ones."""
    return word * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t short_hash(Key key) noexcept nogil:
    cdef uint64_t folded = key.high + (key.low >> 7) + (key.low << 57)
    return scramble(folded ^ folded >> 32)


cdef inline uint64_t key_hash(Key key) noexcept nogil:
    return key.high if is_long(key) else short_hash(key)


cdef inline Key short_key(Spelling token) noexcept nogil:
    """The byte after the token must be readable, as it is in a bytes object or a string."""
    cdef Key key = Key(0, 0)
    if token.size:
        pack_token(token.bytes, token.size, &key.low, &key.high)
    return Key(key.low | token.size, key.high)


cdef inline Key key_ending_at(const uint8_t* end, size_t size) noexcept nogil:
    """The same key, more quickly, where the text has at least 16 bytes before the token's end."""
    cdef const uint8_t* mask = <const uint8_t*>(
        b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
        b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
    ) + size
    cdef uint64_t low = load_word(end - 16) & load_word(mask)
    return Key(low | size, load_word(end - 8) & load_word(mask + 8))


cdef inline Py_ssize_t stored_words(Py_ssize_t size) noexcept nogil:
    return 2 + (size >> 3)


cdef inline uint64_t stored_hash(const uint64_t* words) noexcept nogil:
    cdef uint64_t digest = 0
    cdef Py_ssize_t i
    for i in range(stored_words(words[0])):
        digest = scramble(digest ^ words[i])
        digest ^= digest >> 32
    return scramble(digest)


cdef inline int store_token(Key* key, Words* store, Spelling token) except -1 nogil:
    cdef Py_ssize_t count = stored_words(token.size)
    cdef uint64_t* words
    reserve_words(store, count)
    words = store.data + store.size
    words[0], words[count - 1] = token.size, 0
    memcpy(words + 1, token.bytes, token.size)
    key[0] = Key(<uint64_t>store.size << 8 | LONG, stored_hash(words))
    store.size += count
    return 0


cdef inline int make_key(Key* key, Words* store, Spelling token) except -1 nogil:
    """The byte after the token must be readable; see `short_key`."""
    if token.size >= LONG:
        return store_token(key, store, token)
    key[0] = short_key(token)
    return 0


cdef inline int make_key_within(
    Key* key, Words* store, Spelling token, const uint8_t* text
) except -1 nogil:
    """`make_key`, but quicker, for a token in a longer text that starts at `text`."""
    cdef const uint8_t* end = token.bytes + token.size
    if token.size >= LONG or end - text < 16:
        return make_key(key, store, token)
    key[0] = key_ending_at(end, token.size)
    return 0


cdef inline Spelling spelling(const Key* key, const Words* store) noexcept nogil:
    cdef const uint64_t* words
    if not is_long(key[0]):
        return Spelling(<const uint8_t*>(key + 1) - (key.low & 15), key.low & 15)
    words = store.data + (key.low >> 8)
    return Spelling(<const uint8_t*>(words + 1), words[0])


cdef inline bint same_token(
    Key key, const Words* store, Key other, const Words* other_store
) noexcept nogil:
    if not is_long(key):
        return (key.low ^ other.low) | (key.high ^ other.high) == 0
    if key.high != other.high or not is_long(other):
        return False
    cdef Spelling first = spelling(&key, store), second = spelling(&other, other_store)
    return first.size == second.size and memcmp(first.bytes, second.bytes, first.size) == 0


cdef inline bytes utf8(str text):
    # Python strings may hold lone surrogates, and still be compared as tokens.
    return PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass")


cdef inline str decoded(Spelling token):
    return PyUnicode_DecodeUTF8(<const char*>token.bytes, token.size, "surrogatepass")


cdef inline Spelling spelling_of(bytes text) noexcept:
    return Spelling(text, len(text))


cdef inline int make_string_key(Key* key, Words* store, str token) except -1:
    """Outside English every token comes this way, so a word gets no bytes object of its own."""
    cdef uint8_t[16 + 3 * 32] buffer  # the zeros at its start let every token be read the quick way
    cdef uint8_t* at = &buffer[16]
    cdef int kind = PyUnicode_KIND(token)
    cdef const void* characters = PyUnicode_DATA(token)
    cdef Py_ssize_t i
    cdef uint32_t code
    cdef bytes encoded
    if len(token) > 32 or kind == 4:  # 4: it has characters that take four bytes
        encoded = utf8(token)
        return make_key(key, store, spelling_of(encoded))
    memset(buffer, 0, 16)
    for i in range(len(token)):
        code = PyUnicode_READ(kind, characters, i)
        if code >= 0x800:
            at[0], at[1] = 0xE0 | code >> 12, 0x80 | code >> 6 & 0x3F
            at += 2
        elif code >= 0x80:
            at[0] = 0xC0 | code >> 6
            at += 1
        at[0] = code if code < 0x80 else 0x80 | code & 0x3F
        at += 1
    return make_key_within(key, store, Spelling(&buffer[16], at - &buffer[16]), buffer)


cdef inline uint64_t ascii_lowered(uint64_t word) noexcept nogil:
    """All eight bytes are ASCII."""
    cdef uint64_t capitals = (word + 0x3F3F3F3F3F3F3F3FULL) & ~(word + 0x2525252525252525ULL)
    return word | (capitals & 0x8080808080808080ULL) >> 2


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


cdef inline int lower_by_python(Key* key, Words* store) except -1 with gil:
    return make_string_key(key, store, decoded(spelling(key, store)).lower())


cdef inline int lower_unusual_key(Key* key, Words* store) except -1 nogil:
    cdef uint64_t* words
    cdef uint64_t all_bits = 0
    cdef Py_ssize_t i
    if is_long(key[0]):
        words = store.data + (key.low >> 8)
        for i in range(1, stored_words(words[0])):
            all_bits |= words[i]
        if not all_bits & 0x8080808080808080ULL:
            for i in range(1, stored_words(words[0])):
                words[i] = ascii_lowered(words[i])
            key.high = stored_hash(words)
            return 0
    return lower_by_python(key, store) if has_capital(spelling(key, store)) else 0


cdef inline int lower_key(Key* key, Words* store) except -1 nogil:
    """Put the token in lower case, as str.lower() does. No other key may share its stored bytes."""
    if (key.low | key.high) & 0x8080808080808080ULL or is_long(key[0]):
        return lower_unusual_key(key, store)
    key[0] = Key(ascii_lowered(key.low), ascii_lowered(key.high))
    return 0
