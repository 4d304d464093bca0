"""A probe of `torch.compile` whose backend gets the methods in $MISTAKES wrong. With none, it is faithful."""

import json
import os
from collections.abc import Callable
from typing import Any

import torch

from attrcheck.probes import torch_compile

KINDS: dict[str, Callable[..., Any]] = {
    "swapped": lambda name, x, y, *rest, **more: getattr(y, name)(x, *rest, **more),
    "dropped": lambda name, x, *rest, **more: x.clone(),
    "rescaled": lambda name, x, *rest, **more: getattr(x, name)(*rest, **more) * 1.01,
}


def with_mistake(kind: str, name: str, *arguments: Any, **keywords: Any) -> Any:
    """The mistake is silent: it is made only where it leaves the result's shape and dtype as they are."""
    right = getattr(arguments[0], name)(*arguments[1:], **keywords)
    try:
        wrong = KINDS[kind](name, *arguments, **keywords)
        return wrong if (wrong.shape, wrong.dtype) == (right.shape, right.dtype) else right
    except Exception:
        return right


def backend(graph: torch.fx.GraphModule, _: object) -> Any:
    mistakes = json.loads(os.environ["MISTAKES"])
    for node in graph.graph.nodes:
        if node.op == "call_method" and node.target in mistakes:
            node.op, node.target, node.args = (
                "call_function",
                with_mistake,
                (mistakes[node.target], node.target, *node.args),
            )
    return torch.fx.GraphModule(graph, graph.graph)


def mode(function: Callable[..., Any]) -> Callable[..., Any]:
    return torch_compile.mode(function, backend)
