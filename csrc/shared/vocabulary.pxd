# Dense ids for keys. Ids count from 1, and 0 means absent.

from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from shared.keys cimport (
    Key,
    Keys,
    decoded,
    is_long,
    key_hash,
    next_key,
    reserve_keys,
    same_token,
    short_hash,
    spelling,
    store_token,
)
from shared.memory cimport Ints, Words, out_of_memory, reserve_ints
from shared.portable cimport highest_bit


cdef struct Index:  # open addressing, over an array of keys that is held elsewhere
    Ints slots      # ids; a power of two of them, at most half in use
    int shift       # from a hash to a slot


cdef struct Vocabulary:  # one set of ids, or many in turn, whose keys are all kept
    Index index
    Keys keys
    Words store
    Py_ssize_t first     # where the keys of the current set start


cdef inline int build_index(
    Index* index, const Key* keys, Py_ssize_t count, Py_ssize_t room
) except -1 nogil:
    """Index `count` distinct keys, in a table that `room` keys would leave sparse."""
    cdef int bits = highest_bit(room | 7) + (4 if room < 256 else 2)
    cdef Py_ssize_t i, slot, size = <Py_ssize_t>1 << bits
    cdef int32_t* slots
    if bits > 31:
        out_of_memory()
    index.slots.size = 0
    reserve_ints(&index.slots, size)
    slots, index.slots.size, index.shift = index.slots.data, size, 64 - bits
    memset(slots, 0, size * sizeof(int32_t))
    for i in range(count):
        slot = key_hash(keys[i]) >> (64 - bits)
        while slots[slot]:
            slot = (slot + 1) & (size - 1)
        slots[slot] = i + 1
    return 0


cdef inline int32_t* find_slot(
    const Index* index, const Key* keys, const Words* store, Key key, const Words* key_store
) noexcept nogil:
    """The slot that holds the key's id, or the empty one where it would go."""
    cdef Py_ssize_t slot = key_hash(key) >> index.shift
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
    const Vocabulary* vocabulary, Key key, const Words* key_store
) noexcept nogil:
    cdef const Key* keys = vocabulary.keys.data + vocabulary.first
    return find_slot(&vocabulary.index, keys, &vocabulary.store, key, key_store)


cdef inline int32_t find_id(
    const Vocabulary* vocabulary, Key key, const Words* key_store
) noexcept nogil:
    return slot_of(vocabulary, key, key_store)[0]


cdef inline int32_t add_id(
    Vocabulary* vocabulary, int32_t* slot, Key key, const Words* key_store
) except -1 nogil:
    cdef Key* kept = next_key(&vocabulary.keys)
    cdef int32_t count = count_ids(vocabulary)
    kept[0], slot[0] = key, count
    if is_long(key):
        store_token(kept, &vocabulary.store, spelling(&key, key_store))
    if 2 * <Py_ssize_t>count > vocabulary.index.slots.size:
        build_index(&vocabulary.index, vocabulary.keys.data + vocabulary.first, count, count)
    return count


cdef inline int32_t intern(Vocabulary* vocabulary, Key key, const Words* key_store) except -1 nogil:
    """The key's id, new if need be."""
    cdef int32_t* slot = slot_of(vocabulary, key, key_store)
    return slot[0] or add_id(vocabulary, slot, key, key_store)


cdef inline int intern_all(
    Vocabulary* vocabulary, int32_t* ids, const Key* keys, Py_ssize_t count, const Words* key_store
) except -1 nogil:
    """The same as `intern` for each key. Whether a short key is new costs no branch here."""
    cdef Py_ssize_t i = 0, stop
    cdef int32_t* slots
    cdef Key* known
    cdef int32_t found, size
    cdef int shift
    cdef Key key
    cdef uint64_t slot
    while i < count:
        slots, shift = vocabulary.index.slots.data, vocabulary.index.shift
        size = count_ids(vocabulary)
        stop = min(count, i + vocabulary.index.slots.size // 2 - size)
        reserve_keys(&vocabulary.keys, stop - i + 1)
        known = vocabulary.keys.data + vocabulary.first
        while i < stop and not is_long(keys[i]):
            key = known[size] = keys[i]
            slot = short_hash(key) >> shift
            found = slots[slot] + ((size + 1) & -<int32_t>(slots[slot] == 0))
            if not same_token(key, NULL, known[found - 1], NULL):
                break
            size = max(size, found)
            slots[slot] = ids[i] = found
            i += 1
        vocabulary.keys.size = vocabulary.first + size
        if i < count:
            ids[i] = intern(vocabulary, keys[i], key_store)
            i += 1
    return 0


cdef inline void find_all(
    const Index* index,
    const Key* known,
    const Words* store,
    int32_t* ids,
    const Key* keys,
    Py_ssize_t count,
    const Words* key_store,
) noexcept nogil:
    """Each key's id, among at least one known key. Whether it has one costs no branch here."""
    cdef Py_ssize_t i
    cdef int32_t found
    cdef Key key, other
    for i in range(count):
        key = keys[i]
        found = index.slots.data[short_hash(key) >> index.shift]
        other = known[found - (found > 0)]
        if is_long(key) | ((found > 0) & ((key.low ^ other.low) | (key.high ^ other.high) != 0)):
            found = find_slot(index, known, store, key, key_store)[0]
        ids[i] = found


cdef inline list spelled_keys(const Vocabulary* vocabulary, Py_ssize_t first, Py_ssize_t count):
    return [
        decoded(spelling(vocabulary.keys.data + i, &vocabulary.store))
        for i in range(first, first + count)
    ]


cdef inline void free_vocabulary(Vocabulary* vocabulary) noexcept nogil:
    free(vocabulary.index.slots.data)
    free(vocabulary.keys.data)
    free(vocabulary.store.data)
