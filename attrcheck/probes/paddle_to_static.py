"""Paddle's eager mode against `paddle.jit.to_static`."""

import paddle

# Without `full_graph`, what cannot be translated would run in eager mode.
mode = paddle.jit.to_static(full_graph=True)
