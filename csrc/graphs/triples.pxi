# Builds the triples of graphs from their nodes and roles, by the rules of a convention.

cimport cython
from cpython cimport array
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memchr, strlen

from graphs.rewriting cimport DROPPED, Reification, Reifications, Role, dereify, drop_repeats
from shared.arrays cimport copied_array, new_array
from shared.digest cimport placed, token_digest
from shared.graph cimport (
    ATTRIBUTE,
    INSTANCE,
    NODE_LIMIT,
    RELATION,
    REVERSED_ATTRIBUTE,
    TOP,
    TRIPLE_LIMIT,
    Extent,
    Extents,
    Triple,
    Triples,
    push_extent,
    push_triple,
)
from shared.keys cimport (
    LONG, Key, Spelling, key_ending_at, lower_key, make_key, same_token, short_hash, spelling_of
)
from shared.memory cimport Arena, Ints, Words, free_arena, push_int, with_room
from shared.random cimport avalanche
from shared.spaces cimport find_space, skip_spaces
from shared.vocabulary cimport (
    Vocabulary, begin_ids, count_ids, find_id, free_vocabulary, intern, spelled_keys
)

MAX_NODES = NODE_LIMIT
MAX_TRIPLES = TRIPLE_LIMIT


cdef struct Rules:   # src/semgauge/smatch/conventions.py says what these mean
    bint top, top_has_concept, turns_roles, plain_of_roles, mod_is_domain, original_faults
    bint any_graph, drops_repeats, drops_quotes, depth_in_labels


cdef struct Roles:   # a vector, like those of memory.pxd
    Role* data
    Py_ssize_t size, capacity


cdef struct Symbol:  # a value that may turn out to be a variable
    Key key
    Role role
    Py_ssize_t triple


cdef struct Symbols:
    Symbol* data
    Py_ssize_t size, capacity


cdef struct Traits:  # what `describe` says of a graph
    int32_t nodes, reentrancies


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


cdef int make_edited_key(
    Key* key, Words* store, Spelling text, bint quoted, bint drops_quotes
) except -1 with gil:
    cdef bytes plain = text.bytes[:text.size]
    if quoted:
        plain = b"\\".join([part.replace(b'\\"', b'"') for part in plain.split(b"\\\\")])
    if drops_quotes:
        plain = plain.translate(None, b"\"'")
    return make_key(key, store, spelling_of(plain))


cdef inline bint has_quick_key(Spelling word, const uint8_t* text) noexcept nogil:
    return word.size < LONG and word.bytes + word.size - text >= 16


cdef inline int32_t id_at_a_glance(
    const Vocabulary* vocabulary, Spelling word, const uint8_t* text
) noexcept nogil:
    """The id of a short word that is in the first slot where it could be, as most are; else 0."""
    if not has_quick_key(word, text):
        return 0
    cdef Key key = key_ending_at(word.bytes + word.size, word.size)
    cdef int32_t found = vocabulary.index.slots.data[short_hash(key) >> vocabulary.index.shift]
    if found and same_token(key, NULL, vocabulary.keys.data[found - 1], NULL):
        return found
    return 0


cdef inline int32_t label_within(
    TripleBuilder builder, Spelling word, bint quoted, const uint8_t* text
) except -1 nogil:
    """A bare word that spells a known label needs no editing."""
    cdef int32_t known = 0 if quoted else id_at_a_glance(&builder.labels, word, text)
    return known or label(builder, word, quoted)


cdef int32_t label(TripleBuilder builder, Spelling word, bint quoted) except -1 nogil:
    cdef Key key
    while builder.rules.original_faults and word.size and word.bytes[word.size - 1] == b"_":
        word.size -= 1
    if (
        quoted and memchr(word.bytes, b"\\", word.size) != NULL
        or builder.rules.drops_quotes and memchr(word.bytes, b"'", word.size) != NULL
    ):
        make_edited_key(&key, &builder.scratch, word, quoted, builder.rules.drops_quotes)
    else:
        make_key(&key, &builder.scratch, word)
    lower_key(&key, &builder.scratch)
    return intern(&builder.labels, key, &builder.scratch)


