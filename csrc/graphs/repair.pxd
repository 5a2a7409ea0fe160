# Finds a graph in what a language model wrote around it.

from libc.stdint cimport uint8_t

from graphs.syntax cimport starts_with, string_end
from shared.lines cimport find_byte
from shared.spaces cimport skip_spaces, space_width


cdef inline bint starts_line(const uint8_t* start, const uint8_t* at) noexcept nogil:
    while at > start and (at - 1)[0] in b" \t":
        at -= 1
    return at == start or (at - 1)[0] == b"\n"


cdef inline const uint8_t* word_end(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while at < end and at[0] not in b'()/:"' and not space_width(at):
        at += 1
    return at


cdef inline const uint8_t* after_reasoning(const uint8_t* start, const uint8_t* end) noexcept nogil:
    """A model may try out graphs in <think> and </think>, before it gives its answer."""
    cdef const uint8_t* at = find_byte(start, end, b"<")
    while at < end and not starts_with(at, end, "</think>"):
        at = find_byte(at + 1, end, b"<")
    return at + 8 if at < end else start


cdef inline const uint8_t* find_graph(const uint8_t* start, const uint8_t* end) noexcept nogil:
    """The parenthesis of the first `(variable /` outside comments, or NULL.

    Prose may hold the likes of "(and/or)", so that spelling is taken only if there is no other.
    """
    cdef const uint8_t* at = start
    cdef const uint8_t* doubtful = NULL
    cdef const uint8_t* variable
    cdef const uint8_t* stop
    cdef const uint8_t* slash
    while at < end:
        if at[0] == b"#" and starts_line(start, at):
            at = find_byte(at, end, b"\n")
            continue
        if at[0] == b"(":
            variable = skip_spaces(at + 1, end)
            stop = word_end(variable, end)
            slash = skip_spaces(stop, end)
            if stop > variable and starts_with(slash, end, "/"):
                if slash > stop or starts_line(start, at):
                    return at
                stop = skip_spaces(word_end(skip_spaces(slash + 1, end), end), end)
                if starts_with(stop, end, ":"):
                    return at
                if doubtful == NULL:
                    doubtful = at
        at += 1
    return doubtful


cdef inline const uint8_t* find_end_token(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """The first code fence, or token such as </s> or <|im_end|>, outside strings; or `end`."""
    cdef const uint8_t* stop
    cdef const uint8_t* unclosed_until = at
    while at < end:
        if at[0] == b'"' and at >= unclosed_until:
            stop = string_end(at, end)
            if starts_with(stop, end, '"'):
                at = stop
            else:
                unclosed_until = stop
        elif at[0] == b"`" or at[0] == b"<" and (
            starts_with(at, end, "</")
            or starts_with(at, end, "<|")
            or starts_with(at, end, "<eos>")
            or starts_with(at, end, "<pad>")
            or starts_with(at, end, "<end_of_turn>")
        ):
            break
        at += 1
    return at


cdef inline bint is_remark(
    const uint8_t* start, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """Whether the text from `at` on follows a graph that was left open, and is no part of it."""
    cdef const uint8_t* line_end = find_byte(at, end, b"\n")
    cdef Py_ssize_t depth = 0
    if find_byte(at, line_end, b":") < line_end and not starts_line(start, at):
        return False
    while at < end and depth >= 0:
        depth += (at[0] == b"(") - (at[0] == b")")
        at += 1
    return depth >= 0
