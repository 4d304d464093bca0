left: paddle.Tensor
right: paddle.pir.Value
labels: {left: eager, right: static}
behaviour:
  probe: attrcheck.probes.paddle_static
