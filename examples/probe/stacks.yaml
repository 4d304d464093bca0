left: stacks.Eager
right: stacks.Lazy
behaviour:
  probe: probe
