"""Paddle's eager mode against `paddle.jit.to_static`."""

import os

import paddle

# Else the findings depend on the processor: a graph falls back on kernels for bfloat16 that only newer ones have.
os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"
# Without `full_graph`, what cannot be translated would run in eager mode.
mode = paddle.jit.to_static(full_graph=True)
SKIP = {"norm": "For a list of axes on a tensor with no dimensions, eager mode reads stray memory, and dies at times."}
