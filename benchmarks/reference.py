"""Times the reference tensor's cached device and its addition: python benchmarks/reference.py"""

from statistics import median
from timeit import Timer

import numpy as np

from attrcheck import reference as ref

ROUNDS = 101


def seconds_each(statements: list[str], namespace: dict[str, object], calls: int) -> list[float]:
    """Median times. The statements take turns, so that a busy moment on the machine slows them alike."""
    timers = [Timer(statement, globals=namespace) for statement in statements]
    rounds = [[timer.timeit(calls) / calls for timer in timers] for _ in range(ROUNDS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def device_line() -> str:
    impl = ref.TensorImpl(ref.Storage(4, "cpu:1"), ref.float32)
    cached, indirect = seconds_each(["impl.device", "impl.storage.device"], {"impl": impl}, calls=50_000)
    return (
        f"device: cached {cached * 1e9:.0f} ns, through the storage {indirect * 1e9:.0f} ns ({cached / indirect:.2f}x)"
    )


def add_line() -> str:
    generator = np.random.default_rng(0)
    left, right = (ref.tensor(generator.random((1000, 1000), np.float32)) for _ in range(2))
    # NumPy adds the very same memory, so that alignment and caching favour neither.
    namespace = {"left": left, "right": right, "left_array": left.numpy(), "right_array": right.numpy()}
    ours, numpys = seconds_each(["left + right", "left_array + right_array"], namespace, calls=20)
    return f"1000x1000 float32 add: {ours * 1e6:.0f} us, NumPy {numpys * 1e6:.0f} us ({ours / numpys:.2f}x)"


if __name__ == "__main__":
    print(device_line())
    print(add_line())
