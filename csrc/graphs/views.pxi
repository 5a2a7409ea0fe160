# The views of graphs that the fine-grained scores compare.

cimport cython
from cpython cimport array
from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy

from shared.arrays cimport new_array
from shared.graph cimport (
    ATTRIBUTE,
    INSTANCE,
    RELATION,
    REVERSED_ATTRIBUTE,
    TOP,
    Extent,
    Extents,
    Graph,
    Triple,
    Triples,
    graph_at,
    push_extent,
    reserve_triples,
)
from shared.keys cimport Key, Spelling, decoded, make_key, number_key, spelling, spelling_of
from shared.memory cimport Arena, Words, free_arena, reset_arena, take, take_zeroed
from shared.vocabulary cimport Vocabulary, count_ids, find_id, free_vocabulary, intern, restart_ids

cpdef enum View:
    UNLABELED
    WITHOUT_SENSES
    REENTRANCIES
    ARGUMENTS

cdef enum:
    SEVERAL = -1


cdef inline bint sorts_after(Spelling one, Spelling other) noexcept nogil:
    cdef int order = memcmp(one.bytes, other.bytes, min(one.size, other.size))
    return order > 0 if order else one.size > other.size


cdef inline Py_ssize_t digits_start(Spelling word) noexcept nogil:
    """Where the digits at its end start."""
    while word.size and b"0" <= word.bytes[word.size - 1] <= b"9":
        word.size -= 1
    return word.size


