version: 1
left: numpy.ndarray
right: dask.array.Array
labels: {left: numpy, right: dask}
checks: [names, behaviour]
behaviour:
  probe: attrcheck.probes.numpy_dask
