# Picks the vectors of some words out of a file, and parses no other row.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from shared.buffers cimport FLOAT32, Buffer, borrow_output
from shared.keys cimport Key, Spelling, make_key, make_string_key
from shared.lines cimport find_byte
from shared.memory cimport Words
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


@cython.final
cdef class VectorScanner:
    """VectorScanner(words, vectors): word i's first vector goes to row i. The words are distinct.

    Each `scan` method takes whole rows from data[start:], and returns where it stopped.
    """

    cdef Vocabulary words
    cdef Words scratch
    cdef object table  # the array that `vectors` lies in
    cdef float* vectors
    cdef Py_ssize_t dimensions
    cdef readonly bytearray found  # 1 for each word that has its vector
    cdef uint8_t* is_found         # its bytes
    cdef readonly Py_ssize_t rows, lines

    def __cinit__(self, list words not None, vectors):
        cdef Buffer table = borrow_output(vectors, FLOAT32, 2)
        cdef Key key
        if len(words) != table.shape[0]:
            raise ValueError("not a row for each word")
        self.table, self.vectors, self.dimensions = vectors, <float*>table.data, table.shape[1]
        self.found = bytearray(len(words))
        self.is_found = self.found
        begin_ids(&self.words, len(words))
        for word in words:
            make_string_key(&key, &self.scratch, word)
            intern(&self.words, key, &self.scratch)

    def __dealloc__(self):
        free_vocabulary(&self.words)
        free(self.scratch.data)

    cdef int32_t wanted(self, const uint8_t* start, const uint8_t* stop) except -2 nogil:
        """The row for this word, or -1 if it needs none."""
        cdef Key key
        self.scratch.size = 0
        make_key(&key, &self.scratch, Spelling(start, stop - start))
        cdef int32_t row = find_id(&self.words, key, &self.scratch) - 1
        return -1 if row < 0 or self.is_found[row] else row

    cdef int parse_row(self, int32_t row, const uint8_t* start, const uint8_t* end) except -1 nogil:
        cdef Py_ssize_t count = 0, size = self.dimensions
        cdef const uint8_t* at = start
        cdef const uint8_t* field = start
        while at != NULL:
            while at < end and at[0] <= b" ":
                at += 1
            if at == end or count == size:
                break
            field = at
            at = parse_number(at, self.vectors + row * size + count)
            count += 1
        if at == end and count == size:
            self.is_found[row] = True
            return 0
        with gil:
            # Some files have entries with spaces, and this word may only be the start of one.
            count = len(start[:end - start].split())
            if count <= size or at != NULL:
                found = f"{count} fields"
                if at == NULL:
                    found = repr(field[:end - field].split()[0][:40].decode("utf-8", "replace"))
                cause = f"expected {size} numbers after the word, but found {found}"
                raise ItemError(cause, self.lines)
        return 0

    def scan_text(self, bytes data not None, Py_ssize_t start):
        cdef const uint8_t* text = data
        cdef const uint8_t* at = text + min(max(start, 0), len(data))
        cdef const uint8_t* end = text + len(data)
        cdef const uint8_t* line_end
        cdef const uint8_t* stop
        cdef int32_t row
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
                row = self.wanted(at, stop)
                if row >= 0:
                    self.parse_row(row, stop, line_end)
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
        cdef int32_t row
        with nogil:
            while True:
                space = find_byte(at, end, b" ")
                if end - space <= size:
                    break
                row = self.wanted(at + (at[0] == b"\n"), space)
                if row >= 0:
                    memcpy(self.vectors + row * self.dimensions, space + 1, size)
                    self.is_found[row] = True
                self.rows += 1
                at = space + 1 + size
        return at - text
