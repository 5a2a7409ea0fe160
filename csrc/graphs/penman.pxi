# Reads graphs: in PENMAN notation, or as nodes and roles.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free

from graphs.repair cimport after_reasoning, find_end_token, find_graph, is_remark
from graphs.rewriting cimport Role
from graphs.syntax cimport composed, is_digit, is_letter, string_end
from shared.keys cimport Spelling, spelling_of
from shared.lines cimport find_byte
from shared.memory cimport Ints, push_int
from shared.portable cimport bytes_within, lowest_bit
from shared.spaces cimport skip_indent, skip_spaces, space_width
from shared.vocabulary cimport count_ids

cdef enum:
    DEPTH_LIMIT = 5_000  # no sentence or document nests so, but a generation that runs away does

cdef enum Problem:
    NONE
    NO_GRAPH
    NO_OPENING
    NO_VARIABLE
    NO_CONCEPT
    REDEFINED
    NO_ROLE
    EMPTY_ROLE
    NO_VALUE
    OPEN_STRING
    UNCLOSED
    OVERCLOSED
    TRAILING
    TOO_LARGE
    TOO_DEEP

CAUSES = {
    NO_GRAPH: "there is no graph",
    NO_OPENING: "expected '(' to start a graph, but found {}",
    NO_VARIABLE: "expected a variable after '(', but found {}",
    NO_CONCEPT: "the variable {} has no '/' and concept",
    REDEFINED: "the variable {} is defined twice",
    NO_ROLE: "expected a role or ')', but found {}",
    EMPTY_ROLE: "a role is empty: ':' has no name after it",
    NO_VALUE: "the role {} has no value",
    OPEN_STRING: "the string {} is not closed on its line",
    UNCLOSED: "unbalanced parentheses: the graph that starts here is not closed",
    OVERCLOSED: "unbalanced parentheses: a ')' closes nothing",
    TRAILING: "unbalanced parentheses or stray text: the graph is closed before {}",
    TOO_LARGE: TOO_LARGE_CAUSE,
    TOO_DEEP: f"the graph is past the limit of {DEPTH_LIMIT:,} levels of nesting",
}

cdef enum Part:
    VARIABLE
    ROLE
    VALUE

# Printable ASCII that can neither end a symbol nor start an alignment marker. Never written again.
cdef bint[256] ORDINARY = [32 < byte < 127 and byte not in list(b'()"/:~') for byte in range(256)]


cdef struct Cursor:
    const uint8_t* start
    const uint8_t* at
    const uint8_t* end
    Spelling culprit  # what a Problem is about
    bint mends        # the text proved broken, and is being read again to repair it


cdef inline int peek(Cursor* cursor) noexcept nogil:
    """Pass whitespace and comment lines, and return the next byte, or -1 at the end."""
    cdef const uint8_t* at = cursor.at
    at = skip_indent(at + 1, cursor.end) if at[0] == b"\n" else at + (at[0] == b" ")
    if at < cursor.end and b"#" < at[0] < 0x80:
        cursor.at = at
        return at[0]
    return peek_further(cursor)


cdef int peek_further(Cursor* cursor) noexcept nogil:
    cdef const uint8_t* at = cursor.at
    cdef bint line_start = at == cursor.start
    cdef int width
    while at < cursor.end:
        width = space_width(at)
        if width:
            line_start |= at[0] in b"\n\r"
            at += width
        elif line_start and at[0] == b"#":
            at = find_byte(at, cursor.end, b"\n")
        else:
            cursor.at = at
            return at[0]
    cursor.at = at
    return -1


