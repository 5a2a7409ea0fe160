# Reads graphs: in PENMAN notation, or as nodes and roles.

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from graphs.syntax cimport graph_bytes, is_letter, string_end
from shared.buffers cimport Indices, indices_of
from shared.graph cimport NODE_LIMIT, TRIPLE_LIMIT
from shared.keys cimport Spelling, spelling_of, utf8
from shared.lines cimport find_byte
from shared.memory cimport Ints, push_int, with_room
from shared.spaces cimport skip_indent, skip_spaces, space_width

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
    TOO_LARGE: f"the graph is past the limit of {NODE_LIMIT:,} nodes or {TRIPLE_LIMIT:,} triples",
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


cdef inline int peek(Cursor* cursor) noexcept nogil:
    """Pass whitespace and comment lines, and return the next byte, or -1 at the end."""
    cdef const uint8_t* at = cursor.at
    cdef bint line_start = at == cursor.start
    cdef int width
    while at < cursor.end:
        width = space_width(at)
        if at[0] == b"\n" or at[0] == b"\r":
            line_start = True
            at = skip_indent(at + 1, cursor.end)
        elif width:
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
    if stop == end or not b"0" <= stop[0] <= b"9":
        return at
    while stop < end and (b"0" <= stop[0] <= b"9" or stop[0] == b","):
        stop += 1
    return stop if stop == end or stop[0] in b'()":/' or space_width(stop) else at


cdef inline Spelling read_symbol(Cursor* cursor, Part part) noexcept nogil:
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


cdef inline bint read_value(Cursor* cursor, Spelling* value, bint quoted) noexcept nogil:
    cdef const uint8_t* stop
    if not quoted:
        value[0] = read_symbol(cursor, VALUE)
        return value.size > 0
    stop = string_end(cursor.at, cursor.end)
    if stop == cursor.end or stop[0] != b'"':
        return False
    value[0] = Spelling(cursor.at + 1, stop - cursor.at - 1)
    cursor.at = marker_end(stop + 1, cursor.end)
    return True


cdef Problem blame(Cursor* cursor, Problem problem, Spelling culprit) noexcept nogil:
    cursor.culprit = culprit
    return problem


cdef Problem blame_next(Cursor* cursor, Problem problem) noexcept nogil:
    cdef const uint8_t* stop = find_byte(cursor.at, cursor.end, b"\n")
    return blame(cursor, problem, Spelling(cursor.at, stop - cursor.at))


cdef str describe(Problem problem, Spelling culprit):
    text = culprit.bytes[:min(culprit.size, 200)].decode("utf-8", "ignore").rstrip()
    return CAUSES[problem].format(repr(text if len(text) <= 40 else text[:37] + "..."))