@cython.final
cdef class Views:
    """Views(reader, tests, golds, pairs): of so many graphs from each of those two numbers on."""

    cdef TripleBuilder reader
    cdef Py_ssize_t tests, golds, pairs
    cdef int32_t* by_label
    cdef Triples triples
    cdef Extents extents
    cdef Vocabulary ids
    cdef Words store
    cdef Arena arena

    def __cinit__(
        self, TripleBuilder reader not None, Py_ssize_t tests, Py_ssize_t golds, Py_ssize_t pairs
    ):
        if min(tests, golds, pairs) < 0 or max(tests, golds) + pairs > len(reader):
            raise IndexError("there are not so many graphs")
        self.reader, self.tests, self.golds, self.pairs = reader, tests, golds, pairs

    def __dealloc__(self):
        free(self.by_label)
        free(self.triples.data)
        free(self.extents.data)
        free(self.store.data)
        free_vocabulary(&self.ids)
        free_arena(&self.arena)

    cdef int begin(self) except -1:
        self.triples.size = self.extents.size = 0
        free(self.by_label)
        self.by_label = <int32_t*>calloc(count_ids(&self.reader.labels) + 1, sizeof(int32_t))
        if self.by_label == NULL:
            raise MemoryError
        return restart_ids(&self.ids, 255)

    cdef Graph graph(self, Py_ssize_t number) noexcept nogil:
        """The test graphs come first, and then the gold ones."""
        number += self.tests if number < self.pairs else self.golds - self.pairs
        return graph_at(self.reader.triples.data, self.reader.graphs.data[number])

    cdef Spelling label(self, int32_t label) noexcept nogil:
        return spelling(self.reader.labels.keys.data + label - 1, &self.reader.labels.store)

    cdef int32_t role(self, bytes name) except -1:
        """0 if no graph has it."""
        cdef Key key
        make_key(&key, &self.store, spelling_of(name))
        return find_id(&self.reader.labels, key, &self.store)

    cdef int32_t* concepts(self, Graph graph) except NULL nogil:
        """By node. This ends the arena's earlier allocations."""
        cdef int32_t i
        reset_arena(&self.arena)
        cdef int32_t* concepts = <int32_t*>take(&self.arena, graph.nodes, sizeof(int32_t))
        for i in range(graph.size):
            if graph.triples[i].kind == INSTANCE:
                concepts[graph.triples[i].source] = graph.triples[i].target
        return concepts

    cdef int32_t without_sense(self, int32_t label) except -1 nogil:
        """An odd number for each stem that has a sense, and an even one for any other label."""
        cdef Spelling word = self.label(label)
        cdef Py_ssize_t size = digits_start(word) - 1
        cdef Key key
        if not 0 < size < word.size - 1 or word.bytes[size] != b"-":
            return 2 * label
        make_key(&key, &self.store, Spelling(word.bytes, size))
        return 2 * intern(&self.ids, key, &self.store) + 1

    cdef int32_t relabel(self, Triple* out, Graph graph, View view) except -1 nogil:
        cdef int32_t i, concept
        for i in range(graph.size):
            out[i], concept = graph.triples[i], graph.triples[i].target
            if view == UNLABELED:
                out[i].role = 0
            elif concept and (out[i].kind == INSTANCE or out[i].kind == TOP):
                if not self.by_label[concept]:
                    self.by_label[concept] = self.without_sense(concept)
                out[i].target = self.by_label[concept]
        return graph.size

    cdef int32_t select(self, Triple* out, Graph* graph, View view) except -1 nogil:
        """The view's edges, their end nodes, and an attribute for each source and role.

        The attribute's value is the target's concept; of several, the one that sorts last.
        """
        cdef const int32_t* concepts = self.concepts(graph[0])
        cdef int32_t* parents = <int32_t*>take_zeroed(&self.arena, 2 * graph.nodes, sizeof(int32_t))
        cdef int32_t* numbers = parents + graph.nodes  # of the nodes that are kept, from 1
        cdef Triple* attributes = <Triple*>take(&self.arena, graph.size, sizeof(Triple))
        cdef int32_t i, end, node, concept, group, size = 0, nodes = 0, groups = 0
        cdef Triple edge
        cdef Spelling role
        for i in range(graph.size):
            edge = graph.triples[i]
            if edge.kind == RELATION and parents[edge.target] != edge.source + 1:
                parents[edge.target] = SEVERAL if parents[edge.target] else edge.source + 1
        restart_ids(&self.ids, 7)
        for i in range(graph.size):
            edge = graph.triples[i]
            if edge.kind != RELATION or (view == REENTRANCIES and parents[edge.target] != SEVERAL):
                continue
            role, concept = self.label(edge.role), concepts[edge.target]
            if view == ARGUMENTS and (role.size < 3 or memcmp(role.bytes, <char*>"arg", 3)):
                continue
            for end in range(2):
                node = edge.target if end else edge.source
                if not numbers[node]:
                    out[size] = Triple(INSTANCE, nodes, 0, concepts[node])
                    size, nodes, numbers[node] = size + 1, nodes + 1, nodes + 1
            node = numbers[edge.source] - 1
            out[size] = Triple(RELATION, node, edge.role, numbers[edge.target] - 1)
            size += 1
            group = intern(&self.ids, number_key(<Py_ssize_t>node << 32 | edge.role), NULL) - 1
            if group == groups or sorts_after(
                self.label(concept), self.label(attributes[group].target)
            ):
                attributes[group] = Triple(ATTRIBUTE, node, edge.role, concept)
                groups = max(groups, group + 1)
        memcpy(out + size, attributes, groups * sizeof(Triple))
        graph.nodes = nodes
        return size + groups

    def graphs(self, View view):
        """Triples and extents, as an Aligner takes them."""
        cdef Py_ssize_t number
        cdef int32_t size
        cdef Graph graph
        cdef Triple* out
        self.begin()
        with nogil:
            for number in range(2 * self.pairs):
                graph = self.graph(number)
                reserve_triples(&self.triples, 2 * graph.size + 1)
                out = self.triples.data + self.triples.size
                if view == UNLABELED or view == WITHOUT_SENSES:
                    size = self.relabel(out, graph, view)
                else:
                    size = self.select(out, &graph, view)
                push_extent(&self.extents, Extent(self.triples.size, size, 0, graph.nodes))
                self.triples.size += size
        return graph_arrays(&self.triples, &self.extents)

    def overlap(self, bytes role=None, bint values=False):
        """Columns of counts for each pair's sets of concepts: all, or those that have the role.

        With `values`, the sets are of the role's constants instead.
        """
        cdef int32_t wanted = 0 if role is None else self.role(role) or -1
        cdef int32_t i, side, label, mark
        cdef Py_ssize_t pair
        cdef const int32_t* concepts
        cdef long long* columns[3]
        cdef Graph graph
        cdef Triple triple
        counts = [array.clone(new_array("q", 0), self.pairs, True) for _ in range(3)]
        for i in range(3):
            columns[i] = (<array.array>counts[i]).data.as_longlongs
        self.begin()
        with nogil:
            for pair in range(self.pairs if wanted >= 0 else 0):
                for side in range(2):
                    graph, mark = self.graph(pair + side * self.pairs), 2 * pair + side + 2
                    concepts = self.concepts(graph)
                    for i in range(graph.size):
                        triple = graph.triples[i]
                        if triple.role != wanted or triple.kind == REVERSED_ATTRIBUTE:
                            continue
                        label = triple.target if values else concepts[triple.source]
                        if (values and triple.kind != ATTRIBUTE) or self.by_label[label] == mark:
                            continue
                        if side and self.by_label[label] == mark - 1:
                            columns[0][pair] += 1
                        columns[1 + side][pair] += 1
                        self.by_label[label] = mark
        return *counts, counts[0][:]

    def names(self):
        """For each graph that has any, by its number: its set of (concept's id, name).

        A name is a constant, or the :op constants of a node in their order.
        """
        cdef int32_t i, name = self.role(b"name")
        cdef Py_ssize_t number
        cdef const int32_t* concepts = NULL
        cdef Graph graph
        cdef Triple triple
        found = {}
        for number in range(2 * self.pairs if name else 0):
            graph, joined = self.graph(number), None
            for i in range(graph.size):
                triple = graph.triples[i]
                if triple.role == name and triple.kind != REVERSED_ATTRIBUTE:
                    if joined is None:
                        concepts, joined = self.concepts(graph), self.joined_ops(graph)
                        found[number] = set()
                    if triple.kind == RELATION:
                        text = joined.get(triple.target, "")
                    else:
                        text = decoded(self.label(triple.target))
                    found[number].add((concepts[triple.source], text))
        return found

    cdef dict joined_ops(self, Graph graph):
        cdef int32_t i
        cdef Spelling role
        cdef dict ops = {}
        for i in range(graph.size):
            if graph.triples[i].kind == ATTRIBUTE:
                role = self.label(graph.triples[i].role)
                if digits_start(role) == 2 < role.size <= 11 and role.bytes[:2] == b"op":
                    op = int(role.bytes[2:role.size]), decoded(self.label(graph.triples[i].target))
                    ops.setdefault(graph.triples[i].source, []).append(op)
        return {node: " ".join([word for _, word in sorted(some)]) for node, some in ops.items()}
