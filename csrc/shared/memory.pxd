# Growing vectors, and an arena for the scratch arrays of one item.
# All-zero bytes are a valid empty value of each struct.

from cpython.exc cimport PyErr_NoMemory
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memset

from shared.portable cimport ARENA_KEEPS_BLOCK


cdef struct Words:
    uint64_t* data
    Py_ssize_t size, capacity


cdef struct Ints:
    int32_t* data
    Py_ssize_t size, capacity


cdef struct Sizes:
    Py_ssize_t* data
    Py_ssize_t size, capacity


cdef struct Arena:
    char* block
    size_t capacity
    size_t used    # may pass `capacity`: the surplus then lies in `spills`
    void** spills  # a linked list, each link at the head of its allocation


cdef inline int out_of_memory() except -1 with gil:
    PyErr_NoMemory()


cdef inline void* regrown(
    void* data, Py_ssize_t* capacity, Py_ssize_t needed, size_t item_size
) except NULL nogil:
    cdef size_t count = max(<size_t>needed, 2 * <size_t>capacity[0], <size_t>64)
    data = realloc(data, count * item_size) if count <= (<size_t>-1 >> 1) // item_size else NULL
    if data == NULL:
        out_of_memory()
    capacity[0] = count
    return data


cdef inline void* with_room(
    void* data, Py_ssize_t* capacity, Py_ssize_t needed, size_t item_size
) except NULL nogil:
    """The data of a vector of any struct, moved if need be so that it holds `needed` items."""
    return data if needed < capacity[0] else regrown(data, capacity, needed, item_size)


cdef inline int reserve_words(Words* words, Py_ssize_t extra) except -1 nogil:
    if words.size + extra > words.capacity:
        words.data = <uint64_t*>regrown(words.data, &words.capacity, words.size + extra, 8)
    return 0


cdef inline int reserve_ints(Ints* ints, Py_ssize_t extra) except -1 nogil:
    if ints.size + extra > ints.capacity:
        ints.data = <int32_t*>regrown(ints.data, &ints.capacity, ints.size + extra, 4)
    return 0


cdef inline int push_word(Words* words, uint64_t value) except -1 nogil:
    reserve_words(words, 1)
    words.data[words.size] = value
    words.size += 1
    return 0


cdef inline int push_int(Ints* ints, int32_t value) except -1 nogil:
    reserve_ints(ints, 1)
    ints.data[ints.size] = value
    ints.size += 1
    return 0


cdef inline int push_size(Sizes* sizes, Py_ssize_t value) except -1 nogil:
    if sizes.size == sizes.capacity:
        sizes.data = <Py_ssize_t*>regrown(sizes.data, &sizes.capacity, 0, sizeof(Py_ssize_t))
    sizes.data[sizes.size] = value
    sizes.size += 1
    return 0


cdef inline void* spill(Arena* arena, size_t size, bint zeroed) except NULL nogil:
    cdef void** link = <void**>(calloc(size + 16, 1) if zeroed else malloc(size + 16))
    if link == NULL:
        out_of_memory()
    link[0] = arena.spills
    arena.spills = link
    return <char*>link + 16


cdef inline void* allot(Arena* arena, size_t size, bint zeroed) except NULL nogil:
    cdef size_t start = arena.used
    arena.used += (size + 15) & ~(<size_t>15)
    if arena.used >= arena.capacity:
        return spill(arena, size, zeroed)
    if zeroed:
        memset(arena.block + start, 0, size)
    return arena.block + start


cdef inline void* take(Arena* arena, size_t count, size_t item_size) except NULL nogil:
    return allot(arena, count * item_size, False)


cdef inline void* take_zeroed(Arena* arena, size_t count, size_t item_size) except NULL nogil:
    return allot(arena, count * item_size, True)


cdef inline void* take_lines(Arena* arena, size_t count, size_t item_size) except NULL nogil:
    """Zeroed, and from the start of a cache line, for loops over vectors."""
    cdef char* start = <char*>allot(arena, count * item_size + 63, True)
    return start + (-<size_t>start & 63)


cdef inline void free_spills(Arena* arena) noexcept nogil:
    cdef void** link
    while arena.spills != NULL:
        link = arena.spills
        arena.spills = <void**>link[0]
        free(link)


cdef inline void reset_arena(Arena* arena) noexcept nogil:
    """End all allocations. The block grows so that a like item fits next time, up to 64 MB."""
    cdef size_t wanted = max(2 * arena.used, <size_t>1 << 15)
    free_spills(arena)
    if ARENA_KEEPS_BLOCK and arena.used >= arena.capacity and wanted <= 1 << 26:
        free(arena.block)
        arena.block = <char*>malloc(wanted)
        arena.capacity = wanted if arena.block != NULL else 0
    arena.used = 0


cdef inline void free_arena(Arena* arena) noexcept nogil:
    free_spills(arena)
    free(arena.block)
