"""The kernels of PARENT."""

include "parent/tokeniser.pxi"
include "parent/column.pxi"
include "parent/tables.pxi"
include "parent/survey.pxi"
include "parent/gold.pxi"
include "parent/cooccurrence.pxi"
include "parent/score.pxi"
