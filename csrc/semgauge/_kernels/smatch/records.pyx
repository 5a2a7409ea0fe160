"""Cuts a file into one record per graph, without parsing it.

A broken graph must stay one record, or every later pair would shift. So the cut is made by how
lines begin, and parentheses are counted only where that leaves a doubt.
"""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from semgauge._kernels.arrays cimport sizes_array
from semgauge._kernels.lines cimport find_byte
from semgauge._kernels.memory cimport Sizes, push_size
from semgauge._kernels.smatch.syntax cimport find_field, string_end
from semgauge._kernels.spaces cimport skip_indent, skip_spaces

cdef enum:
    MAX_DOUBTFUL_DEPTH = 256  # bounds the look-ahead through a run of truncated graphs


cdef struct Place:
    const uint8_t* at  # the start of a line
    Py_ssize_t line


cdef struct Depth:
    const uint8_t* counted  # parentheses have been counted up to here
    Py_ssize_t open


cdef Py_ssize_t depth_at(Depth* depth, const uint8_t* end) noexcept nogil:
    cdef const uint8_t* at
    cdef const uint8_t* stop
    while depth.counted < end:
        stop = find_byte(depth.counted, end, b"\n")
        at = skip_spaces(depth.counted, stop)
        depth.counted = stop + 1
        if at < stop and at[0] == b"#":
            continue
        while at < stop and not (at[0] == b"#" and depth.open <= 0):
            if at[0] == b'"':
                at = string_end(at, stop)
            depth.open += (at[0] == b"(") - (at[0] == b")")
            at += 1
    return depth.open


cdef bint awaits_value(const uint8_t* start, const uint8_t* end) noexcept nogil:
    """Whether the text ends in a role, a slash or an opening parenthesis."""
    while end > start and (end - 1)[0] <= b" ":
        end -= 1
    if end > start and (end - 1)[0] in b"/(":
        return True
    while end > start and (end - 1)[0] > b" " and (end - 1)[0] not in b':)"':
        end -= 1
    return end > start and (end - 1)[0] == b":"


cdef Place record_end(Place start, const uint8_t* end, bint last_block) noexcept nogil:
    """The line after the last of this record's graph. `at` is NULL if the text does not tell."""
    cdef Place place = start
    cdef Place after_graph = Place(NULL, 0)    # after the graph's latest line
    cdef Place after_comment = Place(NULL, 0)  # after comments that a blank line has ended
    cdef Place doubt = Place(NULL, 0)          # a cut to make if the graph never closes
    cdef Depth depth = Depth(start.at, 0)
    cdef Py_ssize_t graph_lines = 0
    cdef bint has_comment = False, gap, continues
    cdef const uint8_t* first
    cdef const uint8_t* stop
    while place.at < end:
        first = skip_indent(place.at, end)
        stop = find_byte(first, end, b"\n")
        first = skip_spaces(first, stop)
        if first >= stop:
            if has_comment and not graph_lines:
                after_comment, has_comment = place, False
        elif first[0] == b"#":
            has_comment = True
            if (
                after_comment.at != NULL
                and not graph_lines
                and find_field(first, stop, "::id", 4) != NULL
            ):
                if find_field(start.at, after_comment.at, "::id", 4) != NULL:
                    return after_comment  # an id whose graph is missing
                after_comment.at = NULL
        else:
            if graph_lines:
                gap = after_graph.at != place.at
                if first[0] == b"(":
                    continues = (
                        awaits_value(start.at, after_graph.at)
                        and depth_at(&depth, after_graph.at) > 0
                    )
                    if continues and doubt.at == NULL:
                        if gap or (first == place.at and graph_lines == 1):
                            doubt = after_graph
                    if doubt.at != NULL and depth.open > MAX_DOUBTFUL_DEPTH:
                        return doubt
                elif first[0] in b":)":
                    continues = not gap or depth_at(&depth, after_graph.at) > 0
                else:
                    continues = depth_at(&depth, after_graph.at) > 0 and (
                        not gap or first[0] == b"/" or awaits_value(start.at, after_graph.at)
                    )
                if not continues:
                    break
            graph_lines += 1
            after_graph = Place(stop + 1, place.line + 1)
        place = Place(stop + 1, place.line + 1)
    else:
        if not last_block:
            return Place(NULL, 0)
        if not graph_lines and find_field(start.at, end, "::id", 4) != NULL:
            return place
    return doubt if doubt.at != NULL and depth_at(&depth, after_graph.at) != 0 else after_graph


def graph_starts(bytes data not None, Py_ssize_t first_line, bint last_block):
    """The offset and the line of each whole record, and of the place after the last.

    A record is a graph with the comments above it. Only lines that end in LF are looked at.
    """
    cdef const uint8_t* text = data
    cdef const uint8_t* end = text + <Py_ssize_t>data.rfind(b"\n") + 1
    cdef Place place = Place(text, first_line)
    cdef Sizes starts = Sizes(NULL, 0, 0), lines = Sizes(NULL, 0, 0)
    try:
        with nogil:
            while place.at != NULL:
                push_size(&starts, place.at - text)
                push_size(&lines, place.line)
                place = record_end(place, end, last_block)
        return sizes_array(&starts), sizes_array(&lines)
    finally:
        free(starts.data)
        free(lines.data)
