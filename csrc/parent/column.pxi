# Turns texts, from files or from Python objects, into token keys.

cimport cython
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp

from parent.characters cimport has_byte, may_need_composing, split
from shared.buffers cimport Indices, indices_of
from shared.keys cimport (
    Key,
    Keys,
    Spelling,
    decoded,
    is_long,
    lower_key,
    make_key,
    make_string_key,
    next_key,
    same_token,
    spelling,
    spelling_of,
    utf8,
)
from shared.lines cimport find_byte
from shared.memory cimport Sizes, Words, push_size

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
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


cdef inline Py_ssize_t count_tokens(Column column, Py_ssize_t example) noexcept nogil:
    return first_token(column, example + 1) - first_token(column, example)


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


cdef inline bint has_ascii(const Key* key, const Words* store, uint8_t printable) noexcept nogil:
    cdef Spelling token
    if not is_long(key[0]):
        return has_byte(key.low, printable) | has_byte(key.high, printable)
    token = spelling(key, store)
    return find_byte(token.bytes, token.bytes + token.size, printable) < token.bytes + token.size


cdef inline int add_tokens(Column column, list tokens) except -1:
    cdef PyObject* token
    cdef Key* key
    cdef Py_ssize_t i = 0
    while i < PyList_GET_SIZE(tokens):
        token = PyList_GET_ITEM(tokens, i)
        if is_plain_ascii(token):
            key = next_key(&column.keys)
            make_key(key, &column.store, ascii_spelling(token))
            if column.holds_members and has_ascii(key, &column.store, b" "):
                column.keys.size -= 1
                column.add_other_token(<object>token)
        else:
            column.add_other_token(<object>token)
        i += 1
    return 0


cdef inline int add_text(Column column, object text) except -1:
    """Add a list of tokens, or a string's tokens, to the open text."""
    cdef Py_ssize_t start = column.keys.size
    if type(text) is not list or PyList_GET_SIZE(text) == 0:
        return column.add_other_text(text)
    add_tokens(column, <list>text)
    return column.finish_tokens(start) if column.changes_tokens else 0


cdef inline const uint8_t* find_text(
    const uint8_t* at, const uint8_t* end, Spelling wanted
) noexcept nogil:
    """Where it first stands, or `end`."""
    while end - at >= wanted.size:
        at = find_byte(at, end, wanted.bytes[0])
        if end - at >= wanted.size and memcmp(at, wanted.bytes, wanted.size) == 0:
            return at
        at += at < end
    return end


