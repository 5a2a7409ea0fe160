# A graph as the solvers see it. src/semgauge/smatch/graphs.py describes the same arrays.

from libc.stdint cimport int32_t

cdef enum Kind:
    INSTANCE            # target: the concept
    ATTRIBUTE           # role, and target: the constant
    REVERSED_ATTRIBUTE  # the same, for a role that runs from the constant to the node
    TOP                 # target: the root's concept if it has to agree, else 0
    RELATION            # role, and target: a node

cdef enum:
    NODE_LIMIT = 5_000  # the solvers keep tables of nodes by nodes
    TRIPLE_LIMIT = 50_000


cdef struct Triple:
    int32_t kind, source, role, target  # nodes count from 0 in each graph, labels from 1


cdef struct Graph:
    const Triple* triples
    int32_t size, nodes
