# Tables and references as arrays of token ids, ready for any number of predictions.

cimport cython
from cpython cimport array
from cpython.ref cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from parent.example cimport Example, Texts
from shared.arrays cimport new_array
from shared.buffers cimport Indices, indices_of
from shared.digest cimport joined, placed, token_digest
from shared.keys cimport decoded, scramble, spelling
from shared.memory cimport Ints, Sizes, push_size, reserve_ints
from shared.portable cimport load_word
from shared.vocabulary cimport Vocabulary, begin_ids, count_ids, free_vocabulary, intern_all

from semgauge.errors import ItemError


cdef struct Extent:            # where an Example lies in a Gold
    Py_ssize_t first_key, first_entry, first_reference, end
    int32_t id_count, supported
    int32_t own_references     # less any padding
    uint64_t digest            # 0 until it is asked for
    uint64_t unordered_digest  # the same for any order of its references


cdef struct Traits:            # what `describe` says of an example
    int32_t entries, references, reference_tokens


cdef int refuse_no_reference(Py_ssize_t example) except -1 with gil:
    raise ItemError("the example has no reference", example)


cdef inline uint64_t text_digest(Example example, Texts texts, Py_ssize_t text) noexcept nogil:
    cdef uint64_t digest = 0
    cdef Py_ssize_t i
    for i in range(texts.bounds[text], texts.bounds[text + 1]):
        digest = scramble(digest ^ digest >> 32) + token_digest(example.keys[texts.ids[i] - 1])
    return joined(digest, 0)


cdef uint64_t unordered_digest(Example example) noexcept nogil:
    """Ids follow the order of the references, so this one is of the tokens themselves."""
    cdef uint64_t digest = 0
    cdef Py_ssize_t i
    for i in range(example.supported):
        digest += token_digest(example.keys[i])
    for i in range(example.entries.count):
        digest = joined(digest, text_digest(example, example.entries, i))
    digest = joined(digest, 0)
    for i in range(example.references.count):
        digest += text_digest(example, example.references, i)
    return digest


