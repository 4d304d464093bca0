left: attrcheck.reference.Tensor
right: attrcheck.reference.Value
labels: {left: eager, right: graph}
behaviour:
  probe: attrcheck.probes.reference_static
