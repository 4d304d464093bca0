left: attrcheck.reference.Tensor
right: attrcheck.reference.functional
labels: {left: method, right: function}
behaviour:
  probe: attrcheck.probes.reference_functional
