# The chance that a table entails a token, from co-occurrence counts.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from shared.keys cimport Key, make_string_key, number_key, reserve_keys
from shared.memory cimport Words, push_word, reserve_words
from shared.vocabulary cimport Vocabulary, begin_ids, build_index, find_id, free_vocabulary, intern

from semgauge.errors import ItemError


cdef inline Key pair_key(uint64_t text_id, uint64_t table_id) noexcept nogil:
    return number_key(text_id << 32 | table_id)


cdef int32_t intern_token(Vocabulary* vocabulary, str token, Words* scratch) except -1:
    cdef Key key
    scratch.size = 0
    make_string_key(&key, scratch, token)
    return intern(vocabulary, key, scratch)


cdef bytes dump(const void* data, Py_ssize_t size):
    return (<const uint8_t*>data)[:size] if size else b""


cdef int load_words(Words* words, bytes data) except -1:
    reserve_words(words, len(data) // 8 + 1)
    memcpy(words.data, <const uint8_t*>data, len(data))
    words.size = len(data) // 8
    return 0


cdef tuple dump_vocabulary(const Vocabulary* vocabulary):
    return (
        dump(vocabulary.keys.data, sizeof(Key) * vocabulary.keys.size),
        dump(vocabulary.store.data, 8 * vocabulary.store.size),
    )


cdef int load_vocabulary(Vocabulary* vocabulary, tuple state) except -1:
    cdef bytes keys = state[0], store = state[1]
    reserve_keys(&vocabulary.keys, len(keys) // sizeof(Key) + 1)
    memcpy(vocabulary.keys.data, <const uint8_t*>keys, len(keys))
    vocabulary.keys.size = len(keys) // sizeof(Key)
    load_words(&vocabulary.store, store)
    return build_index(
        &vocabulary.index, vocabulary.keys.data, vocabulary.keys.size, vocabulary.keys.size
    )


@cython.final
cdef class Cooccurrence:
    """Cooccurrence(counts): "b" counts table token b, and "b|||x" counts b with text token x."""

    cdef Vocabulary table_tokens, text_tokens
    cdef Vocabulary pairs  # of (text token id, table token id)
    cdef Words ratios      # the bits of a double for each pair; equal in order, as none is negative

    def __cinit__(self, dict counts not None):
        cdef Words scratch = Words(NULL, 0, 0)
        cdef str key
        cdef Py_ssize_t bars
        cdef double count, total, ratio
        cdef Key pair
        cdef uint64_t bits
        begin_ids(&self.table_tokens, 0)
        begin_ids(&self.text_tokens, 0)
        begin_ids(&self.pairs, len(counts) // 2)
        try:
            for key, count in counts.items():
                bars = key.find("|||")
                while bars >= 0:  # a token may have bars of its own, so each split may be a pair
                    total = counts.get(key[:bars], 0)
                    if total > 0 and count > 0:
                        if count > total:
                            raise ItemError(
                                f"{key!r} is counted more often than {key[:bars]!r} itself"
                            )
                        pair = pair_key(
                            intern_token(&self.text_tokens, key[bars + 3:], &scratch),
                            intern_token(&self.table_tokens, key[:bars], &scratch),
                        )
                        intern(&self.pairs, pair, NULL)
                        ratio = count / total
                        memcpy(&bits, &ratio, 8)
                        push_word(&self.ratios, bits)
                    bars = key.find("|||", bars + 1)
        finally:
            free(scratch.data)

    def __dealloc__(self):
        free_vocabulary(&self.table_tokens)
        free_vocabulary(&self.text_tokens)
        free_vocabulary(&self.pairs)
        free(self.ratios.data)

    def __reduce__(self):
        return Cooccurrence, ({},), (
            dump_vocabulary(&self.table_tokens),
            dump_vocabulary(&self.text_tokens),
            dump_vocabulary(&self.pairs),
            dump(self.ratios.data, 8 * self.ratios.size),
        )

    def __setstate__(self, state):
        table_tokens, text_tokens, pairs, ratios = state
        load_vocabulary(&self.table_tokens, table_tokens)
        load_vocabulary(&self.text_tokens, text_tokens)
        load_vocabulary(&self.pairs, pairs)
        load_words(&self.ratios, ratios)

    cdef Py_ssize_t table_ids(
        self, int32_t* ids, const Key* keys, Py_ssize_t count, const Words* store
    ) noexcept nogil:
        """Write the ids of those table tokens that have counts, and return how many have."""
        cdef Py_ssize_t i, found = 0
        for i in range(count):
            ids[found] = find_id(&self.table_tokens, keys[i], store)
            found += ids[found] != 0
        return found

    cdef double probability(
        self, Key key, const Words* store, const int32_t* table_ids, Py_ssize_t count
    ) noexcept nogil:
        """The largest ratio of a text token with any of the table's tokens."""
        cdef int32_t pair, text_id = find_id(&self.text_tokens, key, store)
        cdef uint64_t best = 0
        cdef double ratio
        cdef Py_ssize_t i
        for i in range(count if text_id else 0):
            pair = find_id(&self.pairs, pair_key(text_id, table_ids[i]), NULL)
            if pair:
                best = max(best, self.ratios.data[pair - 1])
        memcpy(&ratio, &best, 8)
        return ratio
