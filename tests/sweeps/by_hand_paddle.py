"""Findings on Paddle's twins, shown with Paddle alone. Prints each one that it confirms."""

import numpy
import paddle

DATA = numpy.float32([[2, 0.5], [0.25, 3]])
CALLS = {
    "kind type": lambda x: x.type(),
    "parameter-only-left clear_gradient(set_to_zero)": lambda x: x.clear_gradient(False),
    "parameter-kind apply(func)": lambda x: x.apply(func=lambda y: y),
    "placeholder __bool__": lambda x: bool(x.sum()),
    "placeholder __complex__": lambda x: complex(x.sum()),
    "placeholder __float__": lambda x: float(x.sum()),
    "placeholder __int__": lambda x: int(x.sum()),
    "raises numpy": lambda x: x.numpy(),
    "raises tolist": lambda x: x.tolist(),
    "raises uniform_": lambda x: x.uniform_(),
    "raises narrow": lambda x: x.narrow(0, 1, 1),
    "raises tile": lambda x: x.tile(2),
    "raises less_": lambda x: x.less_(x + 1),
    "raises histogram_bin_edges": lambda x: x.histogram_bin_edges(),
    "result place": lambda x: x.place is None,
    "result neg_": lambda x: (x.neg_(), x)[1],
    "result flatten_": lambda x: (x.flatten_(), x)[1],
}


def outcome(call, x):
    try:
        result = call(x)
    except Exception:
        return "raises"
    if isinstance(result, paddle.pir.Value):
        return paddle.static.Executor().run(feed={"x": DATA}, fetch_list=[result])[0].tolist()
    return result.tolist() if hasattr(result, "tolist") else str(result)


for finding, call in CALLS.items():
    paddle.disable_static()
    eager = outcome(call, paddle.to_tensor(DATA))
    paddle.enable_static()
    with paddle.static.program_guard(paddle.static.Program()):
        static = outcome(call, paddle.static.data("x", DATA.shape))
    if eager != static and ("raises" in (eager, static)) != finding.startswith("result"):
        print("confirmed:", finding)
