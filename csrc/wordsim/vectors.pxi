# Picks the vectors of some words out of a file, and parses no other row.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from shared.buffers cimport FLOAT32, Buffer, borrow_output
from shared.keys cimport Key, Spelling, make_key, make_string_key
from shared.lines cimport find_byte
from shared.memory cimport Ints, Words, push_int
from shared.vocabulary cimport Vocabulary, begin_ids, find_id, free_vocabulary, intern

from semgauge.errors import ItemError

cdef double[23] POWERS_OF_TEN = [float(10**exponent) for exponent in range(23)]  # all exact


cdef inline const uint8_t* read_digits(const uint8_t* at, uint64_t* number) noexcept nogil:
    while <uint8_t>(at[0] - c"0") < 10:
        number[0] = 10 * number[0] + (at[0] - c"0")
        at += 1
    return at


cdef const uint8_t* parse_by_python(const uint8_t* start, float* value) except? NULL with gil:
    cdef const uint8_t* stop = start
    while stop[0] > b" ":
        stop += 1
    try:
        value[0] = float(start[:stop - start])
    except ValueError:
        return NULL
    return stop


cdef inline const uint8_t* parse_number(const uint8_t* start, float* value) except? NULL nogil:
    """Where the number ends, or NULL if there is none. A line end follows somewhere.

    Plain decimals take one division, which is exact enough for single precision.
    """
    cdef uint64_t number = 0, exponent = 0
    cdef bint negative = start[0] == b"-", shrinks
    cdef const uint8_t* first = start + negative
    cdef const uint8_t* at = read_digits(first, &number)
    cdef Py_ssize_t digits = at - first, decimals = 0
    if at[0] == b".":
        first = at + 1
        at = read_digits(first, &number)
        decimals = at - first
        digits += decimals
    if at[0] | 0x20 == b"e" and at[1] in b"+-":
        shrinks, first = at[1] == b"-", at + 2
        at = read_digits(first, &exponent)
        if not 0 < at - first < 4:
            return parse_by_python(start, value)
        decimals += <Py_ssize_t>exponent if shrinks else -<Py_ssize_t>exponent
    if at[0] > b" " or not 0 < digits <= 19 or not 0 <= decimals <= 22:
        return parse_by_python(start, value)
    value[0] = <double>number / POWERS_OF_TEN[decimals] * (1 - 2 * negative)
    return at


cdef enum:
    LONGEST_LOOSE = 1000  # bytes of a word that is matched loosely


cdef struct Wanted:  # the keys that a row of the file is the first to match; -1 for none
    int32_t exact
    int32_t loose


