# Turns texts, from files or from Python objects, into token keys.

cimport cython
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free

from shared.buffers cimport Indices, indices_of
from shared.keys cimport (
    Key,
    Keys,
    Spelling,
    decoded,
    lower_key,
    make_key,
    make_key_within,
    make_string_key,
    next_key,
    reserve_keys,
    spelling,
    spelling_of,
    utf8,
)
from shared.lines cimport find_byte
from shared.memory cimport Sizes, Words, push_size
from shared.portable cimport lowest_bit
from shared.spaces cimport find_space, skip_spaces, space_bits, space_width

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from reprlib import repr as brief

from semgauge.errors import ItemError


cdef extern from "Python.h":
    bint PyUnicode_CheckExact(PyObject* value)
    bint PyUnicode_IS_COMPACT_ASCII(PyObject* text)
    const uint8_t* PyUnicode_1BYTE_DATA(PyObject* text)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* text)


cdef enum:  # for one example; covering takes time in the product of a table's and a text's tokens
    TABLE_TOKEN_LIMIT = 1_000_000
    TEXT_TOKEN_LIMIT = 200_000
    TEXT_LIMIT = 1_000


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


cdef int refuse_size(Py_ssize_t count, Py_ssize_t limit, const char* unit) except -1 nogil:
    with gil:
        raise ItemError(f"the example has {count:,} {unit.decode()}, past the limit of {limit:,}")


cdef inline Py_ssize_t first_token(Column column, Py_ssize_t example) noexcept nogil:
    return column.text_bounds.data[column.example_bounds.data[example]]


cdef inline bint is_missing(object value) except -1:
    """None, or the NaN or NA that a data frame puts in an empty cell."""
    if type(value) is list or type(value) is str:
        return False
    if isinstance(value, float):
        return value != value
    return value is None or type(value).__name__ == "NAType"


cdef inline bint is_plain_ascii(PyObject* value) noexcept:
    return PyUnicode_CheckExact(value) and PyUnicode_IS_COMPACT_ASCII(value)


cdef inline Spelling ascii_spelling(PyObject* text) noexcept:
    return Spelling(PyUnicode_1BYTE_DATA(text), PyUnicode_GET_LENGTH(text))


cdef inline int add_text(Column column, object text) except -1:
    """Add a list of tokens, or a string's tokens, to the open text."""
    cdef PyObject* token
    cdef Py_ssize_t i = 0
    if type(text) is not list or PyList_GET_SIZE(text) == 0:
        return column.add_other_text(text)
    while i < PyList_GET_SIZE(text):
        token = PyList_GET_ITEM(text, i)
        if is_plain_ascii(token):
            make_key(next_key(&column.keys), &column.store, ascii_spelling(token))
        else:
            column.add_other_token(<object>token)
        i += 1
    return 0


cdef inline bint end_text(Column column, bint keep_empty) except -1 nogil:
    """Close the open text, and say whether it was kept."""
    if keep_empty or column.keys.size > column.text_bounds.data[column.text_bounds.size - 1]:
        push_size(&column.text_bounds, column.keys.size)
        return True
    return False


cdef inline int check_tokens(Column column, Py_ssize_t limit) except -1 nogil:
    """Refuse an open example that has too many."""
    cdef Py_ssize_t count = column.keys.size - first_token(column, column.example_bounds.size - 1)
    return refuse_size(count, limit, "tokens") if count > limit else 0


cdef inline int end_example(Column column) except -1 nogil:
    return push_size(&column.example_bounds, column.text_bounds.size - 1)


cdef inline int end_texts(Column column) except -1 nogil:
    """Close an example of predictions or references."""
    cdef Py_ssize_t first = column.example_bounds.data[column.example_bounds.size - 1]
    if column.text_bounds.size - 1 - first > TEXT_LIMIT:
        refuse_size(column.text_bounds.size - 1 - first, TEXT_LIMIT, "references")
    check_tokens(column, TEXT_TOKEN_LIMIT)
    return end_example(column)


