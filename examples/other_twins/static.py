import paddle

mode = paddle.jit.to_static(full_graph=True)