cdef inline uint64_t label_digest(TripleBuilder builder, int32_t label) noexcept nogil:
    return token_digest(builder.labels.keys.data[label - 1]) if label else 0


cdef inline Triple relation(int32_t source, Role role, int32_t target) noexcept nogil:
    if role.backwards:
        source, target = target, source
    return Triple(RELATION, source, role.label, target)


cdef inline Triple attribute(
    TripleBuilder builder, int32_t source, Role role, int32_t value
) noexcept nogil:
    cdef int32_t kind = ATTRIBUTE
    if role.backwards:
        kind = DROPPED if builder.rules.original_faults else <int32_t>REVERSED_ATTRIBUTE
    return Triple(kind, source, role.label, value)


cdef tuple graph_arrays(const Triples* triples, const Extents* extents):
    return (
        copied_array("i", triples.data, triples.size * sizeof(Triple)),
        copied_array("q", extents.data, extents.size * sizeof(Extent)),
    )


cdef class TripleBuilder:
    """TripleBuilder(convention, kinds), where `kinds` has a bit for each kind of triple to keep.

    The byte after each Spelling passed in is readable, as make_key needs. So is all from
    `text`, where a method takes that, up to the Spelling.
    """

    cdef Rules rules
    cdef Reifications reifications
    cdef int kinds

    cdef Vocabulary labels
    cdef Vocabulary variables  # a set of ids for each graph; a node is its variable's id - 1
    cdef Vocabulary roles      # as written
    cdef Roles role_meanings   # for each of those
    cdef Triples triples
    cdef Extents graphs
    cdef Ints reentrancies     # for each: its edges, less those of a tree
    cdef Words scratch         # the store of the current graph's keys
    cdef Symbols symbols       # of the current graph
    cdef Py_ssize_t first_triple
    cdef Py_ssize_t first_to_merge  # from this triple on, repeats are dropped; or -1
    cdef Vocabulary seen       # scratch, as is the arena
    cdef Arena arena

    def __cinit__(self, convention, int kinds, *_others):
        self.rules = Rules(
            convention.top,
            convention.top_has_concept,
            convention.turns_roles,
            convention.plain_of_roles,
            convention.mod_is_domain,
            convention.original_faults,
            convention.any_graph,
            convention.drops_repeats,
            convention.drops_quotes,
            convention.depth_in_labels,
        )
        self.kinds = kinds if self.rules.top else kinds & ~(1 << TOP)
        begin_ids(&self.labels, 15)
        begin_ids(&self.roles, 15)
        if convention.reifications:
            self.learn_reifications([list(map(str.encode, row)) for row in convention.reifications])

    cdef int learn_reifications(self, list rows) except -1:
        """Their concepts get the first labels, so that a comparison tells them from all others."""
        cdef Reifications* table = &self.reifications
        cdef Reification* entry
        table.data = <Reification*>with_room(NULL, &table.capacity, len(rows), sizeof(Reification))
        for row in rows:
            label(self, spelling_of(row[0]), False)
        table.size = count_ids(&self.labels)
        for concept, role, source, target in rows:
            entry = table.data + label(self, spelling_of(concept), False) - 1
            entry.role = self.learn_role(spelling_of(role))[0]
            entry.ends[0] = label(self, spelling_of(source), False)
            entry.ends[1] = label(self, spelling_of(target), False)
        return 0

    def __dealloc__(self):
        free_vocabulary(&self.labels)
        free_vocabulary(&self.variables)
        free_vocabulary(&self.roles)
        free_vocabulary(&self.seen)
        free_arena(&self.arena)
        free(self.reifications.data)
        free(self.role_meanings.data)
        free(self.triples.data)
        free(self.graphs.data)
        free(self.reentrancies.data)
        free(self.scratch.data)
        free(self.symbols.data)

    def __len__(self):
        return self.graphs.size

    cdef int begin_graph(self) except -1 nogil:
        self.first_triple = self.triples.size
        self.first_to_merge = self.first_triple if self.rules.drops_repeats else -1
        self.scratch.size = self.symbols.size = 0
        return begin_ids(&self.variables, 15)

    cdef int restart_graph(self) except -1 nogil:
        self.triples.size = self.first_triple
        return self.begin_graph()

    @cython.final
    cdef inline int32_t add_variable(self, Spelling variable, const uint8_t* text) except -1 nogil:
        """Its node, which is the next one unless the variable has one already."""
        cdef Key key
        if has_quick_key(variable, text):
            key = key_ending_at(variable.bytes + variable.size, variable.size)
        else:
            make_key(&key, &self.scratch, variable)
        return intern(&self.variables, key, &self.scratch) - 1

    @cython.final
    cdef inline int add_concept(
        self, int32_t node, Spelling concept, bint quoted, const uint8_t* text
    ) except -1 nogil:
        cdef int32_t own = label_within(self, concept, quoted, text)
        return push_triple(&self.triples, Triple(INSTANCE, node, 0, own))

    @cython.final
    cdef inline const Role* role_meaning(
        self, Spelling role, const uint8_t* text
    ) except NULL nogil:
        """Of a role written without its colon. The next call may move it."""
        cdef int32_t known = id_at_a_glance(&self.roles, role, text)
        if known:
            return self.role_meanings.data + known - 1
        return self.learn_role(role)

    @cython.final
    cdef const Role* learn_role(self, Spelling role) except NULL nogil:
        cdef Roles* meanings = &self.role_meanings
        cdef Key key
        cdef int32_t known
        cdef bint backwards = False, any_case = not self.rules.original_faults
        make_key(&key, &self.scratch, role)
        known = intern(&self.roles, key, &self.scratch)
        if known <= meanings.size:
            return meanings.data + known - 1
        while self.rules.turns_roles and role.size > 3 and ends_with(role, "-of", any_case):
            if self.rules.plain_of_roles and only_looks_reversed(role, any_case):
                break
            role.size -= 3
            backwards = not backwards
            if self.rules.original_faults:
                break
        if self.rules.mod_is_domain and is_word(role, "mod", any_case):
            if not (self.rules.original_faults and backwards):
                role = Spelling(<const uint8_t*>"domain", 6)
                backwards = not backwards
        meanings.data = <Role*>with_room(meanings.data, &meanings.capacity, known, sizeof(Role))
        meanings.data[known - 1] = Role(label(self, role, False), backwards)
        meanings.size = known
        return meanings.data + known - 1

    @cython.final
    cdef inline int add_relation(self, int32_t source, Role role, int32_t target) except -1 nogil:
        return push_triple(&self.triples, relation(source, role, target))

    @cython.final
    cdef int add_value(
        self, int32_t source, Role role, Spelling value, bint quoted, const uint8_t* text
    ) except -1 nogil:
        """Add a role whose value is a constant or, unless it is quoted, perhaps a variable."""
        cdef const uint8_t* end = value.bytes + value.size
        cdef Symbols* symbols = &self.symbols
        cdef Symbol* symbol
        if quoted and self.rules.original_faults:
            value.bytes = skip_spaces(value.bytes, end)
            value.size = find_space(value.bytes, end) - value.bytes
            quoted = value.bytes + value.size == end  # cutting a string loses its closing quote
        if not quoted:
            symbols.data = <Symbol*>with_room(
                symbols.data, &symbols.capacity, symbols.size + 1, sizeof(Symbol)
            )
            symbol = symbols.data + symbols.size
            symbol.role, symbol.triple = role, self.triples.size
            make_key(&symbol.key, &self.scratch, value)
            symbols.size += 1
        cdef int32_t constant = label_within(self, value, quoted, text)
        return push_triple(&self.triples, attribute(self, source, role, constant))

    cdef int end_graph(self, int32_t root) except -1 nogil:
        cdef Triple* triples = self.triples.data
        cdef Symbol symbol
        cdef Py_ssize_t i, kept = self.first_triple, size = self.triples.size - kept
        cdef int32_t source, target, root_concept = 0, edges = 0, nodes = count_ids(&self.variables)
        cdef int32_t dereified = 0
        cdef bint top_has_concept = self.rules.top_has_concept
        for i in range(self.symbols.size):
            symbol = self.symbols.data[i]
            target = find_id(&self.variables, symbol.key, &self.scratch) - 1
            if target >= 0:
                source = triples[symbol.triple].source
                triples[symbol.triple] = relation(source, symbol.role, target)
        if self.reifications.size:
            dereified = dereify(triples + kept, size, nodes, root, &self.reifications, &self.arena)
        if self.first_to_merge >= 0:
            drop_repeats(triples + kept, size, self.first_to_merge - kept, &self.seen)
        for i in range(self.first_triple, self.triples.size):
            edges += triples[i].kind == RELATION
            if top_has_concept and triples[i].kind == INSTANCE and triples[i].source == root:
                root_concept = triples[i].target
            if triples[i].kind != DROPPED and self.kinds >> triples[i].kind & 1:
                triples[kept] = triples[i]
                kept += 1
        self.triples.size = kept
        if root >= 0 and self.kinds >> TOP & 1:
            push_triple(&self.triples, Triple(TOP, root, 0, root_concept))
        push_int(&self.reentrancies, max(edges + 1 - max(nodes - dereified, 1), 0))
        kept = self.triples.size - self.first_triple
        return push_extent(
            &self.graphs, Extent(self.first_triple, kept, self.variables.first, nodes)
        )

    @cython.final
    cdef inline bint is_too_large(self) noexcept nogil:
        return (
            count_ids(&self.variables) > NODE_LIMIT
            or self.triples.size - self.first_triple >= TRIPLE_LIMIT
        )

    def arrays(self):
        """The triples and the graphs' extents, as an Aligner takes them."""
        return graph_arrays(&self.triples, &self.graphs)

    def describe(self, Py_ssize_t start, Py_ssize_t first):
        """The digest of the graphs from `start` on, as the items from number `first` on.

        With it comes the Traits of each, as a flat array.
        """
        cdef Py_ssize_t item, i, count = len(self) - start
        if start < 0 or count < 0:
            raise IndexError(start)
        cdef array.array traits = new_array("i", count * sizeof(Traits) // sizeof(int))
        cdef Traits* rows = <Traits*>traits.data.as_voidptr
        cdef Extent extent
        cdef Triple triple
        cdef uint64_t digest, target, total = 0
        with nogil:
            for item in range(count):
                extent, digest = self.graphs.data[start + item], 0
                rows[item] = Traits(extent.nodes, self.reentrancies.data[start + item])
                for i in range(extent.first_triple, extent.first_triple + extent.triples):
                    triple = self.triples.data[i]
                    target = triple.target
                    if triple.kind != RELATION:
                        target = label_digest(self, triple.target)
                    digest += avalanche(
                        3 * label_digest(self, triple.role)
                        + target
                        + (<uint64_t>(triple.source << 3 | triple.kind) << 32)
                    )
                total += placed(digest, first + item)
        return total, traits

    def label_names(self):
        """The labels by id; 0 is the empty one."""
        return [""] + spelled_keys(&self.labels, 0, count_ids(&self.labels))

    @property
    def node_count(self):
        """Of all the graphs, with those that were read of broken ones."""
        return self.variables.keys.size

    def triples_of(self, Py_ssize_t graph):
        """A graph's triples, each as (kind, source, role, target)."""
        if not 0 <= graph < len(self):
            raise IndexError(graph)
        cdef Extent extent = self.graphs.data[graph]
        cdef const Triple* rows = self.triples.data + extent.first_triple
        cdef Py_ssize_t i
        return [
            (rows[i].kind, rows[i].source, rows[i].role, rows[i].target)
            for i in range(extent.triples)
        ]

    def variable_names(self, Py_ssize_t graph):
        """A graph's variables, by node."""
        if not 0 <= graph < len(self):
            raise IndexError(graph)
        cdef Extent extent = self.graphs.data[graph]
        return spelled_keys(&self.variables, extent.first_node, extent.nodes)
