# Disjoint sets of the numbers from 0 on. Each number holds a smaller one of its set, or itself.

from libc.stdint cimport int32_t

from shared.memory cimport Arena, take


cdef inline int32_t* new_unions(Py_ssize_t count, Arena* arena) except NULL nogil:
    cdef int32_t* unions = <int32_t*>take(arena, count, sizeof(int32_t))
    cdef Py_ssize_t i
    for i in range(count):
        unions[i] = i
    return unions


cdef inline int32_t least_of_set(int32_t* unions, int32_t element) noexcept nogil:
    while unions[element] != element:
        unions[element] = unions[unions[element]]
        element = unions[element]
    return element


cdef inline void unite(int32_t* unions, int32_t one, int32_t other) noexcept nogil:
    one, other = least_of_set(unions, one), least_of_set(unions, other)
    unions[max(one, other)] = min(one, other)


cdef inline int32_t number_sets(int32_t* unions, int32_t count) noexcept nogil:
    """Overwrite the first elements with their sets' numbers, and return how many sets they have."""
    cdef int32_t i, sets = 0
    for i in range(count):
        if unions[i] == i:
            unions[i] = sets
            sets += 1
        else:
            unions[i] = unions[unions[i]]
    return sets