@cython.final
cdef class Gold:
    """Gold(tables, references, support, tables_support, padding, padded_count, needs_references)

    Entries come from `tables`. A token is supported if it is in a column of `support`, or, with
    `tables_support`, in an entry. An example with fewer than `padded_count` references also gets
    the first example of `padding` as one. Unless it `needs_references`, one with none gets an empty
    one, which adds nothing to precision and takes nothing from recall.
    """

    cdef Vocabulary vocabulary
    cdef Ints ids
    cdef Sizes text_bounds
    cdef Extent* extents
    cdef Py_ssize_t count

    def __cinit__(
        self,
        Column tables not None,
        tuple references not None,
        tuple support=(),
        bint tables_support=True,
        Column padding=None,
        Py_ssize_t padded_count=0,
        bint needs_references=True,
    ):
        cdef PyObject** reference_columns = PySequence_Fast_ITEMS(references)
        cdef PyObject** support_columns = PySequence_Fast_ITEMS(support)
        cdef Py_ssize_t reference_count = len(references), support_count = len(support)
        cdef Py_ssize_t example, k, tokens
        cdef Extent* extent
        cdef Column column
        self.count = len(tables)
        for column in references + support:
            if len(column) != self.count:
                raise ValueError("columns of unequal length")
        if padded_count and not padding:
            raise ValueError("no padding")
        self.extents = <Extent*>calloc(self.count + 1, sizeof(Extent))
        if self.extents == NULL:
            raise MemoryError
        with nogil:
            push_size(&self.text_bounds, 0)
            for example in range(self.count):
                extent = self.extents + example
                tokens = count_tokens(tables, example)
                begin_ids(&self.vocabulary, min(tokens + 32, 255))
                extent.first_key = self.vocabulary.first
                for k in range(support_count):
                    self.add_ids(<Column>support_columns[k], example)
                extent.supported = count_ids(&self.vocabulary)
                extent.first_entry = self.text_bounds.size - 1
                self.add_texts(tables, example)
                if tables_support:
                    extent.supported = count_ids(&self.vocabulary)
                extent.first_reference = self.text_bounds.size - 1
                for k in range(reference_count):
                    self.add_texts(<Column>reference_columns[k], example)
                extent.own_references = self.text_bounds.size - 1 - extent.first_reference
                if not extent.own_references:
                    if needs_references:
                        refuse_no_reference(example)
                    push_size(&self.text_bounds, self.ids.size)
                # Further copies of the padding would score the same.
                if extent.own_references < padded_count:
                    self.add_texts(padding, 0)
                extent.end = self.text_bounds.size - 1
                extent.id_count = count_ids(&self.vocabulary)

    def __dealloc__(self):
        free_vocabulary(&self.vocabulary)
        free(self.ids.data)
        free(self.text_bounds.data)
        free(self.extents)

    def __len__(self):
        return self.count

    cdef int add_texts(self, Column column, Py_ssize_t example) except -1 nogil:
        cdef Py_ssize_t first = first_token(column, example), count = count_tokens(column, example)
        cdef Py_ssize_t text
        self.add_ids(column, example)
        for text in range(
            column.example_bounds.data[example], column.example_bounds.data[example + 1]
        ):
            push_size(&self.text_bounds, self.ids.size + column.text_bounds.data[text + 1] - first)
        self.ids.size += count
        return 0

    cdef int add_ids(self, Column column, Py_ssize_t example) except -1 nogil:
        """Give an example's tokens ids, and write those just past the ones that are kept."""
        cdef Py_ssize_t count = count_tokens(column, example)
        reserve_ints(&self.ids, count)
        return intern_all(
            &self.vocabulary,
            self.ids.data + self.ids.size,
            column.keys.data + first_token(column, example),
            count,
            &column.store,
        )

    cdef Example example(self, Py_ssize_t index) noexcept nogil:
        cdef const Extent* extent = self.extents + index
        return Example(
            self.vocabulary.keys.data + extent.first_key,
            extent.id_count,
            extent.supported,
            Texts(
                self.ids.data,
                self.text_bounds.data + extent.first_entry,
                extent.first_reference - extent.first_entry,
            ),
            Texts(
                self.ids.data,
                self.text_bounds.data + extent.first_reference,
                extent.end - extent.first_reference,
            ),
        )

    cdef uint64_t digest(self, Py_ssize_t index) noexcept nogil:
        cdef Example example = self.example(index)
        cdef const Py_ssize_t* bounds = example.entries.bounds  # the references' follow them
        cdef Py_ssize_t i, texts = example.entries.count + example.references.count
        cdef uint64_t tokens = 0, ids = 0, ends
        for i in range(example.id_count):
            tokens += token_digest(example.keys[i]) * (2 * i + 1)
        # Two ids at a time.
        for i in range(bounds[0], bounds[texts] - 1, 2):
            ids = (ids << 23 | ids >> 41) + scramble(load_word(<uint8_t*>(example.entries.ids + i)))
        ends = example.entries.ids[bounds[texts] - 1]
        for i in range(texts):
            ends = scramble(ends) + bounds[i + 1] - bounds[0]
        return joined(
            joined(joined(tokens, ids), ends), example.entries.count << 32 | example.supported
        )

    def describe(self, Py_ssize_t first, examples=None):
        """The digest of these examples (by default all), as the items from number `first` on.

        With it come the unordered digest, and the Traits of each as a flat array.
        """
        cdef bint in_order = examples is None
        cdef Indices chosen = Indices(NULL, self.count) if in_order else indices_of(examples)
        cdef Py_ssize_t item, index, count = chosen.size
        cdef array.array traits = new_array("i", count * sizeof(Traits) // sizeof(int))
        cdef Traits* rows = <Traits*>traits.data.as_voidptr
        cdef const Py_ssize_t* bounds
        cdef Extent* extent
        cdef uint64_t total = 0, unordered_total = 0
        with nogil:
            for item in range(count):
                index = item if in_order else chosen.data[item]
                if not 0 <= index < self.count:
                    with gil:
                        raise IndexError(index)
                extent = self.extents + index
                if not extent.digest:
                    extent.digest = extent.unordered_digest = self.digest(index)
                    if extent.own_references > 1:
                        extent.unordered_digest = unordered_digest(self.example(index))
                unordered_total += placed(extent.unordered_digest, first + item)
                total += placed(extent.digest, first + item)
                bounds = self.text_bounds.data + extent.first_reference
                rows[item] = Traits(
                    extent.first_reference - extent.first_entry,
                    extent.own_references,
                    bounds[extent.own_references] - bounds[0],
                )
        return total, unordered_total, traits

    def references(self, Py_ssize_t index):
        """An example's references, each a list of tokens."""
        if not 0 <= index < self.count:
            raise IndexError(index)
        cdef Example example = self.example(index)
        cdef Texts texts = example.references
        return [
            [
                decoded(spelling(example.keys + texts.ids[i] - 1, &self.vocabulary.store))
                for i in range(texts.bounds[text], texts.bounds[text + 1])
            ]
            for text in range(texts.count)
        ]
