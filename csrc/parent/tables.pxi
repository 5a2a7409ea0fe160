# Turns tables, from files or from Python objects, into token keys.

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.ref cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp

from parent.characters cimport may_need_composing
from shared.buffers cimport Indices, indices_of
from shared.keys cimport Key, Spelling, decoded, is_long, make_key, make_key_within, next_key
from shared.lines cimport find_byte
from shared.memory cimport Sizes, push_size
from shared.spaces cimport skip_spaces

from collections.abc import Mapping
from numbers import Real

from semgauge.errors import ItemError

cdef enum:
    PAIR = -1  # the head size of an entry that has no head


cdef int refuse_member_count(Py_ssize_t count) except -1 with gil:
    raise ItemError(
        f"an entry has {count} member{'' if count == 1 else 's'}; "
        "expected (attribute, value) or (head, relation, tail)"
    )


cdef int refuse_box_item(Spelling item) except -1 with gil:
    raise ItemError(f"expected field_1:token between tabs, but found {decoded(item)[:40]!r}")


cdef int refuse_empty_table() except -1 with gil:
    raise ItemError("the table has no entry with a value")


cdef inline const uint8_t* find_bars(const uint8_t* at, const uint8_t* end) noexcept nogil:
    return find_text(at, end, Spelling(b"|||", 3))


cdef inline int add_member(Column column, object member) except -1:
    if type(member) is not list and type(member) is not str:
        if is_missing(member):
            return 0
        if isinstance(member, Real) or getattr(member, "ndim", 1) == 0:
            member = [member]
    return add_text(column, member)


cdef inline bint add_quoted_tokens(
    Column column, const uint8_t* at, const uint8_t* end
) except -1 nogil:
    """Add the tokens of `["a", "b"]`. It gives up at any other JSON, an escape or a space."""
    cdef const uint8_t* close
    cdef Key* key
    if at[0] != b"[":
        return False
    while at + 1 < end:
        at += 1 + (at[1] == b" ")
        if at[0] != b'"':
            return False
        close = find_byte(at + 1, end, b'"')
        key = next_key(&column.keys)
        make_key(key, &column.store, Spelling(at + 1, close - at - 1))
        if is_long(key[0]) or (key.low | key.high) & 0x8080808080808080ULL:
            if may_need_composing(at, close):
                return False
        if has_ascii(key, &column.store, b" ") | has_ascii(key, &column.store, b"\\"):
            return False
        at = close + 1
    return True


cdef object members_of(object entry):
    """WebNLG writes a triple as one string, "head | relation | tail"."""
    if isinstance(entry, str) and len(members := f" {entry} ".split(" | ", 2)) == 3:
        return [member.strip() for member in members]
    return as_sequence(entry, "an entry (a list of two or three members, or 'a | b | c')")


