from semgauge._kernels.memory cimport Arena
from semgauge._kernels.smatch.buckets cimport Buckets
from semgauge._kernels.smatch.climb cimport Best
from semgauge._kernels.vocabulary cimport Vocabulary


cdef int guess(
    Best* best, const Buckets* buckets, Vocabulary* scratch, Arena* arena
) except -1 nogil
