version: 1
left: numpy.ndarray
right: sparse.COO
labels: {left: numpy, right: sparse}
checks: [names, behaviour]
behaviour:
  probe: attrcheck.probes.numpy_sparse
