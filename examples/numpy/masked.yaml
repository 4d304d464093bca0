version: 1
left: numpy.ndarray
right: numpy.ma.MaskedArray
labels: {left: numpy, right: masked}
checks: [names, behaviour]
behaviour:
  probe: attrcheck.probes.numpy_masked
