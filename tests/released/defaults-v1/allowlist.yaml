# Known differences between two twins. `attrcheck diff` fails on any other, and on a stale entry.
version: 1
left: twins.Left
right: twins.Right
allow:
  parameter-default:
    - f(colour)
    - f(handle)
    - f(large)
    - f(long)
    - f(now)
    - f(released)
    - f(started)