@cython.final
cdef class GraphReader(TripleBuilder):
    """Reads graphs into one set of arrays, in which equal labels have equal ids.

    A broken graph is read as an empty one. `problems` then gets (its index, the line within its
    text counted from 0, the cause, whether it is fatal, as being too large is).
    """

    cdef Ints open_nodes
    cdef readonly list problems

    def __cinit__(self, *_rules):
        self.problems = []

    def __dealloc__(self):
        free(self.open_nodes.data)

    cdef int read_node(self, Cursor* cursor, int32_t* node) except -1 nogil:
        """Read `(variable / concept`, and return a Problem."""
        cdef Spelling variable, concept
        cdef bint quoted
        cursor.at += 1
        peek(cursor)
        variable = read_symbol(cursor, VARIABLE)
        if variable.size == 0:
            return blame_next(cursor, NO_VARIABLE) if cursor.at < cursor.end else UNCLOSED
        if peek(cursor) != b"/":
            return blame(cursor, NO_CONCEPT, variable) if cursor.at < cursor.end else UNCLOSED
        cursor.at += 1
        quoted = peek(cursor) == b'"'
        if not read_value(cursor, &concept, quoted):
            if quoted:
                return blame_next(cursor, OPEN_STRING)
            return blame(cursor, NO_CONCEPT, variable)
        node[0] = self.add_node(variable, concept, quoted)
        if node[0] < 0:
            return blame(cursor, REDEFINED, variable)
        push_int(&self.open_nodes, node[0])
        return NONE

    cdef int read_role(self, Cursor* cursor) except -1 nogil:
        """Read a role with its value, or with the start of its node, and return a Problem."""
        cdef int32_t source = self.open_nodes.data[self.open_nodes.size - 1], target = 0
        cdef Role meaning
        cdef Spelling role, value
        cdef int following, problem
        cursor.at += 1
        role = read_symbol(cursor, ROLE)
        if role.size == 0 or role.bytes[0] == b"~":
            return blame(cursor, EMPTY_ROLE, role)
        meaning = self.role_meaning(role)[0]
        following = peek(cursor)
        if following == b"(":
            problem = self.read_node(cursor, &target)
            return problem or self.add_relation(source, meaning, target)
        if read_value(cursor, &value, following == b'"'):
            return self.add_value(source, meaning, value, following == b'"')
        if following == b'"':
            return blame_next(cursor, OPEN_STRING)
        return blame(cursor, NO_VALUE, Spelling(role.bytes - 1, role.size + 1))

    cdef int parse(self, Cursor* cursor) except -1 nogil:
        """Read the one graph of a text, and return a Problem."""
        cdef int following = peek(cursor), problem
        cdef int32_t root
        if following < 0:
            cursor.culprit = Spelling(skip_spaces(cursor.start, cursor.end), 0)
            return NO_GRAPH
        if following != b"(":
            return blame_next(cursor, NO_OPENING)
        cursor.culprit = Spelling(cursor.at, 0)
        self.open_nodes.size = 0
        problem = self.read_node(cursor, &root)
        while not problem and self.open_nodes.size:
            following = peek(cursor)
            if following == b":":
                problem = self.read_role(cursor)
                if self.is_too_large():
                    return TOO_LARGE
            elif following == b")":
                cursor.at += 1
                self.open_nodes.size -= 1
            else:
                return UNCLOSED if following < 0 else blame_next(cursor, NO_ROLE)
        if problem:
            return problem
        if peek(cursor) == b"#":
            cursor.at = find_byte(cursor.at, cursor.end, b"\n")
        following = peek(cursor)
        if following < 0:
            return NONE
        return blame_next(cursor, OVERCLOSED if following == b")" else TRAILING)

    cdef int report(self, Problem problem, Spelling culprit, Py_ssize_t line) except -1 with gil:
        self.problems.append((len(self), line, describe(problem, culprit), problem == TOO_LARGE))
        return self.drop_graph()

    cdef int read_text(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        cdef Cursor cursor = Cursor(start, start, end, Spelling(start, 0))
        cdef Py_ssize_t line = 0
        cdef int problem
        self.begin_graph()
        problem = self.parse(&cursor)
        if not problem:
            return self.end_graph(0)
        while start < cursor.culprit.bytes:
            line += start[0] == b"\n"
            start += 1
        return self.report(<Problem>problem, cursor.culprit, line)

    def read_block(self, bytes data not None, starts):
        """Read a graph from each data[starts[i] : starts[i + 1]]."""
        cdef Indices bounds = indices_of(starts)
        cdef const uint8_t* text = data
        cdef Py_ssize_t i
        with nogil:
            for i in range(bounds.size - 1):
                self.read_text(text + bounds.data[i], text + bounds.data[i + 1])

    def read_strings(self, texts):
        """Read a graph from each string."""
        cdef list encoded = [graph_bytes(graph) for graph in texts]
        cdef Py_ssize_t i, capacity = 0, count = len(encoded)
        cdef Spelling* spellings = <Spelling*>with_room(NULL, &capacity, count, sizeof(Spelling))
        try:
            for i in range(count):
                spellings[i] = spelling_of(encoded[i])
            with nogil:
                for i in range(count):
                    self.read_text(spellings[i].bytes, spellings[i].bytes + spellings[i].size)
        finally:
            free(spellings)

    def read_parts(self, nodes, roles, int root):
        """Read a graph from (variable, concept, quoted?) and (node, role, value, quoted?).

        Nodes are numbered as they come. Roles have no colon, and quoted labels no quotes.
        """
        cdef bytes name, value
        cdef Role meaning
        cdef int32_t source, count = len(nodes)
        self.begin_graph()
        for variable, concept, quoted in nodes:
            name, value = utf8(variable), utf8(concept)
            if self.add_node(spelling_of(name), spelling_of(value), quoted) < 0:
                self.report(REDEFINED, spelling_of(name), 0)
                return
        for source, role, target, quoted in roles:
            name, value = utf8(role), utf8(target)
            if not 0 <= source < count:
                raise IndexError(source)
            meaning = self.role_meaning(spelling_of(name))[0]
            self.add_value(source, meaning, spelling_of(value), quoted)
        if not 0 <= root < count:
            raise IndexError(root)
        if self.is_too_large():
            self.report(TOO_LARGE, spelling_of(b""), 0)
        else:
            self.end_graph(root)

    def skip(self, str cause, bint is_fatal):
        """Stand an empty graph in for one that the caller found broken."""
        self.problems.append((len(self), 0, cause, is_fatal))
        self.begin_graph()
        self.end_graph(-1)
