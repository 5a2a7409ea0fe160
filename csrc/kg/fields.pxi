# Turns lines of three delimited names into ids.

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from shared.arrays cimport ints_array
from shared.buffers cimport Indices, indices_of
from shared.keys cimport Key, Spelling, make_key_within
from shared.lines cimport find_byte
from shared.memory cimport Ints, Words, push_int
from shared.vocabulary cimport (
    Vocabulary, begin_ids, count_ids, free_vocabulary, intern, spelled_keys
)

from semgauge.errors import ItemError


cdef inline Spelling trimmed(const uint8_t* start, const uint8_t* end) noexcept nogil:
    while start < end and start[0] <= b" ":
        start += 1
    while start < end and (end - 1)[0] <= b" ":
        end -= 1
    return Spelling(start, end - start)


@cython.final
cdef class FieldReader:
    """Names get ids from 0, in the order in which they first appear."""

    cdef Vocabulary vocabulary
    cdef Words scratch
    cdef Ints ids

    def __cinit__(self):
        begin_ids(&self.vocabulary, 1024)

    def __dealloc__(self):
        free_vocabulary(&self.vocabulary)
        free(self.scratch.data)
        free(self.ids.data)

    def read(self, bytes data not None, starts, uint8_t delimiter):
        """Empty fields, and lines that have no other, are passed over."""
        cdef Indices bounds = indices_of(starts)
        cdef const uint8_t* text = data
        cdef const uint8_t* at
        cdef const uint8_t* stop
        cdef Py_ssize_t line = 0, count = 0
        cdef Spelling field
        cdef Key key
        with nogil:
            for line in range(bounds.size - 1):
                at, count, self.scratch.size = text + bounds.data[line], 0, 0
                while at < text + bounds.data[line + 1]:
                    stop = find_byte(at, text + bounds.data[line + 1], delimiter)
                    field = trimmed(at, stop)
                    count += field.size > 0
                    if field.size and count <= 3:
                        make_key_within(&key, &self.scratch, field, text)
                        push_int(&self.ids, intern(&self.vocabulary, key, &self.scratch) - 1)
                    at = stop + 1
                if count not in (0, 3):
                    break
        if count not in (0, 3):
            raise ItemError(f"expected head, relation and tail, but found {count} field(s)", line)

    def result(self):
        """(the names by id, three ids for each line)"""
        cdef int32_t count = count_ids(&self.vocabulary)
        return spelled_keys(&self.vocabulary, 0, count), ints_array(&self.ids)
