import os

import paddle

os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"
mode = paddle.jit.to_static(full_graph=True)
