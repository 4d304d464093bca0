"""PyTorch's eager mode against `torch.compile`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
import torch._dynamo.guards

# Dynamo times its guards for a log, and first flushes the processor's cache. That is a third of a small compilation.
torch._dynamo.guards.profile_guard_manager = lambda *_: 0.0


def mode(function: Callable[..., Any], backend: Any = "aot_eager") -> Callable[..., Any]:
    """With `fullgraph`, a call is either compiled or refused. Otherwise a graph break would run it in eager mode."""

    def compiled(*instances: Any) -> Any:
        try:
            return torch.compile(function, backend=backend, fullgraph=True)(*instances)
        except (torch._dynamo.exc.Unsupported, torch._dynamo.exc.UserError) as error:
            raise NotImplementedError(f"the graph breaks: {str(error).splitlines()[0]}") from None

    return compiled
