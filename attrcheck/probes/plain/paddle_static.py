from typing import Any

import paddle

feed: dict[str, Any] = {}


def wrap(array: paddle.Tensor, lengths: str) -> paddle.pir.Value:
    paddle.enable_static()
    feed[name := f"input{len(feed)}"] = array.numpy()
    return paddle.static.data(
        name, [-1, *array.shape[1:]] if "-1" in lengths and array.shape else array.shape, array.dtype
    )


def settle(result: object) -> object:
    is_graph = isinstance(result, paddle.pir.Value)
    return (
        paddle.static.Executor().run(None, feed, [result])[0]
        if is_graph
        else result.numpy()
        if isinstance(result, paddle.Tensor)
        else result
    )
