"""numpy.ndarray against numpy.ma.MaskedArray, with nothing masked."""

import numpy.ma

wrap = numpy.ma.MaskedArray
