from stacks import Eager, Lazy

SAMPLES = [[3, 1, 2], []]
left, right = Eager, Lazy