cdef const uint8_t* marker_end(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """The end of an alignment marker such as `~e.3,4` here; `at` if there is none."""
    cdef const uint8_t* stop = at + 1
    if at == end or at[0] != b"~":
        return at
    stop += stop < end and is_letter(stop[0])
    stop += stop < end and stop[0] == b"."
    if stop == end or not is_digit(stop[0]):
        return at
    while stop < end and (is_digit(stop[0]) or stop[0] == b","):
        stop += 1
    return stop if stop == end or stop[0] in b'()":/' or space_width(stop) else at


cdef inline Spelling read_symbol(Cursor* cursor, Part part) noexcept nogil:
    """Most are short and plain, so their end shows in one look at 16 bytes."""
    cdef const uint8_t* start = cursor.at
    cdef uint64_t plain
    cdef int size
    if cursor.end - start > 16:
        plain = bytes_within(start, b"0", b"9") | bytes_within(start, b"A", b"z")
        size = lowest_bit(~(plain | bytes_within(start, b"-", b"-")))
        if start[size] in b" )\n":
            cursor.at = start + size
            return Spelling(start, size)
    return read_any_symbol(cursor, part)


cdef Spelling read_any_symbol(Cursor* cursor, Part part) noexcept nogil:
    """A value keeps its slashes, and its colons unless a role follows, as in 1/2 and 12:30."""
    cdef const uint8_t* start = cursor.at
    cdef const uint8_t* at = start
    cdef const uint8_t* end = cursor.end
    while True:
        while at < end and ORDINARY[at[0]]:
            at += 1
        cursor.at = at
        if at == end or at[0] == b" " or at[0] in b'()"' or space_width(at):
            break
        if at[0] == b"/" and part == VARIABLE:
            break
        if at[0] == b":" and (part != VALUE or at == start or (at + 1 < end and is_letter(at[1]))):
            break
        if at > start and marker_end(at, end) > at:
            cursor.at = marker_end(at, end)
            break
        at += 1
    return Spelling(start, at - start)


cdef bint read_open_string(Cursor* cursor, Spelling* value, const uint8_t* stop) noexcept nogil:
    """Close a string that the text ends in. Parentheses at its end were meant for the graph."""
    if skip_spaces(stop, cursor.end) < cursor.end:
        return False
    while (stop - 1)[0] in b") \r":
        stop -= 1
    value[0] = Spelling(cursor.at + 1, stop - cursor.at - 1)
    cursor.at = cursor.end
    return True


cdef inline bint read_value(Cursor* cursor, Spelling* value, bint quoted) noexcept nogil:
    if quoted:
        return read_string(cursor, value)
    value[0] = read_symbol(cursor, VALUE)
    return value.size > 0


cdef bint read_string(Cursor* cursor, Spelling* value) noexcept nogil:
    cdef const uint8_t* stop = string_end(cursor.at, cursor.end)
    if stop == cursor.end or stop[0] != b'"':
        return cursor.mends and read_open_string(cursor, value, stop)
    value[0] = Spelling(cursor.at + 1, stop - cursor.at - 1)
    cursor.at = marker_end(stop + 1, cursor.end)
    return True


cdef Problem blame(Cursor* cursor, Problem problem, Spelling culprit) noexcept nogil:
    cursor.culprit = culprit
    return problem


cdef Problem blame_next(Cursor* cursor, Problem problem) noexcept nogil:
    cdef const uint8_t* stop = find_byte(cursor.at, cursor.end, b"\n")
    return blame(cursor, problem, Spelling(cursor.at, stop - cursor.at))


@cython.final
cdef class PenmanReader(GraphReader):
    cdef Ints open_nodes
    cdef Ints concepts  # by node, while a graph is repaired

    def __dealloc__(self):
        free(self.open_nodes.data)
        free(self.concepts.data)

    cdef inline int read_node(self, Cursor* cursor, int32_t* node) except -1 nogil:
        """Read `(variable / concept`, and return a Problem."""
        cdef Spelling variable, concept = Spelling(NULL, 0)
        cdef bint quoted = False
        cdef int32_t known = count_ids(&self.variables)
        cursor.at += 1
        peek(cursor)
        variable = read_symbol(cursor, VARIABLE)
        if variable.size == 0:
            return blame_next(cursor, NO_VARIABLE) if cursor.at < cursor.end else UNCLOSED
        if peek(cursor) == b"/":
            cursor.at += 1
            quoted = peek(cursor) == b'"'
            if not read_value(cursor, &concept, quoted):
                if quoted:
                    return blame_next(cursor, OPEN_STRING)
                return blame(cursor, NO_CONCEPT, variable)
        elif not self.rules.any_graph:
            return blame(cursor, NO_CONCEPT, variable) if cursor.at < cursor.end else UNCLOSED
        node[0] = self.add_variable(variable, cursor.start)
        if cursor.mends and self.is_said_again(node[0], concept, quoted):
            concept.bytes = NULL
        elif node[0] < known:
            return blame(cursor, REDEFINED, variable)
        if concept.bytes != NULL:
            self.add_concept(node[0], concept, quoted, cursor.start)
        push_int(&self.open_nodes, node[0])
        return TOO_DEEP if self.open_nodes.size > DEPTH_LIMIT else NONE

    cdef int is_said_again(self, int32_t node, Spelling concept, bint quoted) except -1 nogil:
        """Whether the node has this concept already. What is said of it again then counts once."""
        cdef int32_t own = 0 if concept.bytes == NULL else label(self, concept, quoted)
        if node == self.concepts.size:
            push_int(&self.concepts, own)
            return False
        if self.first_to_merge < 0:
            self.first_to_merge = self.triples.size
        return self.concepts.data[node] == own

    cdef inline int read_role(self, Cursor* cursor) except -1 nogil:
        """Read a role with its value, or with the start of its node, and return a Problem."""
        cdef int32_t source = self.open_nodes.data[self.open_nodes.size - 1], target = 0
        cdef Role meaning
        cdef Spelling role, value
        cdef int following, problem
        cursor.at += 1
        role = read_symbol(cursor, ROLE)
        if role.size == 0 or role.bytes[0] == b"~":
            return blame(cursor, EMPTY_ROLE, role)
        meaning = self.role_meaning(role, cursor.start)[0]
        following = peek(cursor)
        if following == b"(":
            problem = self.read_node(cursor, &target)
            return problem or self.add_relation(source, meaning, target)
        if read_value(cursor, &value, following == b'"'):
            return self.add_value(source, meaning, value, following == b'"', cursor.start)
        if following == b'"':
            return blame_next(cursor, OPEN_STRING)
        return blame(cursor, NO_VALUE, Spelling(role.bytes - 1, role.size + 1))

    cdef int read_tree(self, Cursor* cursor) except -1 nogil:
        """Read from a parenthesis to the one that closes it, and return a Problem."""
        cdef int32_t root
        cdef int following, problem
        cursor.culprit = Spelling(cursor.at, 0)
        self.open_nodes.size = 0
        problem = self.read_node(cursor, &root)
        while not (problem or self.is_too_large()):
            following = peek(cursor)
            if following == b":":
                problem = self.read_role(cursor)
            elif following == b")":
                cursor.at += 1
                self.open_nodes.size -= 1
                if not self.open_nodes.size:
                    return NONE
            else:
                return UNCLOSED if following < 0 else blame_next(cursor, NO_ROLE)
        return problem or TOO_LARGE

    cdef int parse(self, Cursor* cursor) except -1 nogil:
        """Read the one graph of a text, and return a Problem."""
        cdef int following = peek(cursor), problem
        if following < 0:
            cursor.culprit = Spelling(skip_spaces(cursor.start, cursor.end), 0)
            return NO_GRAPH
        if following != b"(":
            return blame_next(cursor, NO_OPENING)
        while True:
            problem = self.read_tree(cursor)
            if problem:
                return problem
            if peek(cursor) == b"#":
                cursor.at = find_byte(cursor.at, cursor.end, b"\n")
            following = peek(cursor)
            if following < 0:
                return NONE
            if following != b"(" or not self.rules.any_graph:
                return blame_next(cursor, OVERCLOSED if following == b")" else TRAILING)

    cdef int repair(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        """Read the first graph in a text, as far as it goes. Returns whether that worked."""
        cdef const uint8_t* first = find_graph(after_reasoning(start, end), end)
        if first == NULL:
            return False
        end = find_end_token(first, end)
        cdef Cursor cursor = Cursor(first, first, end, Spelling(first, 0), True)
        self.restart_graph()
        self.concepts.size = 0
        cdef int problem = self.read_tree(&cursor)
        if problem == NO_ROLE:
            return is_remark(first, cursor.at, cursor.end)
        if problem in (UNCLOSED, NO_CONCEPT, EMPTY_ROLE, NO_VALUE):  # it may just be cut short
            return self.concepts.size > 0 and peek(&cursor) < 0
        return problem == NONE

    cdef int read_graph(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        cdef Cursor cursor = Cursor(start, start, end, Spelling(start, 0), False)
        cdef int problem = self.parse(&cursor)
        if not problem:
            return self.end_graph(0)
        cdef bint is_repaired = self.repairs and not self.is_gold and self.repair(start, end)
        with gil:
            if not is_repaired:
                return self.report(CAUSES[problem], start, cursor.culprit)
            self.repaired.append(len(self))
        return self.end_graph(0)

    @property
    def any_graph(self):
        return self.rules.any_graph

    def read_parts(self, nodes, roles, int root):
        """Read a graph from (variable, concept or None, quoted?) and (node, role, value, quoted?).

        Nodes are numbered as they come. Roles have no colon, and quoted labels no quotes.
        """
        cdef bytes name, value
        cdef Role meaning
        cdef int32_t node, source, count = len(nodes)
        self.begin_graph()
        for node, (variable, concept, quoted) in enumerate(nodes):
            name = composed(variable)
            if self.add_variable(spelling_of(name), name) < node:
                self.report(CAUSES[REDEFINED], name, spelling_of(name))
                return
            if concept is not None:
                value = composed(concept)
                self.add_concept(node, spelling_of(value), quoted, value)
        for source, role, target, quoted in roles:
            name, value = composed(role), composed(target)
            if not 0 <= source < count:
                raise IndexError(source)
            meaning = self.role_meaning(spelling_of(name), name)[0]
            self.add_value(source, meaning, spelling_of(value), quoted, value)
        if not -1 <= root < count:
            raise IndexError(root)
        if self.is_too_large():
            self.restart_graph()
            self.skip(TOO_LARGE_CAUSE, False)
        else:
            self.end_graph(root)
