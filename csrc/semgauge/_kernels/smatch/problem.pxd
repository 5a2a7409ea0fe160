# The alignment of two graphs, as arrays.
#
# A *candidate* maps a test node (a row) to a gold node (a column); its index is row * columns +
# column. A *square* is a test edge and a gold edge with the same role. It links two candidates,
# its *ends*, and pays if both are chosen. At a candidate, the squares of one role and direction
# form a *group*: every such test edge there with every such gold edge.

from libc.stdint cimport int32_t, uint16_t

from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.buckets cimport Buckets


cdef struct Spoke:     # an edge, seen from one of its nodes
    int32_t far_node
    int32_t count      # how often the graph has the edge
    # A test spoke's number plus a gold spoke's gives an index for their square:
    int32_t end        # of this end among all squares' ends; the far end is that index ^ 1
    int32_t far_group  # of its group at the far end


cdef struct Group:
    int32_t next           # the candidate's next group, or 0
    int32_t[2] spokes      # the first test spoke and gold spoke
    uint16_t[2] sizes      # how many of each


cdef struct Options:       # for each node of one graph, the nodes of the other that it may take
    uint16_t* nodes        # node i's are from nodes[i * stride]
    int32_t* sizes
    Py_ssize_t stride


cdef struct Problem:
    int32_t rows, columns
    bint multiplies        # see Buckets
    int32_t* unary         # by candidate: the triples that it matches by itself
    int32_t* first_group   # by candidate; groups count from 1
    Group* groups
    int32_t group_count, square_count
    Spoke* spokes
    Options[2] options     # the candidates that can match anything: by row, and by column
    const Buckets* buckets


cdef inline void add_option(Options* options, int32_t row, int32_t column) noexcept nogil:
    options[0].nodes[row * options[0].stride + options[0].sizes[row]] = column
    options[0].sizes[row] += 1
    options[1].nodes[column * options[1].stride + options[1].sizes[column]] = row
    options[1].sizes[column] += 1


cdef int build_problem(Problem* problem, const Buckets* buckets, Arena* arena) except -1 nogil
