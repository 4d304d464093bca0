"""One module a report format. Each has `render(results, verbose) -> str`."""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attrcheck.model.report import PairResult

FORMATS = ("text", "json", "github", "sarif", "junit", "markdown", "table", "html")


def render(name: str, results: Sequence["PairResult"], verbose: bool) -> str:
    rendered: str = importlib.import_module(f"{__name__}.{name}").render(results, verbose)
    return rendered
