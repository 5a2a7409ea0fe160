"""Turns texts, from files or from Python objects, into token keys."""

cimport cython
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free

from semgauge._kernels.keys cimport (
    Spelling, bytes_key, decoded, lowered, make_key, short_key, spelling, utf8
)
from semgauge._kernels.lines cimport find_byte
from semgauge._kernels.memory cimport push_size, push_word, reserve_words
from semgauge._kernels.portable cimport load_word
from semgauge._kernels.spaces cimport find_space, plain_prefix, skip_spaces

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from reprlib import repr as brief

from semgauge.errors import ItemError


cdef extern from "Python.h":
    bint PyUnicode_CheckExact(PyObject* value)
    bint PyUnicode_IS_COMPACT_ASCII(PyObject* text)
    const uint8_t* PyUnicode_1BYTE_DATA(PyObject* text)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* text)


cdef inline bint is_plain_ascii(PyObject* value) noexcept:
    return PyUnicode_CheckExact(value) and PyUnicode_IS_COMPACT_ASCII(value)


cdef object as_sequence(object value, str expected):
    """A list of the items of any ordered collection."""
    if type(value) is list:
        return value
    if type(value) is not tuple and (
        isinstance(value, (str, bytes, Mapping, Set)) or not isinstance(value, Iterable)
    ):
        raise ItemError(f"expected {expected}, but found {brief(value)}")
    # Arrays and tensors give plain numbers and strings this way.
    return list(value.tolist() if hasattr(value, "tolist") else value)


cdef str spelled(object token):
    if isinstance(token, str):
        return str.__str__(token)
    if isinstance(token, Real) and not isinstance(token, bool):
        return str(token)
    raise ItemError(f"expected a token (a string or a number), but found {brief(token)}")


