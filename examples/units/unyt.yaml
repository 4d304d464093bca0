# NumPy's functions on arrays in metres, as of NumPy 2.4.6 and unyt 3.2.0.
version: 1
left: numpy
right: numpy
labels: {left: plain, right: metres}
behaviour:
  probe: examples/units/probe.py
  unsupported: [UnitInconsistencyError, UnitOperationError]
allow:
