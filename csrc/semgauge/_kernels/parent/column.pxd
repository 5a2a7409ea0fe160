from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t

from semgauge._kernels.keys cimport Keys, Spelling, make_key, next_key
from semgauge._kernels.memory cimport Sizes, Words, push_size


cdef extern from "Python.h":
    bint PyUnicode_CheckExact(PyObject* value)
    bint PyUnicode_IS_COMPACT_ASCII(PyObject* text)
    const uint8_t* PyUnicode_1BYTE_DATA(PyObject* text)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* text)


cdef enum:  # for one example; covering takes time in the product of a table's and a text's tokens
    TABLE_TOKEN_LIMIT = 1_000_000
    TEXT_TOKEN_LIMIT = 200_000
    TEXT_LIMIT = 1_000


cdef class Column:
    cdef Keys keys             # every token, in order
    cdef Words store
    cdef Sizes text_bounds     # text t is keys[text_bounds[t] : text_bounds[t + 1]]
    cdef Sizes example_bounds  # example e has the texts from example_bounds[e] to [e + 1]
    # None, or str -> str: puts spaces in a word that is not all ASCII letters and digits. A string
    # with no word is passed as "".
    cdef object tokenise
    cdef bint keeps_marks      # or else a byte order mark that opens a text is dropped

    cdef int add_words(self, const uint8_t* at, const uint8_t* end) except -1 nogil
    cdef int add_other_text(self, object text) except -1
    cdef int add_other_token(self, object token) except -1
    cdef list text(self, Py_ssize_t index)


cdef object as_sequence(object value, str expected)
cdef int refuse_size(Py_ssize_t count, Py_ssize_t limit, const char* unit) except -1 nogil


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
