left: attrcheck.reference.Tensor
right: torch.Tensor
labels: {left: reference, right: torch}
direction: left-to-right
behaviour:
  probe: attrcheck.probes.reference_torch
