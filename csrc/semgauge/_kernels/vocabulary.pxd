# Dense ids for keys. Ids count from 1, and 0 means absent.

from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from semgauge._kernels.keys cimport copy_key, identity, is_long, same_token, scramble
from semgauge._kernels.memory cimport (
    Ints, Words, out_of_memory, push_word, reserve_ints, reserve_words
)
from semgauge._kernels.portable cimport highest_bit


cdef struct Index:  # open addressing, over an array of keys that is held elsewhere
    Ints slots      # ids; a power of two of them, at most half in use
    int shift       # from a hash to a slot


cdef struct Vocabulary:  # one set of ids, or many in turn, whose keys are all kept
    Index index
    Words keys
    Words store
    Py_ssize_t first     # where the keys of the current set start


cdef inline int build_index(
    Index* index, const uint64_t* keys, Py_ssize_t count, Py_ssize_t room
) except -1 nogil:
    """Index `count` distinct keys, in a table that `room` keys would leave sparse."""
    cdef int bits = highest_bit(room | 7) + (3 if room < 1024 else 2)
    cdef Py_ssize_t i, slot
    if bits > 31:
        out_of_memory()
    index.slots.size = 0
    reserve_ints(&index.slots, <Py_ssize_t>1 << bits)
    index.slots.size = <Py_ssize_t>1 << bits
    index.shift = 64 - bits
    memset(index.slots.data, 0, index.slots.size * sizeof(int32_t))
    for i in range(count):
        slot = scramble(identity(keys[i])) >> index.shift
        while index.slots.data[slot]:
            slot = (slot + 1) & (index.slots.size - 1)
        index.slots.data[slot] = i + 1
    return 0


cdef inline int32_t* find_slot(
    const Index* index,
    const uint64_t* keys,
    const Words* store,
    uint64_t key,
    const Words* key_store,
) noexcept nogil:
    """The slot that holds the key's id, or the empty one where it would go."""
    cdef Py_ssize_t slot = scramble(identity(key)) >> index.shift
    while index.slots.data[slot]:
        if same_token(key, key_store, keys[index.slots.data[slot] - 1], store):
            break
        slot = (slot + 1) & (index.slots.size - 1)
    return index.slots.data + slot


cdef inline int begin_ids(Vocabulary* vocabulary, Py_ssize_t room) except -1 nogil:
    """Start a new set of ids. It grows past `room` if it has to."""
    vocabulary.first = vocabulary.keys.size
    return build_index(&vocabulary.index, NULL, 0, room)


cdef inline int restart_ids(Vocabulary* vocabulary, Py_ssize_t room) except -1 nogil:
    """Start a new set of ids, and drop the keys of the earlier ones."""
    vocabulary.keys.size = vocabulary.store.size = 0
    return begin_ids(vocabulary, room)


cdef inline int32_t count_ids(const Vocabulary* vocabulary) noexcept nogil:
    return vocabulary.keys.size - vocabulary.first


cdef inline int32_t* slot_of(
    const Vocabulary* vocabulary, uint64_t key, const Words* key_store
) noexcept nogil:
    return find_slot(
        &vocabulary.index,
        vocabulary.keys.data + vocabulary.first,
        &vocabulary.store,
        key,
        key_store,
    )


cdef inline int32_t find_id(
    const Vocabulary* vocabulary, uint64_t key, const Words* key_store
) noexcept nogil:
    return slot_of(vocabulary, key, key_store)[0]


cdef inline int32_t intern(
    Vocabulary* vocabulary, uint64_t key, const Words* key_store
) except -1 nogil:
    """The key's id, new if need be. Any number under 2**63 is a key, and needs no store."""
    cdef int32_t* slot = slot_of(vocabulary, key, key_store)
    cdef int32_t count
    if slot[0]:
        return slot[0]
    push_word(&vocabulary.keys, copy_key(&vocabulary.store, key, key_store))
    count = count_ids(vocabulary)
    slot[0] = count
    if 2 * <Py_ssize_t>count > vocabulary.index.slots.size:
        build_index(&vocabulary.index, vocabulary.keys.data + vocabulary.first, count, count)
    return count


cdef inline int intern_all(
    Vocabulary* vocabulary,
    int32_t* ids,
    const uint64_t* keys,
    Py_ssize_t count,
    const Words* key_store,
) except -1 nogil:
    """The same as `intern` for each key. Whether a short key is new costs no branch here."""
    cdef Py_ssize_t i = 0
    cdef int32_t* slots
    cdef uint64_t* known
    cdef int32_t found, size, most
    cdef int shift
    cdef uint64_t key, slot
    while i < count:
        reserve_words(&vocabulary.keys, count - i + 1)
        slots, shift = vocabulary.index.slots.data, vocabulary.index.shift
        known, size = vocabulary.keys.data + vocabulary.first, count_ids(vocabulary)
        most = vocabulary.index.slots.size // 2
        while i < count and size < most and not is_long(keys[i]):
            key = keys[i]
            slot = scramble(key) >> shift
            known[size] = key
            found = slots[slot] + ((size + 1) & -<int32_t>(slots[slot] == 0))
            if known[found - 1] != key:
                break
            size = max(size, found)
            slots[slot] = ids[i] = found
            i += 1
        vocabulary.keys.size = vocabulary.first + size
        if i < count:
            ids[i] = intern(vocabulary, keys[i], key_store)
            i += 1
    return 0


cdef inline void free_vocabulary(Vocabulary* vocabulary) noexcept nogil:
    free(vocabulary.index.slots.data)
    free(vocabulary.keys.data)
    free(vocabulary.store.data)