@cython.final
cdef class VectorScanner:
    """VectorScanner(keys, vectors, loose_key): keeps the first vector that matches each key.

    The keys are distinct, and each is a word or what `loose_key` makes of one. The vectors that
    are kept fill the rows from the top, so the memory of the rest is never touched.
    Each `scan` method takes whole rows from data[start:], and returns where it stopped.
    """

    cdef Vocabulary keys
    cdef Words scratch
    cdef Ints places  # each key's row, or -1
    cdef object loose_key
    cdef object table  # the array that `vectors` lies in
    cdef float* vectors
    cdef Py_ssize_t dimensions
    cdef readonly Py_ssize_t rows, lines, kept

    def __cinit__(self, list keys not None, vectors, loose_key):
        cdef Buffer table = borrow_output(vectors, FLOAT32, 2)
        cdef Key key
        if len(keys) != table.shape[0]:
            raise ValueError("not a row for each key")
        self.table, self.vectors, self.dimensions = vectors, <float*>table.data, table.shape[1]
        self.loose_key = loose_key
        begin_ids(&self.keys, len(keys))
        for text in keys:
            make_string_key(&key, &self.scratch, text)
            intern(&self.keys, key, &self.scratch)
            push_int(&self.places, -1)

    def __dealloc__(self):
        free_vocabulary(&self.keys)
        free(self.scratch.data)
        free(self.places.data)

    def found(self):
        """Each key's row, or -1."""
        return [self.places.data[key] for key in range(self.places.size)]

    cdef int32_t unmatched(self, Key key) noexcept nogil:
        """The number of this key if it still needs a vector, or -1."""
        cdef int32_t number = find_id(&self.keys, key, &self.scratch) - 1
        return number if number >= 0 and self.places.data[number] < 0 else -1

    cdef bint is_wanted(self, Wanted* wanted, Spelling word) except -1 nogil:
        cdef uint8_t[LONGEST_LOOSE + 2] capitals
        cdef uint8_t letter, all_bits = 0
        cdef Py_ssize_t i
        cdef Key key
        self.scratch.size = 0
        make_key(&key, &self.scratch, word)
        wanted.exact, wanted.loose = self.unmatched(key), -1
        if word.size <= LONGEST_LOOSE:
            capitals[0] = capitals[word.size + 1] = b" "
            for i in range(word.size):
                letter = word.bytes[i]
                capitals[i + 1] = letter - 32 * (b"a" <= letter <= b"z")
                all_bits |= letter
            if all_bits < 0x80:
                make_key(&key, &self.scratch, Spelling(&capitals[0], word.size + 1))
            else:
                self.make_loose_key(&key, word)
            wanted.loose = self.unmatched(key)
        return wanted.exact >= 0 or wanted.loose >= 0

    cdef int make_loose_key(self, Key* key, Spelling word) except -1 with gil:
        text = word.bytes[:word.size].decode("utf-8", "replace")
        return make_string_key(key, &self.scratch, self.loose_key(text))

    cdef float* next_row(self) noexcept nogil:
        return self.vectors + self.kept * self.dimensions

    cdef void keep(self, Wanted wanted) noexcept nogil:
        """A row is kept only for a key that had none, so the table cannot run out."""
        if wanted.exact >= 0:
            self.places.data[wanted.exact] = self.kept
        if wanted.loose >= 0:
            self.places.data[wanted.loose] = self.kept
        self.kept += 1

    cdef bint parse_row(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        """Into the next row of the table. False if the line is not this word's after all."""
        cdef Py_ssize_t count = 0, size = self.dimensions
        cdef const uint8_t* at = start
        cdef const uint8_t* field = start
        while at != NULL:
            while at < end and at[0] <= b" ":
                at += 1
            if at == end or count == size:
                break
            field = at
            at = parse_number(at, self.next_row() + count)
            count += 1
        if at == end and count == size:
            return True
        with gil:
            # Some files have entries with spaces, and this word may only be the start of one.
            count = len(start[:end - start].split())
            if count <= size or at != NULL:
                found = f"{count} fields"
                if at == NULL:
                    found = repr(field[:end - field].split()[0][:40].decode("utf-8", "replace"))
                cause = f"expected {size} numbers after the word, but found {found}"
                raise ItemError(cause, self.lines)
        return False

    def scan_text(self, bytes data not None, Py_ssize_t start):
        cdef const uint8_t* text = data
        cdef const uint8_t* at = text + min(max(start, 0), len(data))
        cdef const uint8_t* end = text + len(data)
        cdef const uint8_t* line_end
        cdef const uint8_t* stop
        cdef Wanted wanted
        with nogil:
            while True:
                line_end = find_byte(at, end, b"\n")
                if line_end == end:
                    break
                while at < line_end and at[0] <= b" ":
                    at += 1
                stop = at
                while stop[0] > b" ":
                    stop += 1
                if self.is_wanted(&wanted, Spelling(at, stop - at)):
                    if self.parse_row(stop, line_end):
                        self.keep(wanted)
                while stop < line_end and stop[0] <= b" ":
                    stop += 1
                self.rows += stop < line_end
                self.lines += 1
                at = line_end + 1
        return at - text

    def scan_binary(self, bytes data not None, Py_ssize_t start):
        """word2vec's format: a word, a space, its floats, and perhaps a line end."""
        cdef const uint8_t* text = data
        cdef const uint8_t* at = text + min(max(start, 0), len(data))
        cdef const uint8_t* end = text + len(data)
        cdef const uint8_t* space
        cdef Py_ssize_t size = self.dimensions * sizeof(float)
        cdef Wanted wanted
        with nogil:
            while True:
                space = find_byte(at, end, b" ")
                if end - space <= size:
                    break
                at += at[0] == b"\n"
                if self.is_wanted(&wanted, Spelling(at, space - at)):
                    memcpy(self.next_row(), space + 1, size)
                    self.keep(wanted)
                self.rows += 1
                at = space + 1 + size
        return at - text
