"""The kernels of link prediction."""

include "kg/fields.pxi"
include "kg/ranks.pxi"
