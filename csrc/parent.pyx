"""The kernels of PARENT."""

include "parent/column.pxi"
include "parent/tables.pxi"
include "parent/gold.pxi"
include "parent/cooccurrence.pxi"
include "parent/score.pxi"
