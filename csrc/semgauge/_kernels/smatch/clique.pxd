from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.buckets cimport Buckets
from semgauge._kernels.smatch.climb cimport Best


cdef int solve_small(Best* best, const Buckets* buckets, Arena* arena) except -1 nogil
