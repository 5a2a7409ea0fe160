"""The kernels of word similarity."""

include "wordsim/vectors.pxi"
include "wordsim/cosines.pxi"
