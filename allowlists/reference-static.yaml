# The reference tensor against its graph twin.
version: 1
left: attrcheck.reference.Tensor
right: attrcheck.reference.Value
labels: {left: eager, right: graph}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.reference_static
allow:
  only-left:
    - names: [__array__, __dlpack__, __dlpack_device__, item, numpy, tolist]
      reason: These hand out the data, and a Value holds none until its program runs.
    - names: [__getitem__, __setitem__, data, data_ptr, set_, storage, storage_offset, storage_type]
      reason: These reach the storage, or a view of it, and a Value has no storage.
  parameter-only-left:
    - names: [__init__(impl)]
      reason: A Tensor is built around its implementation, and a Value by its Program.
  parameter-only-right:
    - names: [__init__(meta), __init__(program), __init__(step)]
      reason: A Value is built by its Program, as one step of the graph.
