import paddle

wrap = paddle.from_dlpack
