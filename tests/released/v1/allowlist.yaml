# Format version 1, with every key. Each later release must read this file as it stands.
version: 1
left: snapshot.json
right: twins:Lazy
labels: {left: eager, right: lazy}
checks: [names, signatures]
direction: both
async-side: right
python: python3
path: [.]
ignore-stale: false
rename:
  "tensor_*": "*"
  "*(dim)": "*(axis)"
behaviour:
  probe: probe
  processes: 2
  timeout: 2.5
allow:
  only-left:
    - names: [backward, "is_sparse*"]
      reason: Only eager tensors have these.
      when: python>=3.9
    - names: [gone]
      when: python<3
    - unit
  parameter-only-left:
    - tensor_sum(keep)
  overload: pick
  placeholder: [empty]
  raises: [top]
