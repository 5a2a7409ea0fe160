# Turns the names of triples into ids, from delimited lines, lists or arrays.

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport strcmp

from shared.arrays cimport ints_array
from shared.buffers cimport INT32, Buffer, Indices, borrow, indices_of
from shared.keys cimport Key, Spelling, make_key, make_key_within, make_string_key
from shared.lines cimport find_byte
from shared.memory cimport Ints, Words, push_int, reserve_words
from shared.vocabulary cimport (
    Vocabulary, begin_ids, count_ids, free_vocabulary, intern, spelled_keys
)

from semgauge.errors import ItemError


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    const uint8_t* PyUnicode_1BYTE_DATA(object text)


cdef enum:
    SMALL_INTEGERS = 1 << 24  # a table this long costs memory only where it is touched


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
    cdef Words letters
    cdef Ints ids
    cdef int32_t* small_ids  # by integer, its id plus 1, or 0 if it has not come yet
    cdef Py_ssize_t integers  # the fields that were given as integers
    cdef readonly Py_ssize_t width  # the fields of a line

    def __cinit__(self, Py_ssize_t width):
        self.width = width
        begin_ids(&self.vocabulary, 1024)

    def __dealloc__(self):
        free_vocabulary(&self.vocabulary)
        free(self.scratch.data)
        free(self.letters.data)
        free(self.ids.data)
        free(self.small_ids)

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
                at, count = text + bounds.data[line], 0
                while at < text + bounds.data[line + 1]:
                    stop = find_byte(at, text + bounds.data[line + 1], delimiter)
                    field = trimmed(at, stop)
                    count += field.size > 0
                    if field.size and count <= self.width:
                        make_key_within(&key, &self.scratch, field, text)
                        self.add(key)
                    at = stop + 1
                if count not in (0, self.width):
                    break
        if count not in (0, self.width):
            wanted = "head, relation and tail" if self.width == 3 else f"{self.width} fields"
            wanted += ", the fourth a time" * (self.width > 3)
            raise ItemError(f"expected {wanted}, but found {count} field(s)", line)

    def add_rows(self, list rows not None):
        """Says whether all were lists or tuples of `width` strings or integers.

        It stops at the first that is not.
        """
        for row in rows:
            if type(row) is not tuple and type(row) is not list:
                return False
            if PySequence_Fast_GET_SIZE(row) != self.width:
                return False
            if not self.add_values(PySequence_Fast_ITEMS(row), self.width):
                return False
        return True

    def add_objects(self, values):
        """The same for the fields of all rows, in one contiguous array of objects."""
        cdef Py_buffer view
        PyObject_GetBuffer(values, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
        try:
            if strcmp(view.format, b"O"):
                raise TypeError("expected an array of objects")
            return self.add_values(<PyObject**>view.buf, view.len // sizeof(PyObject*))
        finally:
            PyBuffer_Release(&view)

    def add_characters(self, names):
        """Each row has a name's code points, padded with zeros, as in numpy's arrays of text."""
        cdef Buffer matrix = borrow(names, INT32, 2)
        cdef Py_ssize_t first = 0, count, longest = matrix.shape[1]
        while first < matrix.shape[0]:
            count = min(matrix.shape[0] - first, 1 + 4096 // (longest + 1))  # to stay in the cache
            self.add_padded(<const uint32_t*>matrix.data + first * longest, count, longest)
            first += count

    @property
    def has_only_integers(self):
        return self.integers == self.ids.size

    def result(self):
        """(the names by id, the id of each field)"""
        cdef int32_t count = count_ids(&self.vocabulary)
        return spelled_keys(&self.vocabulary, 0, count), ints_array(&self.ids)

    cdef bint add_values(self, PyObject** values, Py_ssize_t count) except -1:
        cdef Py_ssize_t i
        cdef Spelling letters
        cdef Key key
        for i in range(count):
            value = <object>values[i]
            if type(value) is int:
                self.add_integer(value)
                continue
            if type(value) is not str:
                return False
            if PyUnicode_IS_ASCII(value):
                letters = Spelling(PyUnicode_1BYTE_DATA(value), len(<str>value))
                make_key(&key, &self.scratch, letters)
            else:
                make_string_key(&key, &self.scratch, value)
            self.add(key)
        return True

    cdef inline int add_integer(self, integer) except -1:
        """Its name is its digits. A small one is spelled only the first time."""
        cdef int overflow
        cdef long long number = PyLong_AsLongLongAndOverflow(integer, &overflow)
        cdef bint is_small = 0 <= number < SMALL_INTEGERS  # an overflow gives -1
        cdef Key key
        if not self.integers:
            self.small_ids = <int32_t*>calloc(SMALL_INTEGERS, sizeof(int32_t))
            if not self.small_ids:
                raise MemoryError
        self.integers += 1
        if is_small and self.small_ids[number]:
            push_int(&self.ids, self.small_ids[number] - 1)
            return 0
        make_string_key(&key, &self.scratch, str(integer))
        self.add(key)
        if is_small:
            self.small_ids[number] = self.ids.data[self.ids.size - 1] + 1
        return 0

    cdef int add_padded(
        self, const uint32_t* codes, Py_ssize_t count, Py_ssize_t longest
    ) except -1:
        reserve_words(&self.letters, count * longest // 8 + 1)
        cdef uint8_t* letters = <uint8_t*>self.letters.data
        cdef uint32_t all_bits = 0
        cdef Py_ssize_t i, start, size
        cdef Key key
        for i in range(count * longest):
            letters[i] = <uint8_t>codes[i]
            all_bits |= codes[i]
        letters[count * longest] = 0
        for i in range(count):
            start, size = i * longest, longest
            while size and not codes[start + size - 1]:
                size -= 1
            if all_bits < 0x80:
                make_key_within(&key, &self.scratch, Spelling(letters + start, size), letters)
            else:
                name = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, codes + start, size)
                make_string_key(&key, &self.scratch, name)
            self.add(key)
        return 0

    cdef inline int add(self, Key key) except -1 nogil:
        push_int(&self.ids, intern(&self.vocabulary, key, &self.scratch) - 1)
        self.scratch.size = 0
        return 0
