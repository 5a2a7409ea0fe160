# Reads SBN, the sequence notation of the Parallel Meaning Bank. docs/graphs.md has its rules.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdio cimport snprintf
from libc.stdlib cimport free

from graphs.rewriting cimport Role
from graphs.sbn_tokens cimport (
    CONNECTOR,
    INVERTED_ROLE,
    OPERATOR,
    PLAIN_ROLE,
    SYNSET,
    UNKNOWN,
    Token,
    Tokens,
    read_index,
    split_tokens,
    synset_size,
)
from shared.graph cimport ATTRIBUTE, INSTANCE, NODE_LIMIT, TRIPLE_LIMIT, Triple, push_triple
from shared.keys cimport Key, Spelling, make_key, number_key, spelling_of
from shared.memory cimport push_int, reset_arena, take, take_zeroed, with_room
from shared.vocabulary cimport Vocabulary, begin_ids, find_id, free_vocabulary, intern, restart_ids

SBN_KEYWORDS = {
    CONNECTOR: b"""ALTERNATION ATTRIBUTION COMMENTARY CONDITION CONJUNCTION CONSEQUENCE
        CONTINUATION CONTRAST ELABORATION EXPLANATION NECESSITY NEGATION POSSIBILITY PRECONDITION
        RESULT SOURCE""",
    OPERATOR: b"""ANA APX BOT EPR EQU ESU LEQ LES MOR NEQ STI STO SXN SXP SXY SY1 SY2 SZN SZP TAB
        TCT TIN TOP TPR TSU""",
    PLAIN_ROLE: b"""Affectee Affector Agent Asset Attribute Bearer Beneficiary Cause Causer
        ClockTime Co-Agent Co-Patient Co-Theme Colour Consumer Content Context Creator DayOfMonth
        DayOfWeek Decade Degree Destination Duration Equal Experiencer Extent FeatureOf Finish
        Frequency Goal Instance Instrument Location MadeOf Manner Material Measure MonthOfYear Name
        Of Operand Order Owner Part Participant Path Patient Pivot Player Precondition Product
        Proposition Quantity QuantityOf Recipient Result Role Source Start Stimulus Sub Theme Time
        Title Topic Unit User Value YearOfCentury""",
    INVERTED_ROLE: b"AttributeOf ColourOf ContentOf InstanceOf PartOf SubOf",
}

cdef enum SbnProblem:
    WELL_FORMED
    NO_TOKENS
    STRAY_TOKEN
    NO_ARGUMENT
    OPEN_NAME
    NO_SYNSET
    OPERATOR_ON_BOX
    NO_SUCH_NODE
    CYCLIC
    TOO_MANY

SBN_CAUSES = {
    NO_TOKENS: "there is no graph",
    STRAY_TOKEN: "expected a synset, a connector, a role or an operator, but found {}",
    NO_ARGUMENT: "{} has no argument",
    OPEN_NAME: "the name that starts with {} is not closed",
    NO_SYNSET: "{} stands before any synset",
    OPERATOR_ON_BOX: "an operator cannot point to a box, as {} does",
    NO_SUCH_NODE: "the index {} points to no synset or box",
    CYCLIC: "the graph has a cycle",
    TOO_MANY: TOO_LARGE_CAUSE,
}


# Until all are known, box n is called 2n, and synset n is called 2n + 1.
cdef struct SbnEdge:
    int64_t source, target  # no target for a constant
    Role role
    int32_t constant        # its label, or 0
    int32_t next            # the source's next edge, or -1
    const Token* index      # to blame if an end is missing


cdef struct SbnEdges:
    SbnEdge* data
    Py_ssize_t size, capacity


cdef struct SbnNode:
    int32_t first_edge      # or -1
    int32_t parents
    int32_t number          # among the nodes that are reached, from 1


cdef struct Letters:        # a label that is being put together
    uint8_t* data
    Py_ssize_t size, capacity