cdef inline bint has_broken_word(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """A hyphen before a line break, other than the one that ends the text."""
    return at < end and find_text(at, end - 1, Spelling(b"-\n", 2)) < end - 1


cdef str composed(str text):
    from unicodedata import normalize

    return normalize("NFC", text)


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


cdef inline const uint8_t* past_mark(const uint8_t* at, const uint8_t* end) noexcept nogil:
    return at + 3 if end - at >= 3 and memcmp(at, b"\xef\xbb\xbf", 3) == 0 else at


cdef inline bint opens_text(Column column) noexcept nogil:
    """Whether a byte order mark here would be a file's, left by `cat` or by open()."""
    cdef Py_ssize_t start = column.text_bounds.data[column.text_bounds.size - 1]
    return column.keys.size == start and not column.holds_members


@cython.no_gc
cdef class Column:
    """Column(tokeniser=None, rewrite=None, ignored=(), splits_lists=False)

    Examples, each a list of texts, each a list of tokens. A string is put into NFC, passed through
    `rewrite`, split at whitespace, rid of the `ignored` tokens, and passed through `tokeniser`. If
    `rewrite` returns a list, those are its tokens. A list of tokens is tokenised only if the column
    `splits_lists`.

    When an `add` method raises ItemError, len() is the index of the example at fault.
    """

    cdef Keys keys             # every token, in order
    cdef Words store
    cdef Sizes text_bounds     # text t is keys[text_bounds[t] : text_bounds[t + 1]]
    cdef Sizes example_bounds  # example e has the texts from example_bounds[e] to [e + 1]
    cdef Tokeniser tokeniser
    cdef object rewrite
    cdef Column ignored        # None, or one text
    cdef bint splits_lists
    cdef bint changes_tokens   # so that a list needs `finish_tokens`
    cdef bint holds_members    # of tables, where byte order marks and negative numbers are data
    cdef Py_ssize_t integers   # of the tokens that came in lists
    cdef Py_ssize_t lowered    # so many keys are known to be in lower case
    cdef Scratch scratch

    def __cinit__(
        self,
        Tokeniser tokeniser=None,
        rewrite=None,
        tuple ignored=(),
        bint splits_lists=False,
        *_options,
    ):
        self.tokeniser, self.rewrite, self.splits_lists = tokeniser, rewrite, splits_lists
        self.changes_tokens = splits_lists or len(ignored)
        push_size(&self.text_bounds, 0)
        push_size(&self.example_bounds, 0)
        if ignored:
            self.ignored = Column()
            add_tokens(self.ignored, list(ignored))

    def __dealloc__(self):
        free(self.keys.data)
        free(self.store.data)
        free(self.text_bounds.data)
        free(self.example_bounds.data)
        free(self.scratch.words.data)
        free(self.scratch.spaced.data)

    @property
    def has_ids(self):
        """Every token was given as an integer."""
        return 0 < self.keys.size <= self.integers

    @property
    def has_words(self):
        """Most tokens were given as text."""
        return 2 * self.integers < self.keys.size

    def __len__(self):
        return self.example_bounds.size - 1

    cdef int add_words(
        self, const uint8_t* block, const uint8_t* at, const uint8_t* end
    ) except -1 nogil:
        """Add a string's tokens to the open text. It is part of the bytes that start at `block`."""
        if opens_text(self):
            at = past_mark(at, end)
        if (
            self.rewrite is not None
            or may_need_composing(at, end)
            or (self.has_13a() and has_broken_word(at, end))
        ):
            return self.add_rewritten(Spelling(at, end - at))
        cdef Py_ssize_t start = self.keys.size
        split(&self.keys, &self.store, block, at, end)
        return self.finish_words(start)

    cdef inline bint has_13a(self) noexcept nogil:
        return self.tokeniser is not None and self.tokeniser.is_13a

    cdef int add_rewritten(self, Spelling words) except -1 with gil:
        cdef Py_ssize_t start = self.keys.size, integers = self.integers
        text = composed(decoded(words))
        if self.rewrite is not None:
            text = self.rewrite(text)
        if type(text) is list:
            add_tokens(self, text)
            self.integers = integers  # it was given as text
        else:
            encoded = utf8(text.rstrip().replace("-\n", "") if self.has_13a() else text)
            words = spelling_of(encoded)
            split(&self.keys, &self.store, words.bytes, words.bytes, words.bytes + words.size)
        return self.finish_words(start)

    cdef inline int finish_words(self, Py_ssize_t start) except -1 nogil:
        if self.ignored is not None:
            self.drop_ignored(start)
        if self.tokeniser is None:
            return 0
        return self.tokeniser.tokenise(
            &self.keys, &self.store, start, self.holds_members and self.splits_lists, &self.scratch
        )

    cdef int finish_tokens(self, Py_ssize_t start) except -1 nogil:
        """For those that were given one by one."""
        if self.splits_lists and self.rewrite is None:
            return self.finish_words(start)
        if self.ignored is not None:
            self.drop_ignored(start)
        if self.splits_lists:
            with gil:
                encoded = utf8(" ".join(self.spelled(start, self.keys.size)))
                self.keys.size = start
                self.add_rewritten(spelling_of(encoded))
        return 0

    cdef void drop_ignored(self, Py_ssize_t start) noexcept nogil:
        cdef const Keys* ignored = &self.ignored.keys
        cdef Py_ssize_t i, k, stop = self.keys.size
        cdef Key key
        self.keys.size = start
        for i in range(start, stop):
            key = self.keys.data[self.keys.size] = self.keys.data[i]
            for k in range(ignored.size):
                if same_token(key, &self.store, ignored.data[k], &self.ignored.store):
                    break
            else:
                self.keys.size += 1

    cdef int add_other_text(self, object text) except -1:
        """For `add_text`: anything but a list that has tokens."""
        cdef Spelling words
        cdef bytes encoded
        if is_plain_ascii(<PyObject*>text):
            words = ascii_spelling(<PyObject*>text)
        elif isinstance(text, str):
            encoded = utf8(str.__str__(text))
            words = spelling_of(encoded)
        else:
            tokens = as_sequence(text, "a string or a list of tokens")
            return add_text(self, tokens or "")  # a tokeniser may have a stand-in for no text
        return self.add_words(words.bytes, words.bytes, words.bytes + words.size)

    cdef int add_other_token(self, object token) except -1:
        """For `add_tokens`: anything but a string of ASCII that is one token."""
        cdef str text
        cdef Key* key
        cdef Spelling word
        if not isinstance(token, str):
            return self.add_value(token)
        text = token if type(token) is str else str.__str__(token)
        if self.holds_members and " " in text:
            return add_tokens(self, [piece for piece in text.split(" ") if piece])
        if len(text) > 1 and text[0] == "\ufeff" and opens_text(self):
            text = text[1:]
        key = next_key(&self.keys)
        make_string_key(key, &self.store, text)
        word = spelling(key, &self.store)
        if may_need_composing(word.bytes, word.bytes + word.size):
            make_string_key(key, &self.store, composed(text))
        return 0

    cdef int add_value(self, object value) except -1:
        """A token that is no string."""
        if type(value) is not int and hasattr(value, "item") and getattr(value, "ndim", 1) == 0:
            value = value.item() if not isinstance(value, Real) else value  # numpy's or torch's
        if type(value) is bool and self.holds_members:
            value = "true" if value else "false"
        elif type(value) is bool or not (type(value) is int or isinstance(value, Real)):
            raise ItemError(f"expected a token (a string or a number), but found {brief(value)}")
        elif type(value) is int or isinstance(value, Integral):
            if value < 0 and not self.holds_members:
                return 0
            self.integers += 1
        return make_string_key(next_key(&self.keys), &self.store, str(value))

    cdef list spelled(self, Py_ssize_t start, Py_ssize_t stop):
        return [decoded(spelling(self.keys.data + i, &self.store)) for i in range(start, stop)]

    cdef list text(self, Py_ssize_t index):
        return self.spelled(self.text_bounds.data[index], self.text_bounds.data[index + 1])

    def add_lines(self, bytes data not None, starts, bytes separator not None=b""):
        """An example per line: one text, or with a `separator` several. Empty ones are left out."""
        cdef Spelling gap = spelling_of(separator)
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
                    stop = find_text(at, end, gap) if gap.size else end
                    self.add_words(text, at, stop)
                    end_text(self, False)
                    at = min(stop + gap.size, end)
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
            for i in range(self.lowered, self.keys.size):
                lower_key(self.keys.data + i, &self.store)
        self.lowered = self.keys.size

    def empty_examples(self, Py_ssize_t first):
        """The indices of those with no token, counted from `first`."""
        cdef Py_ssize_t i
        return [first + i for i in range(len(self)) if not count_tokens(self, i)]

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
        return self.spelled(first_token(self, example), first_token(self, example + 1))
