# Lets a kernel that runs without the GIL be interrupted.

from cpython.ref cimport PyObject


cdef struct Watch:
    PyObject* poll   # a borrowed callable that raises when the job is to stop
    Py_ssize_t work  # inner-loop iterations since the last call


cdef inline int call_poll(Watch* watch) except -1 with gil:
    watch.work = 0
    (<object>watch.poll)()
    return 0


cdef inline int tick(Watch* watch, Py_ssize_t work) except -1 nogil:
    watch.work += work
    if watch.work > 1 << 23:  # some tens of milliseconds
        call_poll(watch)
    return 0
