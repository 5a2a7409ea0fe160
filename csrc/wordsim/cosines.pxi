# The cosines of pairs of vectors.

from libc.math cimport NAN, sqrt

from shared.buffers cimport FLOAT32, FLOAT64, Buffer, Indices, borrow, borrow_output, indices_of


ctypedef fused real:
    float
    double


cdef inline double dot(const real* a, const real* b, Py_ssize_t size) noexcept nogil:
    cdef double[4] sums = [0, 0, 0, 0]  # apart, so that the additions overlap
    cdef Py_ssize_t i, lane
    for i in range(size // 4):
        for lane in range(4):
            sums[lane] += <double>a[4 * i + lane] * b[4 * i + lane]
    for i in range(size - size % 4, size):
        sums[0] += <double>a[i] * b[i]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


cdef void set_cosines(
    const real* vectors,
    Py_ssize_t rows,
    Py_ssize_t size,
    Indices firsts,
    Indices seconds,
    double* squares,
    double* out,
) noexcept nogil:
    cdef Py_ssize_t i, a, b
    for i in range(rows):
        squares[i] = dot(vectors + i * size, vectors + i * size, size)
    for i in range(firsts.size):
        a, b, out[i] = firsts.data[i], seconds.data[i], NAN
        if 0 <= a < rows and 0 <= b < rows:
            out[i] = dot(vectors + a * size, vectors + b * size, size)
            out[i] /= sqrt(squares[a] * squares[b])


def cosines(vectors, firsts, seconds, squares, out):
    """Set out[i] from two rows of `vectors`, or to NaN where a row is -1 or all zero.

    `squares` is scratch, with a place for each row.
    """
    cdef bint is_single = vectors.itemsize == sizeof(float)
    cdef Buffer table = borrow(vectors, FLOAT32 if is_single else FLOAT64, 2)
    cdef Py_ssize_t rows = table.shape[0], size = table.shape[1]
    cdef Indices ones = indices_of(firsts), others = indices_of(seconds)
    cdef double* scratch = <double*>borrow_output(squares, FLOAT64, 1).data
    cdef double* results = <double*>borrow_output(out, FLOAT64, 1).data
    if not ones.size == others.size == len(out) or len(squares) != rows:
        raise ValueError("the shapes do not agree")
    with nogil:
        if is_single:
            set_cosines[float](<float*>table.data, rows, size, ones, others, scratch, results)
        else:
            set_cosines[double](<double*>table.data, rows, size, ones, others, scratch, results)
