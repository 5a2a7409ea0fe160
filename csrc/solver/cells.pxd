# Where a pair of a row and a column lies in a table.
#
# A dense table has a cell for every pair. A sparse one has cells only for the pairs that were
# added, and sends all others to the spare cell NOWHERE, which reads as 0.

from libc.stdint cimport int32_t, uint64_t

from shared.keys cimport Key, number_key
from shared.memory cimport Arena, take_zeroed
from shared.vocabulary cimport Vocabulary, count_ids, find_id, intern, restart_ids


cdef extern from * nogil:
    bint unlikely(bint condition)  # Cython's own hint to the compiler


cdef enum:
    NOWHERE = -1


cdef struct Cells:
    int32_t rows, columns
    Vocabulary* sparse  # the pairs that have cells; NULL for a dense table
    # For a sparse table. A pointer keeps its code out of the loops over dense ones.
    int32_t (*find)(const Vocabulary* sparse, int32_t row, int32_t column) noexcept nogil


cdef inline bint is_sparse(const Cells* cells) noexcept nogil:
    return unlikely(cells.sparse != NULL)


cdef inline Key pair_key(int32_t row, int32_t column) noexcept nogil:
    return number_key(<uint64_t>row << 32 | <uint64_t>column)


cdef inline int32_t find_cell(const Vocabulary* sparse, int32_t row, int32_t column) noexcept nogil:
    return find_id(sparse, pair_key(row, column), NULL) - 1


cdef inline int begin_cells(
    Cells* cells, int32_t rows, int32_t columns, Vocabulary* sparse
) except -1 nogil:
    cells[0] = Cells(rows, columns, sparse, find_cell)
    return 0 if sparse == NULL else restart_ids(sparse, 4 * rows)


cdef inline int add_cell(Cells* cells, int32_t row, int32_t column) except -1 nogil:
    intern(cells.sparse, pair_key(row, column), NULL)
    return 0


cdef inline int32_t cell_of(const Cells* cells, int32_t row, int32_t column) noexcept nogil:
    if not is_sparse(cells):
        return row * cells.columns + column
    return cells.find(cells.sparse, row, column)


cdef inline int32_t cell_if_any(const Cells* cells, int32_t row, int32_t column) noexcept nogil:
    """Either node may be -1, for none, whose sign then turns the cell into NOWHERE."""
    return cell_of(cells, row, column) | (row | column) >> 31


cdef inline int32_t node_of(const Cells* cells, int32_t cell, int side) noexcept nogil:
    """The row (side 0) or the column (side 1) of a cell of a sparse table."""
    return <int32_t>(cells.sparse.keys.data[cell].high >> 32 * (1 - side))


cdef inline int32_t count_cells(const Cells* cells) noexcept nogil:
    return count_ids(cells.sparse) if is_sparse(cells) else cells.rows * cells.columns


cdef inline int32_t* new_table(const Cells* cells, Arena* arena) except NULL nogil:
    """Of zeros."""
    return <int32_t*>take_zeroed(arena, count_cells(cells) + 1, sizeof(int32_t)) + 1


cdef inline int32_t* line_starts(const Cells* cells, int side, Arena* arena) except NULL nogil:
    """For each node of a side, and for one more: how many cells the nodes before it have."""
    cdef int32_t i, nodes = cells.columns if side else cells.rows
    cdef int32_t* starts = <int32_t*>take_zeroed(arena, nodes + 1, sizeof(int32_t))
    if not is_sparse(cells):
        for i in range(nodes):
            starts[i + 1] = (i + 1) * (cells.rows if side else cells.columns)
        return starts
    for i in range(count_cells(cells)):
        starts[node_of(cells, i, side) + 1] += 1
    for i in range(nodes):
        starts[i + 1] += starts[i]
    return starts