cdef inline Spelling field_of(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """The name in WikiBio's `name_1`, `name_2` and so on."""
    cdef const uint8_t* stop = end
    while stop > at and b"0" <= (stop - 1)[0] <= b"9":
        stop -= 1
    if at < stop < end and (stop - 1)[0] == b"_":
        end = stop - 1
    return Spelling(at, end - at)


@cython.final
cdef class Tables(Column):
    """A column whose texts are the values of each table's entries.

    Scoring by overlap needs no attributes, so they are read only on request.
    """

    cdef readonly Column attributes  # None, or each entry's attribute or relation
    cdef Sizes head_sizes            # with attributes: how many of a value's tokens are its head

    def __cinit__(
        self, tokeniser=None, rewrite=None, ignored=(), splits_lists=False, with_attributes=False
    ):
        self.holds_members = True
        if with_attributes:
            self.attributes = Column(tokeniser, rewrite, ignored, splits_lists)
            self.attributes.holds_members = True

    def __dealloc__(self):
        free(self.head_sizes.data)

    cdef inline bint end_entry(self, Py_ssize_t head_size) except -1 nogil:
        """Close an entry's value, and say whether its attribute is wanted next."""
        if not end_text(self, False) or self.attributes is None:
            return False
        push_size(&self.head_sizes, head_size)
        return True

    cdef int end_table(self) except -1 nogil:
        if self.text_bounds.size - 1 == self.example_bounds.data[self.example_bounds.size - 1]:
            refuse_empty_table()
        check_tokens(self, TABLE_TOKEN_LIMIT)
        if self.attributes is not None:
            end_example(self.attributes)
        return end_example(self)

    cdef inline int add_entry(self, object entry) except -1:
        cdef Py_ssize_t count, start = self.keys.size, head_size = PAIR
        cdef PyObject** members
        if type(entry) is not tuple and type(entry) is not list:
            entry = members_of(entry)
        count, members = PySequence_Fast_GET_SIZE(entry), PySequence_Fast_ITEMS(entry)
        if count == 3:
            head = <object>members[0]
            if type(head) is not str or <str>head != "[TABLECONTEXT]":  # DART's mark of a pair
                add_member(self, head)
                head_size = self.keys.size - start
        elif count != 2:
            refuse_member_count(count)
        add_member(self, <object>members[count - 1])
        if self.end_entry(head_size):
            add_member(self.attributes, <object>members[count - 2])
            end_text(self.attributes, True)
        return 0

    cdef int add_delimited_entry(
        self, const uint8_t* block, const uint8_t* at, const uint8_t* end
    ) except -1 nogil:
        cdef Py_ssize_t start = self.keys.size, head_size = PAIR, count = 1
        cdef const uint8_t* attribute = at
        cdef const uint8_t* attribute_end = at
        cdef const uint8_t* value = at
        cdef const uint8_t* bars = find_bars(at, end)
        while bars < end:
            attribute, attribute_end, value = value, bars, bars + 3
            bars = find_bars(value, end)
            count += 1
        if count == 3:
            self.add_words(block, at, attribute - 3)
            head_size = self.keys.size - start
        elif count != 2:
            return 0 if skip_spaces(at, end) == end else refuse_member_count(count)
        self.add_words(block, value, end)
        if self.end_entry(head_size):
            self.attributes.add_words(block, attribute, attribute_end)
            end_text(self.attributes, True)
        return 0

    cdef int add_box(
        self, const uint8_t* block, const uint8_t* at, const uint8_t* end
    ) except -1 nogil:
        cdef Spelling name, token, field = Spelling(at, 0)
        cdef Py_ssize_t start = self.keys.size
        cdef const uint8_t* stop
        cdef const uint8_t* colon
        at = past_mark(at, end)
        while at < end:
            stop = find_byte(at, end, b"\t")
            colon = find_byte(at, stop, b":")
            if colon == stop and skip_spaces(at, stop) < stop:
                refuse_box_item(Spelling(at, stop - at))
            name, token = field_of(at, colon), Spelling(colon + 1, stop - colon - 1)
            at = stop + 1
            if name.size != field.size or memcmp(name.bytes, field.bytes, name.size):
                self.end_field(block, field, start)
                field, start = name, self.keys.size
            # WikiBio's usual preparation drops a token with a colon too.
            if token.size > 0 and find_byte(token.bytes, stop, b":") == stop:
                if token.size != 6 or memcmp(token.bytes, b"<none>", 6):
                    self.add_box_token(block, token)
        return self.end_field(block, field, start)

    cdef inline int add_box_token(self, const uint8_t* block, Spelling token) except -1 nogil:
        if may_need_composing(token.bytes, token.bytes + token.size):
            with gil:
                return self.add_other_token(decoded(token))
        return make_key_within(next_key(&self.keys), &self.store, token, block)

    cdef inline int end_field(
        self, const uint8_t* block, Spelling field, Py_ssize_t start
    ) except -1 nogil:
        if self.changes_tokens:
            self.finish_tokens(start)
        if self.end_entry(PAIR):
            self.attributes.add_words(block, field.bytes, field.bytes + field.size)
            end_text(self.attributes, True)
        return 0

    def add_boxes(self, bytes data not None, starts):
        """An example per line, as in WikiBio's .box files: `field_1:token` items between tabs."""
        cdef Indices bounds = indices_of(starts)
        cdef const uint8_t* text = data
        cdef Py_ssize_t line
        with nogil:
            for line in range(bounds.size - 1):
                self.add_box(text, text + bounds.data[line], text + bounds.data[line + 1] - 1)
                self.end_table()

    def add_pairs(self, tables, decode):
        """As `add_tables`, for pairs whose members are still JSON that has been found valid.

        To make a string of each token would take longer than all the scoring, so a value is
        decoded only if its tokens cannot be taken as they stand. Attributes are not read.
        """
        cdef Py_buffer view
        cdef Py_ssize_t start
        for table in tables:
            for entry in <list?>table:
                start, value = self.keys.size, (<tuple?>entry)[1]
                PyObject_GetBuffer(value, &view, PyBUF_SIMPLE)
                PyBuffer_Release(&view)  # `value` keeps the text
                if not add_quoted_tokens(self, <uint8_t*>view.buf, <uint8_t*>view.buf + view.len):
                    self.keys.size = start
                    add_member(self, decode(value))
                elif self.changes_tokens:
                    self.finish_tokens(start)
                end_text(self, False)
            self.end_table()

    def add_tables(self, tables):
        """An example per table: a list of entries, or a mapping from attribute to value."""
        for table in tables:
            if type(table) is not list and isinstance(table, Mapping):
                table = list(table.items())
            for entry in <list>as_sequence(table, "a table (a list of entries, or a mapping)"):
                self.add_entry(entry)
            self.end_table()

    def add_delimited(self, bytes data not None, starts):
        """An example per line: entries separated by tabs, and their members by `|||`."""
        cdef Indices bounds = indices_of(starts)
        cdef const uint8_t* text = data
        cdef const uint8_t* at
        cdef const uint8_t* end
        cdef const uint8_t* stop
        cdef Py_ssize_t line
        with nogil:
            for line in range(bounds.size - 1):
                end = text + bounds.data[line + 1]
                at = past_mark(text + bounds.data[line], end)
                while at < end:
                    stop = find_byte(at, end, b"\t")
                    self.add_delimited_entry(text, at, stop)
                    at = stop + 1
                self.end_table()

    def lower(self):
        Column.lower(self)
        if self.attributes is not None:
            self.attributes.lower()

    def entries(self, Py_ssize_t example):
        """An example's entries, each a list of two or three token lists."""
        cdef Py_ssize_t text, head
        if self.attributes is None or not 0 <= example < len(self):
            raise IndexError(example)
        entries = []
        for text in range(self.example_bounds.data[example], self.example_bounds.data[example + 1]):
            value, attribute = self.text(text), self.attributes.text(text)
            head = self.head_sizes.data[text]
            entries.append(
                [attribute, value] if head == PAIR else [value[:head], attribute, value[head:]]
            )
        return entries
