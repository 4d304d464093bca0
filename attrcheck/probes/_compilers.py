"""What is known of the frameworks' compilers."""

from __future__ import annotations

import inspect
import os
import re
import sys
from types import ModuleType


def why_switched_off(probe: ModuleType) -> str:
    """Say what has turned off the compiler that the probe names, if anything has. It then runs each call unchanged."""
    source = inspect.getsource(probe)
    if "torch._dynamo" in sys.modules and re.search(r"compile|dynamo", source):
        for variable in ("TORCHDYNAMO_DISABLE", "TORCH_COMPILE_DISABLE"):
            if os.environ.get(variable) == "1":
                return f"{variable}=1 is set"
        dynamo = sys.modules["torch._dynamo"]
        if dynamo.config.disable:
            return "torch._dynamo.config.disable is set"
        if getattr(getattr(dynamo.eval_frame, "_stance", None), "stance", "") == "force_eager":
            return "the compiler's stance is force_eager"
    translator = sys.modules.get("paddle.jit.dy2static.program_translator")
    if translator and "to_static" in source and not translator.ProgramTranslator().enable_to_static:
        return "paddle.jit.enable_to_static(False) was called"
    return ""
