# Cuts a file into one record per graph, without parsing it.
#
# A broken graph must stay one record, or every later pair would shift. So the cut is made by how
# lines begin, and parentheses are counted only where that leaves a doubt. A *header* is the
# comments above a graph, if they have one of the fields ::id, ::snt and ::tok.

from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memset

from graphs.syntax cimport find_field, skip_blanks, starts_with, string_end
from shared.arrays cimport sizes_array
from shared.lines cimport find_byte
from shared.memory cimport Sizes, push_size
from shared.spaces cimport skip_indent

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
        at = skip_blanks(depth.counted, stop)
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


cdef struct Record:
    const uint8_t* start
    Depth depth
    Py_ssize_t lines     # of the graph, so far
    bint has_graph       # one of them starts with "("
    bint is_set_apart    # by blank lines or comments above it
    Place end            # after the latest of them
    Place if_unclosed    # a cut to make if the graph never closes
    Place if_crowded     # a cut to make if stray text turns out to stand in a list of graphs


cdef inline bint continues(Record* record, Place line, const uint8_t* first) noexcept nogil:
    """Whether a line that is neither blank nor a comment belongs to the record."""
    cdef bint gap = record.end.at != line.at
    if first[0] in b":)":
        return not gap or depth_at(&record.depth, record.end.at) > 0
    if first[0] == b"(":
        if awaits_value(record.start, record.end.at) and depth_at(&record.depth, record.end.at) > 0:
            if record.if_unclosed.at == NULL and (gap or (first == line.at and record.lines == 1)):
                record.if_unclosed = record.end
            return record.if_unclosed.at == NULL or record.depth.open <= MAX_DOUBTFUL_DEPTH
        if record.has_graph:
            return False
    elif depth_at(&record.depth, record.end.at) > 0:
        return not gap or first[0] == b"/" or awaits_value(record.start, record.end.at)
    # Stray text beside a graph spoils that graph where graphs are set apart. Where there is a graph
    # on each line, it stands for a graph of its own.
    if gap or not (record.is_set_apart or record.end.line - record.lines == 1):
        return False
    if record.if_crowded.at == NULL:
        record.if_crowded = record.end
    return True


cdef enum Field:
    ID = 1
    SNT = 2
    TOK = 4


cdef struct Header:
    int fields                 # those that it has so far
    int first_field
    const uint8_t* first_line  # the one that has that
    Place after_gap            # the last blank line after comments, if there is one
    int fields_before_gap


cdef inline int header_field(const uint8_t* comment, const uint8_t* stop) noexcept nogil:
    """The Field that a comment line gives, or 0. `stop` is the line's LF."""
    cdef const uint8_t* at = skip_blanks(comment + 1, stop)
    if not starts_with(at, stop, "::"):
        return ID if find_field(at, stop, "::id", 4) != NULL else 0
    if starts_with(at, stop, "::snt") and at[5] <= b" ":
        return SNT
    if starts_with(at, stop, "::tok") and at[5] <= b" ":
        return TOK
    if starts_with(at, stop, "::id") and at[4] <= b" ":
        return ID
    return ID if find_field(at, stop, "::id", 4) != NULL else 0


cdef inline bint starts_again(
    const Header* header, int field, const uint8_t* first, const uint8_t* stop
) noexcept nogil:
    """Whether a line gives the header's first field anew, and not just once more."""
    return field == header.first_field and memcmp(header.first_line, first, stop + 1 - first) != 0


cdef Place record_end(
    Place start, const uint8_t* end, bint last_block, bint by_headers
) noexcept nogil:
    """The line after the last of this record's graph. `at` is NULL if the text does not tell."""
    cdef Place line = start, nowhere = Place(NULL, 0)
    cdef Record record
    cdef Header header
    cdef bint has_comment = False, is_crowded = False
    cdef int field
    cdef const uint8_t* first
    cdef const uint8_t* stop
    memset(&record, 0, sizeof(Record))
    memset(&header, 0, sizeof(Header))
    record.start = record.depth.counted = start.at
    while line.at < end:
        first = skip_indent(line.at, end)
        stop = find_byte(first, end, b"\n")
        if first[0] == b":" and record.end.at == line.at:  # the commonest line goes on with a graph
            record.lines += 1
            record.end = line = Place(stop + 1, line.line + 1)
            continue
        first = skip_blanks(first, stop)
        if first >= stop:
            if has_comment:
                header.after_gap, header.fields_before_gap, has_comment = line, header.fields, False
        elif first[0] == b"#":
            has_comment, field = True, header_field(first, stop)
            if record.lines:
                if field == ID or field and (by_headers or depth_at(&record.depth, line.at) <= 0):
                    break
            elif field & header.fields_before_gap:
                return header.after_gap  # a header whose graph is missing
            elif field:
                if not header.fields:
                    header.first_field, header.first_line = field, first
                elif by_headers and starts_again(&header, field, first, stop):
                    return line  # likewise
                header.fields |= field
        else:
            if not record.lines:
                record.is_set_apart = line.at != start.at
            elif not (by_headers and header.fields or continues(&record, line, first)):
                is_crowded = record.end.at == line.at
                break
            record.lines += 1
            record.has_graph |= first[0] == b"("
            record.end = Place(stop + 1, line.line + 1)
        line = Place(stop + 1, line.line + 1)
    else:
        if not last_block:
            return nowhere
        if not record.lines:
            return line if header.fields else nowhere
        is_crowded = not record.is_set_apart
    if record.if_unclosed.at != NULL and depth_at(&record.depth, record.end.at) != 0:
        return record.if_unclosed
    return record.if_crowded if is_crowded and record.if_crowded.at != NULL else record.end


def graph_starts(bytes data not None, Py_ssize_t first_line, bint last_block, bint by_headers):
    """The offset and the line of each whole record, and of the place after the last.

    A record is a graph with the comments above it. With `by_headers`, one that has a header runs
    to the next header, whatever it holds. Only lines that end in LF are looked at.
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
                place = record_end(place, end, last_block, by_headers)
        return sizes_array(&starts), sizes_array(&lines)
    finally:
        free(starts.data)
        free(lines.data)
