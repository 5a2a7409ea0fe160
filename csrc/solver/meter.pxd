# An allowance of work. It counts inner-loop iterations, so it runs out alike on every machine.

from libc.stdint cimport int64_t

from shared.watch cimport Watch, tick


cdef struct Meter:
    int64_t left  # spent once this is not above 0
    Watch* watch


cdef inline int spend(Meter* meter, Py_ssize_t work) except -1 nogil:
    meter.left -= work
    return tick(meter.watch, work)
