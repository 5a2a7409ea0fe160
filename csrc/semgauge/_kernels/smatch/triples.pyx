"""Builds the triples of graphs from their nodes and roles, by the rules of a convention."""

from cpython cimport array
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memchr, strlen

from semgauge._kernels.arrays cimport ints_array, new_array, sizes_array
from semgauge._kernels.digest cimport placed, token_digest
from semgauge._kernels.keys cimport (
    Key, Spelling, lower_key, make_key, next_key, spelling_of
)
from semgauge._kernels.memory cimport Words, push_int, push_size, reserve_ints
from semgauge._kernels.random cimport avalanche
from semgauge._kernels.smatch.graph cimport (
    ATTRIBUTE, INSTANCE, NODE_LIMIT, RELATION, REVERSED_ATTRIBUTE, TOP, TRIPLE_LIMIT, Triple
)
from semgauge._kernels.spaces cimport find_space, skip_spaces
from semgauge._kernels.vocabulary cimport (
    begin_ids, count_ids, find_id, free_vocabulary, intern, spelled_keys
)

MAX_NODES = NODE_LIMIT
MAX_TRIPLES = TRIPLE_LIMIT

cdef enum:
    DROPPED = -1  # the kind of a triple that the convention leaves out


cdef inline bint ends_with(Spelling word, const char* suffix, bint any_case) noexcept nogil:
    cdef Py_ssize_t i, size = strlen(suffix)
    cdef uint8_t byte
    if word.size < size:
        return False
    for i in range(size):
        byte = word.bytes[word.size - size + i]
        if any_case and b"A" <= byte <= b"Z":
            byte |= 0x20
        if byte != suffix[i]:
            return False
    return True


cdef inline bint is_word(Spelling word, const char* expected, bint any_case) noexcept nogil:
    return <size_t>word.size == strlen(expected) and ends_with(word, expected, any_case)


cdef inline bint only_looks_reversed(Spelling role, bint any_case) noexcept nogil:
    return (
        is_word(role, "consist-of", any_case)
        or is_word(role, "prep-on-behalf-of", any_case)
        or is_word(role, "prep-out-of", any_case)
    )


cdef int make_unescaped_key(Key* key, Words* store, Spelling text) except -1 with gil:
    cdef bytes plain = text.bytes[:text.size]
    plain = b"\\".join([part.replace(b'\\"', b'"') for part in plain.split(b"\\\\")])
    return make_key(key, store, spelling_of(plain))


cdef inline int32_t label(TripleBuilder builder, Spelling word, bint quoted) except -1 nogil:
    cdef Key key
    while builder.original_faults and word.size and word.bytes[word.size - 1] == b"_":
        word.size -= 1
    if quoted and memchr(word.bytes, b"\\", word.size) != NULL:
        make_unescaped_key(&key, &builder.scratch, word)
    else:
        make_key(&key, &builder.scratch, word)
    lower_key(&key, &builder.scratch)
    return intern(&builder.labels, key, &builder.scratch)


cdef inline uint64_t label_digest(TripleBuilder builder, int32_t label) noexcept nogil:
    return token_digest(builder.labels.keys.data[label - 1]) if label else 0


cdef inline int add_triple(TripleBuilder builder, Triple triple) except -1 nogil:
    reserve_ints(&builder.triples, 4)
    (<Triple*>(builder.triples.data + builder.triples.size))[0] = triple
    builder.triples.size += 4
    return 0


cdef inline Triple relation(int32_t source, int32_t meaning, int32_t target) noexcept nogil:
    if meaning & 1:
        source, target = target, source
    return Triple(RELATION, source, meaning >> 1, target)


cdef inline Triple attribute(
    TripleBuilder builder, int32_t source, int32_t meaning, int32_t value
) noexcept nogil:
    cdef int32_t kind = ATTRIBUTE
    if meaning & 1:
        kind = DROPPED if builder.original_faults else <int32_t>REVERSED_ATTRIBUTE
    return Triple(kind, source, meaning >> 1, value)


