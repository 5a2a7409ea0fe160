# A digest of the gold data, by which results tell that they can be compared.
#
# It is the sum of a word for each item, so that it does not depend on how the input was cut. Saved
# results hold it: a change here, or in what keys.pxd makes of a token, needs a new format version.

from libc.stdint cimport uint64_t

from shared.keys cimport Key, key_hash
from shared.random cimport avalanche


cdef inline uint64_t token_digest(Key key) noexcept nogil:
    cdef uint64_t word = key_hash(key)
    return word ^ word >> 32


cdef inline uint64_t joined(uint64_t digest, uint64_t word) noexcept nogil:
    return avalanche(digest + 0x9E3779B97F4A7C15ULL) + word


cdef inline uint64_t placed(uint64_t digest, Py_ssize_t index) noexcept nogil:
    """An item's term of the sum."""
    return avalanche(joined(index, digest))
