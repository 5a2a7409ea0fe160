"""Reads graphs into arrays of triples, for Smatch."""

include "graphs/records.pxi"
include "graphs/comments.pxi"
include "graphs/triples.pxi"
include "graphs/reader.pxi"
include "graphs/penman.pxi"
include "graphs/sbn.pxi"
include "graphs/views.pxi"
