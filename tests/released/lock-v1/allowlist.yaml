# Known differences between two twins. `attrcheck diff` fails on any other, and on a stale entry.
version: 1
left: twins.Left
right: twins.Right
checks:
  - names
  - signatures
  - behaviour
async-side: right
behaviour:
  probe: twins
allow:
  only-left:
    - backward
  parameter-default:
    - scan(size)
  raises:
    - mean