cdef inline bint opens_text(Column column) noexcept nogil:
    """Whether a byte order mark here would be a file's, left by `cat` or by open()."""
    cdef Py_ssize_t start = column.text_bounds.data[column.text_bounds.size - 1]
    return column.keys.size == start and not column.keeps_marks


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

    cdef Keys keys             # every token, in order
    cdef Words store
    cdef Sizes text_bounds     # text t is keys[text_bounds[t] : text_bounds[t + 1]]
    cdef Sizes example_bounds  # example e has the texts from example_bounds[e] to [e + 1]
    # None, or str -> str: puts spaces in a word that is not all ASCII letters and digits. A string
    # with no word is passed as "".
    cdef object tokenise
    cdef bint keeps_marks      # or else a byte order mark that opens a text is dropped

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

    cdef int add_words(
        self, const uint8_t* block, const uint8_t* at, const uint8_t* end
    ) except -1 nogil:
        """Add a string's tokens to the open text. It is part of the bytes that start at `block`."""
        if end - at >= 3 and at[0] == 0xEF and at[1] == 0xBB and at[2] == 0xBF:
            at += 3 * opens_text(self)
        if self.tokenise is not None:
            return add_tokenised(self, Spelling(at, end - at))
        return split(self, block, at, end)

    cdef int add_other_text(self, object text) except -1:
        """For `add_text`: anything but a list that has tokens."""
        cdef Spelling words
        cdef bytes encoded
        if is_plain_ascii(<PyObject*>text):
            words = ascii_spelling(<PyObject*>text)
        elif isinstance(text, str):
            encoded = utf8(spelled(text))
            words = spelling_of(encoded)
        else:
            tokens = as_sequence(text, "a string or a list of tokens")
            return add_text(self, tokens or "")  # a tokeniser may have a stand-in for no text
        return self.add_words(words.bytes, words.bytes, words.bytes + words.size)

    cdef int add_other_token(self, object token) except -1:
        cdef str text = token if type(token) is str else spelled(token)
        if len(text) > 1 and text[0] == "\ufeff" and opens_text(self):
            text = text[1:]
        return make_string_key(next_key(&self.keys), &self.store, text)

    cdef list text(self, Py_ssize_t index):
        return [
            decoded(spelling(self.keys.data + i, &self.store))
            for i in range(self.text_bounds.data[index], self.text_bounds.data[index + 1])
        ]

    def add_lines(self, bytes data not None, starts, bint tabs=False):
        """An example per line: one text, or with `tabs` several. Empty texts are left out."""
        cdef Indices bounds = indices_of(starts)
        cdef const uint8_t* text = data
        cdef const uint8_t* at
        cdef const uint8_t* end
        cdef const uint8_t* stop
        cdef Py_ssize_t line
        with nogil:
            for line in range(bounds.size - 1):
                at, end = text + bounds.data[line], text + bounds.data[line + 1]
                while at < end:
                    stop = find_byte(at, end, b"\t") if tabs else end
                    self.add_words(text, at, stop)
                    end_text(self, False)
                    at = stop + 1
                end_texts(self)

    def add_texts(self, list texts not None, bint optional=False):
        """An example per text. If texts are `optional`, None and NaN stand for none."""
        for text in texts:
            if not (optional and is_missing(text)):
                add_text(self, text)
                end_text(self, False)
            end_texts(self)

    def add_text_lists(self, list examples not None):
        """An example per list of texts. A lone string is a list of one."""
        for texts in examples:
            if isinstance(texts, str) or is_missing(texts):
                texts = [texts]
            for text in <list>as_sequence(texts, "a list of texts"):
                if not is_missing(text):
                    add_text(self, text)
                    end_text(self, False)
            end_texts(self)

    def lower(self):
        """Put every token in lower case."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(self.keys.size):
                lower_key(self.keys.data + i, &self.store)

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
                whole = bytes(token)
                make_key(next_key(&joined.keys), &joined.store, spelling_of(whole))
                end_text(joined, True)
            end_example(joined)
        return joined

    def tokens(self, Py_ssize_t example):
        """An example's tokens, as strings."""
        if not 0 <= example < len(self):
            raise IndexError(example)
        return [
            decoded(spelling(self.keys.data + i, &self.store))
            for i in range(first_token(self, example), first_token(self, example + 1))
        ]


cdef inline int split(
    Column column, const uint8_t* block, const uint8_t* at, const uint8_t* end
) except -1 nogil:
    cdef Spelling token = Spelling(at, 0)
    cdef const uint8_t* stop
    cdef uint64_t spaces
    cdef Key* keys
    while at < end:
        stop = min(at + 63, end)
        while stop < end and stop[0] & 0xC0 == 0x80:
            stop -= 1
        spaces = space_bits(block, at, stop) | <uint64_t>(stop == end) << (stop - at)
        reserve_keys(&column.keys, 64)
        keys = column.keys.data + column.keys.size
        while spaces:
            token.size = at + lowest_bit(spaces) - token.bytes
            make_key_within(keys, &column.store, token, block)
            keys += token.size > 0
            token.bytes += token.size + 1
            spaces &= spaces - 1
        column.keys.size = keys - column.keys.data
        at = stop
    return 0


cdef int add_tokenised(Column column, Spelling text) except -1 with gil:
    cdef const uint8_t* end = text.bytes + text.size
    cdef const uint8_t* at = skip_spaces(text.bytes, end)
    cdef const uint8_t* stop = at
    cdef bytes spaced
    while True:
        while stop < end and (b"a" <= stop[0] | 0x20 <= b"z" or b"0" <= stop[0] <= b"9"):
            stop += 1
        if stop > at and (stop == end or space_width(stop)):
            make_key(next_key(&column.keys), &column.store, Spelling(at, stop - at))
        else:
            stop = find_space(stop, end)
            spaced = utf8(column.tokenise(decoded(Spelling(at, stop - at))))
            split(column, spaced, spaced, <const uint8_t*>spaced + len(spaced))
        at = stop = skip_spaces(stop, end)
        if at == end:
            return 0