cdef inline int append_letters(Letters* letters, Spelling text) except -1 nogil:
    """Less its double quotes."""
    cdef Py_ssize_t i
    letters.data = <uint8_t*>with_room(
        letters.data, &letters.capacity, letters.size + text.size + 1, 1
    )
    for i in range(text.size):
        letters.data[letters.size] = text.bytes[i]
        letters.size += text.bytes[i] != b'"'
    letters.data[letters.size] = 0
    return 0


cdef inline Spelling without_apostrophes(Spelling word) noexcept nogil:
    if word.size > 1 and word.bytes[0] == b"'" == word.bytes[word.size - 1]:
        return Spelling(word.bytes + 1, word.size - 2)
    return word


@cython.final
cdef class SbnReader(GraphReader):
    cdef Vocabulary keywords
    cdef Ints keyword_kinds
    cdef Tokens tokens
    cdef Ints synsets  # the token of each
    cdef int64_t boxes
    cdef SbnEdges edges
    cdef Letters letters
    cdef Spelling culprit
    cdef Role member

    def __cinit__(self, *_rules):
        cdef Key key
        begin_ids(&self.keywords, 255)
        push_int(&self.keyword_kinds, UNKNOWN)
        for kind, words in SBN_KEYWORDS.items():
            for word in words.split():
                make_key(&key, &self.scratch, spelling_of(word))
                intern(&self.keywords, key, &self.scratch)
                push_int(&self.keyword_kinds, kind)
        self.member = Role(label(self, spelling_of(b"member"), False), False)

    def __dealloc__(self):
        free_vocabulary(&self.keywords)
        free(self.keyword_kinds.data)
        free(self.tokens.data)
        free(self.synsets.data)
        free(self.edges.data)
        free(self.letters.data)

    cdef int read_graph(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        cdef int problem = TOO_MANY
        self.culprit = Spelling(start, 0)
        if split_tokens(&self.tokens, start, end, 4 * TRIPLE_LIMIT):
            problem = self.parse()
        problem = problem or self.build()
        if not problem:
            return self.end_graph(-1)
        with gil:
            return self.report(SBN_CAUSES[problem], start, self.culprit)

    cdef int blame(self, SbnProblem problem, const Token* token) noexcept nogil:
        self.culprit = token.text
        return problem

    cdef int parse(self) except -1 nogil:
        """Find the synsets, the boxes and the edges, and return an SbnProblem."""
        cdef Token* token = self.tokens.data
        cdef Token* end = token + self.tokens.size
        cdef Py_ssize_t i
        cdef Key key
        cdef int problem = WELL_FORMED if token < end else NO_TOKENS
        for i in range(self.tokens.size):
            make_key(&key, &self.scratch, token[i].text)
            token[i].kind = self.keyword_kinds.data[find_id(&self.keywords, key, &self.scratch)]
            if token[i].kind == UNKNOWN and synset_size(token[i].text, NULL):
                token[i].kind = SYNSET
        self.synsets.size, self.edges.size, self.boxes = 0, 0, 1
        while token < end and not problem:
            if token.kind == SYNSET:
                self.add_edge(2 * (self.boxes - 1), self.member, 2 * self.synsets.size + 1, token)
                push_int(&self.synsets, token - self.tokens.data)
            elif token.kind == UNKNOWN:
                return self.blame(STRAY_TOKEN, token)
            elif token + 1 == end or token[1].kind in (SYNSET, CONNECTOR):
                return self.blame(NO_ARGUMENT, token)
            elif token.kind == CONNECTOR:
                self.read_connector(token)
                token += 1
            else:
                problem = self.read_role(&token, end)
            token += 1
        return problem

    cdef int find_role(self, const Token* keyword, Role* role) except -1 nogil:
        role.backwards = keyword.kind == INVERTED_ROLE
        role.label = label(
            self, Spelling(keyword.text.bytes, keyword.text.size - 2 * role.backwards), False
        )
        return 0

    cdef int read_connector(self, const Token* keyword) except -1 nogil:
        cdef int64_t offset
        cdef Role role
        if read_index(keyword[1].text, &offset):
            if offset:
                self.find_role(keyword, &role)
                self.add_edge(2 * max(0, self.boxes + offset), role, 2 * self.boxes, keyword + 1)
            self.boxes += 1
        return 0

    cdef int read_role(self, Token** at, const Token* end) except -1 nogil:
        """Read a role or an operator up to its argument's last token, and return an SbnProblem."""
        cdef const Token* keyword = at[0]
        cdef Spelling word = keyword[1].text
        cdef int64_t offset, source = 2 * self.synsets.size - 1
        cdef Role role
        if not self.synsets.size:
            return self.blame(NO_SYNSET, keyword)
        self.find_role(keyword, &role)
        at[0] += 1
        if read_index(word, &offset):
            if word.bytes[0] in b"+-":
                return self.add_edge(source, role, source + 2 * offset, at[0])
            if keyword.kind == OPERATOR:
                return self.blame(OPERATOR_ON_BOX, at[0])
            return self.add_edge(source, role, 2 * (self.boxes - 1 + offset), at[0])
        self.letters.size = 0
        append_letters(&self.letters, without_apostrophes(word))
        while keyword[1].text.bytes[0] == b'"' != word.bytes[word.size - 1]:
            at[0] += 1
            if at[0] == end or at[0].kind in (SYNSET, CONNECTOR):
                return self.blame(OPEN_NAME, keyword + 1)
            word = at[0].text
            append_letters(&self.letters, Spelling(<const uint8_t*>" ", 1))
            append_letters(&self.letters, word)
        if is_word(keyword.text, "TOP", False):
            role.backwards = True  # its constant is no triple, as under an inverted role
        self.add_edge(source, role, 0, at[0])
        self.edges.data[self.edges.size - 1].constant = self.finished_label()
        return WELL_FORMED

    cdef int add_edge(
        self, int64_t source, Role role, int64_t target, const Token* index
    ) except -1 nogil:
        cdef SbnEdges* edges = &self.edges
        edges.data = <SbnEdge*>with_room(
            edges.data, &edges.capacity, edges.size + 1, sizeof(SbnEdge)
        )
        cdef SbnEdge* edge = edges.data + edges.size
        edge.source, edge.role, edge.target = source, role, target
        edge.constant, edge.next, edge.index = 0, -1, index
        edges.size += 1
        return WELL_FORMED

    cdef int32_t finished_label(self) except -1 nogil:
        cdef Spelling word = Spelling(self.letters.data, self.letters.size)
        while word.size and word.bytes[word.size - 1] == b"_":
            word.size -= 1
        return label(self, word, False)

    cdef bint exists(self, int64_t node) noexcept nogil:
        return 0 <= node and node >> 1 < (self.synsets.size if node & 1 else self.boxes)

    cdef int build(self) except -1 nogil:
        """Add the triples of all that the first box reaches, and return an SbnProblem."""
        cdef int64_t count = self.boxes + self.synsets.size, root = 0
        if count > NODE_LIMIT or count + self.edges.size >= TRIPLE_LIMIT:
            return TOO_MANY
        reset_arena(&self.arena)
        cdef SbnNode* nodes = <SbnNode*>take_zeroed(&self.arena, 2 * count, sizeof(SbnNode))
        cdef int32_t* stack = <int32_t*>take(&self.arena, count, sizeof(int32_t))
        cdef int problem = self.link_edges(nodes, 2 * count)
        if problem:
            return problem
        while root < self.boxes and nodes[2 * root].parents:
            root += 1
        if not self.is_gold and self.has_cycle(nodes, stack):
            return CYCLIC
        return self.walk(nodes, 2 * (root % self.boxes), stack)

    cdef int link_edges(self, SbnNode* nodes, int64_t size) except -1 nogil:
        """Chain each node's edges. A second edge to the same node only relabels the first."""
        cdef SbnEdge* edges = self.edges.data
        cdef int32_t* firsts = <int32_t*>take(&self.arena, self.edges.size, sizeof(int32_t))
        cdef int32_t i, number, distinct = 0
        cdef SbnEdge edge
        for i in range(size):
            nodes[i].first_edge = -1
        restart_ids(&self.seen, self.edges.size)
        for i in range(self.edges.size):
            edge = edges[i]
            if edge.constant:
                continue
            if not (self.exists(edge.source) and self.exists(edge.target)):
                return self.blame(NO_SUCH_NODE, edge.index)
            number = intern(&self.seen, number_key(edge.source << 32 | edge.target), NULL) - 1
            if number == distinct:
                firsts[number], distinct = i, distinct + 1
                nodes[edge.target].parents += 1
            else:
                edges[firsts[number]].role, edges[i].index = edge.role, NULL
        for i in range(self.edges.size - 1, -1, -1):
            if edges[i].index != NULL:
                edges[i].next = nodes[edges[i].source].first_edge
                nodes[edges[i].source].first_edge = i
        return WELL_FORMED

    cdef bint has_cycle(self, SbnNode* nodes, int32_t* stack) noexcept nogil:
        """Peel off nodes that have no parents left. This uses up `parents`."""
        cdef int32_t node, size = 0, left = self.boxes + self.synsets.size
        cdef int32_t number
        cdef const SbnEdge* edge
        for node in range(2 * left):
            if self.exists(node) and not nodes[node].parents:
                stack[size], size = node, size + 1
        while size:
            size, left = size - 1, left - 1
            number = nodes[stack[size]].first_edge
            while number >= 0:
                edge = self.edges.data + number
                number = edge.next
                if not edge.constant:
                    nodes[edge.target].parents -= 1
                    if not nodes[edge.target].parents:
                        stack[size], size = edge.target, size + 1
        return left > 0

    cdef int walk(self, SbnNode* nodes, int32_t root, int32_t* stack) except -1 nogil:
        """Depth first, in written order. This uses up `first_edge`."""
        cdef int32_t depth = 1
        cdef SbnNode* node
        cdef SbnEdge edge
        cdef Triple triple
        stack[0] = root
        self.add_instance(nodes + root, root, depth)
        while depth:
            node = nodes + stack[depth - 1]
            if node.first_edge < 0:
                depth -= 1
                continue
            edge = self.edges.data[node.first_edge]
            node.first_edge = edge.next
            if not edge.constant:
                if not nodes[edge.target].number:
                    stack[depth], depth = edge.target, depth + 1
                    self.add_instance(nodes + edge.target, edge.target, depth)
                self.add_relation(node.number - 1, edge.role, nodes[edge.target].number - 1)
            elif not edge.role.backwards:
                triple = Triple(ATTRIBUTE, node.number - 1, edge.role.label, edge.constant)
                push_triple(&self.triples, triple)
        return WELL_FORMED

    cdef int add_instance(self, SbnNode* node, int32_t name, int32_t depth) except -1 nogil:
        cdef char[16] digits
        cdef Spelling word, number = Spelling(<const uint8_t*>digits, 0)
        cdef Py_ssize_t lemma_size = 0
        self.letters.size = 0
        if name & 1:
            word = self.tokens.data[self.synsets.data[name >> 1]].text
            word.size = synset_size(word, &lemma_size)
            append_letters(&self.letters, without_apostrophes(Spelling(word.bytes, lemma_size)))
            append_letters(&self.letters, Spelling(word.bytes + lemma_size, word.size - lemma_size))
        else:
            append_letters(&self.letters, Spelling(<const uint8_t*>"box", 3))
        if self.rules.depth_in_labels and node.first_edge >= 0:
            number.size = snprintf(digits, 16, "@%d", depth)
            append_letters(&self.letters, number)
        number.size = snprintf(digits, 16, "s%d" if name & 1 else "b%d", name >> 1)
        node.number = self.add_variable(number, number.bytes) + 1
        cdef Triple instance = Triple(INSTANCE, node.number - 1, 0, self.finished_label())
        return push_triple(&self.triples, instance)