@cython.no_gc
cdef class Column:
    """Examples, each a list of texts, each a list of tokens.

    When an `add` method raises ItemError, len() is the index of the example at fault.
    """

    def __cinit__(self, tokenise=None, *_options):
        self.tokenise = tokenise
        push_size(&self.text_bounds, 0)
        push_size(&self.example_bounds, 0)

    def __dealloc__(self):
        free(self.keys.data)
        free(self.store.data)
        free(self.text_bounds.data)
        free(self.example_bounds.data)

    def __len__(self):
        return self.example_bounds.size - 1

    cdef int add_words(self, const uint8_t* at, const uint8_t* end) except -1 nogil:
        """Add a string's tokens to the open text."""
        if self.tokenise is not None:
            return add_tokenised(self, Spelling(at, end - at))
        return split(self, at, end)

    cdef int add_text(self, object text) except -1:
        """Add a string's tokens, or a list of tokens, to the open text."""
        cdef const uint8_t* start
        cdef bytes encoded
        cdef PyObject* token
        cdef Py_ssize_t i = 0
        if is_plain_ascii(<PyObject*>text):
            start = PyUnicode_1BYTE_DATA(<PyObject*>text)
            return self.add_words(start, start + PyUnicode_GET_LENGTH(<PyObject*>text))
        if isinstance(text, str):
            encoded = utf8(spelled(text))
            start = encoded
            return self.add_words(start, start + len(encoded))
        if type(text) is not list:
            text = as_sequence(text, "a string or a list of tokens")
        if self.tokenise is not None and PyList_GET_SIZE(text) == 0:
            return self.add_text("")  # a tokeniser may have a stand-in for an empty text
        while i < PyList_GET_SIZE(text):
            token = PyList_GET_ITEM(text, i)
            if is_plain_ascii(token):
                push_word(
                    &self.keys,
                    make_key(&self.store, PyUnicode_1BYTE_DATA(token), PyUnicode_GET_LENGTH(token)),
                )
            else:
                push_word(&self.keys, bytes_key(&self.store, utf8(spelled(<object>token))))
            i += 1
        return 0

    cdef bint end_text(self, bint keep_empty) except -1 nogil:
        """Close the open text, and say whether it was kept."""
        if keep_empty or self.keys.size > self.text_bounds.data[self.text_bounds.size - 1]:
            push_size(&self.text_bounds, self.keys.size)
            return True
        return False

    cdef int end_example(self) except -1 nogil:
        return push_size(&self.example_bounds, self.text_bounds.size - 1)

    cdef list text(self, Py_ssize_t index):
        return [
            decoded(spelling(self.keys.data + i, &self.store))
            for i in range(self.text_bounds.data[index], self.text_bounds.data[index + 1])
        ]

    def add_lines(self, bytes data not None, const Py_ssize_t[::1] starts, bint tabs=False):
        """An example per line: one text, or with `tabs` several. Empty texts are left out."""
        cdef const uint8_t* text = data
        cdef const uint8_t* at
        cdef const uint8_t* end
        cdef const uint8_t* stop
        cdef Py_ssize_t line
        with nogil:
            for line in range(starts.shape[0] - 1):
                at, end = text + starts[line], text + starts[line + 1]
                while at < end:
                    stop = find_byte(at, end, b"\t") if tabs else end
                    self.add_words(at, stop)
                    self.end_text(False)
                    at = stop + 1
                self.end_example()

    def add_texts(self, list texts not None, bint optional=False):
        """An example per text. If texts are `optional`, None and NaN stand for none."""
        for text in texts:
            if not (optional and is_missing(text)):
                self.add_text(text)
                self.end_text(False)
            self.end_example()

    def add_text_lists(self, list examples not None):
        """An example per list of texts. A lone string is a list of one."""
        for texts in examples:
            if isinstance(texts, str) or is_missing(texts):
                texts = [texts]
            for text in <list>as_sequence(texts, "a list of texts"):
                if not is_missing(text):
                    self.add_text(text)
                    self.end_text(False)
            self.end_example()

    def lower(self):
        """Put every token in lower case."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(self.keys.size):
                self.keys.data[i] = lowered(&self.store, self.keys.data[i])

    def joined(self):
        """A column in which each text has become one token, its words joined with `_`."""
        cdef Column joined = Column()
        cdef Py_ssize_t example, text, i, first
        cdef Spelling word
        cdef bytearray token = bytearray()
        for example in range(len(self)):
            for text in range(
                self.example_bounds.data[example], self.example_bounds.data[example + 1]
            ):
                first = self.text_bounds.data[text]
                del token[:]
                for i in range(first, self.text_bounds.data[text + 1]):
                    word = spelling(self.keys.data + i, &self.store)
                    if i > first:
                        token.append(c"_")
                    token += word.bytes[:word.size]
                push_word(&joined.keys, bytes_key(&joined.store, bytes(token)))
                joined.end_text(True)
            joined.end_example()
        return joined

    def tokens(self, Py_ssize_t example):
        """An example's tokens, as strings."""
        if not 0 <= example < len(self):
            raise IndexError(example)
        return [
            decoded(spelling(self.keys.data + i, &self.store))
            for i in range(first_token(self, example), first_token(self, example + 1))
        ]


cdef inline int split(Column column, const uint8_t* at, const uint8_t* end) except -1 nogil:
    cdef const uint8_t* stop
    cdef uint64_t word, size
    cdef uint64_t* keys
    reserve_words(&column.keys, (end - at) // 2 + 1)
    keys = column.keys.data + column.keys.size
    while True:
        while end - at >= 8:  # most tokens are short, ASCII, and followed by one space
            word = load_word(at)
            size = plain_prefix(word)
            if size - 1 >= 7 or at[size] != b" ":
                break
            keys[0] = short_key(word & ((1ULL << 8 * size) - 1), size)
            keys += 1
            at += size + 1
        at = skip_spaces(at, end)
        if at == end:
            column.keys.size = keys - column.keys.data
            return 0
        stop = find_space(at, end)
        keys[0] = make_key(&column.store, at, stop - at)
        keys += 1
        at = stop + (stop < end and stop[0] == b" ")


cdef int add_tokenised(Column column, Spelling text) except -1 with gil:
    cdef bytes spaced = utf8(column.tokenise(decoded(text)))
    return split(column, spaced, <const uint8_t*>spaced + len(spaced))