cdef class TripleBuilder:
    """TripleBuilder(original_faults, role_exceptions, top_has_concept, kinds)

    `original_faults` reads as smatch 1.0.4 does. With `role_exceptions`, :mod is :domain reversed
    and three roles in -of are plain. `kinds` has a bit for each kind of triple to keep.

    Each Spelling passed in lies in a bytes object, as make_key needs.
    """

    def __cinit__(
        self, bint original_faults, bint role_exceptions, bint top_has_concept, int kinds
    ):
        self.original_faults, self.role_exceptions = original_faults, role_exceptions
        self.top_has_concept, self.kinds = top_has_concept, kinds
        begin_ids(&self.labels, 31)
        begin_ids(&self.roles, 15)

    def __dealloc__(self):
        free_vocabulary(&self.labels)
        free_vocabulary(&self.variables)
        free_vocabulary(&self.roles)
        free(self.role_meanings.data)
        free(self.triples.data)
        free(self.graphs.data)
        free(self.reentrancies.data)
        free(self.scratch.data)
        free(self.symbols.data)
        free(self.symbol_places.data)

    def __len__(self):
        return self.graphs.size // 4

    cdef int begin_graph(self) except -1 nogil:
        self.first_triple = self.triples.size // 4
        self.scratch.size = self.symbols.size = self.symbol_places.size = 0
        return begin_ids(&self.variables, 31)

    cdef int32_t add_node(self, Spelling variable, Spelling concept, bint quoted) except -2 nogil:
        """The new node, or -1 if the variable has one already."""
        cdef int32_t node = count_ids(&self.variables)
        cdef Key key
        make_key(&key, &self.scratch, variable)
        if intern(&self.variables, key, &self.scratch) <= node:
            return -1
        add_triple(self, Triple(INSTANCE, node, 0, label(self, concept, quoted)))
        return node

    cdef int32_t role_meaning(self, Spelling role) except -1 nogil:
        """Twice the label of a role (written without its colon), plus 1 if it runs backwards."""
        cdef Key key
        cdef int32_t known
        cdef bint backwards = False, any_case = not self.original_faults
        cdef const char* padded_domain = "                domain"
        make_key(&key, &self.scratch, role)
        known = intern(&self.roles, key, &self.scratch)
        if known <= self.role_meanings.size:
            return self.role_meanings.data[known - 1]
        while role.size > 3 and ends_with(role, "-of", any_case):
            if self.role_exceptions and only_looks_reversed(role, any_case):
                break
            role.size -= 3
            backwards = not backwards
            if self.original_faults:
                break
        if self.role_exceptions and is_word(role, "mod", any_case):
            if not (self.original_faults and backwards):
                role = Spelling(<const uint8_t*>padded_domain + 16, 6)
                backwards = not backwards
        push_int(&self.role_meanings, 2 * label(self, role, False) + backwards)
        return self.role_meanings.data[known - 1]

    cdef int add_relation(self, int32_t source, int32_t meaning, int32_t target) except -1 nogil:
        return add_triple(self, relation(source, meaning, target))

    cdef int add_value(
        self, int32_t source, int32_t meaning, Spelling value, bint quoted
    ) except -1 nogil:
        """Add a role whose value is a constant or, unless it is quoted, perhaps a variable."""
        cdef const uint8_t* end = value.bytes + value.size
        if quoted and self.original_faults:
            value.bytes = skip_spaces(value.bytes, end)
            value.size = find_space(value.bytes, end) - value.bytes
            quoted = value.bytes + value.size == end  # cutting a string loses its closing quote
        if not quoted:
            make_key(next_key(&self.symbols), &self.scratch, value)
            push_int(&self.symbol_places, self.triples.size // 4 - self.first_triple)
            push_int(&self.symbol_places, meaning)
        return add_triple(self, attribute(self, source, meaning, label(self, value, quoted)))

    cdef int end_graph(self, int32_t root) except -1 nogil:
        cdef Triple* triples = <Triple*>self.triples.data
        cdef Triple* triple
        cdef Py_ssize_t i, kept = self.first_triple
        cdef int32_t target, root_concept = 0, edges = 0
        for i in range(self.symbols.size):
            target = find_id(&self.variables, self.symbols.data[i], &self.scratch)
            if target:
                triple = triples + self.first_triple + self.symbol_places.data[2 * i]
                triple[0] = relation(triple.source, self.symbol_places.data[2 * i + 1], target - 1)
        for i in range(self.first_triple, self.triples.size // 4):
            edges += triples[i].kind == RELATION
            if self.top_has_concept and triples[i].kind == INSTANCE and triples[i].source == root:
                root_concept = triples[i].target
            if triples[i].kind != DROPPED and self.kinds >> triples[i].kind & 1:
                triples[kept] = triples[i]
                kept += 1
        self.triples.size = 4 * kept
        if root >= 0 and self.kinds >> TOP & 1:
            add_triple(self, Triple(TOP, root, 0, root_concept))
        push_int(&self.reentrancies, max(edges + 1 - max(count_ids(&self.variables), 1), 0))
        push_size(&self.graphs, self.first_triple)
        push_size(&self.graphs, self.triples.size // 4 - self.first_triple)
        push_size(&self.graphs, self.variables.first)
        return push_size(&self.graphs, count_ids(&self.variables))

    cdef int drop_graph(self) except -1 nogil:
        """End the graph as one with no nodes."""
        self.triples.size = 4 * self.first_triple
        self.begin_graph()
        return self.end_graph(-1)

    cdef bint is_too_large(self) noexcept nogil:
        return (
            count_ids(&self.variables) > NODE_LIMIT
            or self.triples.size // 4 - self.first_triple >= TRIPLE_LIMIT
        )

    def arrays(self):
        """The triples and the graphs' extents, as flat arrays with four numbers for each."""
        return ints_array(&self.triples), sizes_array(&self.graphs)

    def describe(self, Py_ssize_t start, Py_ssize_t first):
        """The digest of the graphs from `start` on, as the items from number `first` on.

        With it comes a flat array of two numbers for each: its nodes, and its reentrancies.
        """
        cdef Py_ssize_t item, i, count = len(self) - start
        if start < 0 or count < 0:
            raise IndexError(start)
        cdef array.array traits = new_array("i", 2 * count)
        cdef int* row = traits.data.as_ints
        cdef const Py_ssize_t* extent
        cdef Triple triple
        cdef uint64_t digest, target, total = 0
        with nogil:
            for item in range(count):
                extent = self.graphs.data + 4 * (start + item)
                row[0], row[1], digest = extent[3], self.reentrancies.data[start + item], 0
                for i in range(extent[0], extent[0] + extent[1]):
                    triple = (<Triple*>self.triples.data)[i]
                    target = triple.target
                    if triple.kind != RELATION:
                        target = label_digest(self, triple.target)
                    digest += avalanche(
                        3 * label_digest(self, triple.role)
                        + target
                        + (<uint64_t>(triple.source << 3 | triple.kind) << 32)
                    )
                total += placed(digest, first + item)
                row += 2
        return total, traits

    def label_names(self):
        """The labels by id; 0 is the empty one."""
        return [""] + spelled_keys(&self.labels, 0, count_ids(&self.labels))

    def variable_names(self, Py_ssize_t graph):
        """A graph's variables, by node."""
        if not 0 <= graph < len(self):
            raise IndexError(graph)
        return spelled_keys(
            &self.variables, self.graphs.data[4 * graph + 2], self.graphs.data[4 * graph + 3]
        )
