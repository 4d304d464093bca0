"""Fills in the script's template. Each part of its harness is there only if the scenarios need it."""

import linecache
import os
import re
from collections.abc import Mapping
from importlib import resources

import jinja2

from attrcheck.behaviour.script import carry, steps
from attrcheck.behaviour.sweep import Evidence
from attrcheck.model.finding import Way
from attrcheck.model.pair import SIDES
from attrcheck.patterns import matches
from attrcheck.worker.execute import floats

_FIELD = re.compile(r"\.(\w+)")
# What the template, and the values in a scenario, may use.
_MODULES = "asyncio cmath contextlib copy enum inspect itertools multiprocessing os pkgutil runpy sys tempfile types"
_NAMES = {
    "datetime": ("date", "datetime", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "multiprocessing": ("connection",),
}
_ITERATION = ("__iter__", "__aiter__")


def script(evidence: Evidence, titles: Mapping[Way, str], destination: str | None) -> str:
    """Return a script for the differences that `titles` names. `destination` is where it will be saved."""
    (twins, outline, _, view, *_), script_features, _ = evidence
    probe = twins.pair.runtime.probe
    assert probe
    member = twins.shared[evidence.observation.member]
    is_ready = probe.module.startswith(carry.READY)
    prefix = "" if is_ready else "probe."
    places = {given: f"copy.deepcopy({prefix}{place})" for given, place in outline.places.items()}
    waits = "awaits" in script_features
    settled = next((key for key in outline.settled if any(matches(key, name) for name in member.names)), None)
    bodies = [[steps.body(each, twins, side, places, waits) for side in (0, 1)] for each in titles]
    for body in (body for each, pair in zip(titles, bodies, strict=True) for body in pair if settled and not each.part):
        body[-1] = f"return settled({body[-1].removeprefix('return ')})"
    code = "\n".join(line for pair in bodies for body in pair for line in body)
    names = [*SIDES, *outline.hooks, *["SETTLE"] * bool(settled)]
    tables = re.findall(r"\b(?:SAMPLES|ARGUMENTS|CALLS)\b", code)
    carried = carry.carry(probe.module, [*names, *tables]) if is_ready else None
    own_source = "" if is_ready else "".join(linecache.getlines(outline.file))
    borrowed = {module: (taken, carry.carry(module, taken)) for module, taken in carry.imported_by(own_source).items()}
    copies = [carried] if carried else [each for _, each in borrowed.values()]
    source = own_source + "".join(definition for each in copies for definition in each.definitions)
    uses_ranks = probe.processes > 1 or bool(re.search(r"\b(RANK|WORLD_SIZE|ATTRCHECK_RENDEZVOUS)\b", source))
    left_out = set(view.left_out)
    looked_at = [
        *(name for each in titles for name in _FIELD.findall(each.where)),
        *(name for name, *_ in view.members),
    ]
    fields = [name for name in dict.fromkeys(looked_at) if name not in left_out]
    environment = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["repr"] = repr
    template = environment.from_string((resources.files(__package__) / "script.py.jinja").read_text("utf-8"))
    text = template.render(
        pair=twins.pair,
        probe=probe,
        member=member.name,
        modules={
            SIDES[side]: each.target for side, each in enumerate((twins.left, twins.right)) if each.kind == "module"
        },
        folders=_folders([] if is_ready else [os.curdir], twins.pair.runtime.path, destination),
        carried=carried,
        borrowed=borrowed,
        names=names,
        scenarios=list(zip(titles.values(), bodies, strict=True)),
        code=code,
        settled=settled,
        script_features=script_features,
        fields=[name for name in fields if name not in _ITERATION],
        iterates_twins=any(name in _ITERATION for name in fields),
        left_out=sorted(left_out),
        is_isolated=uses_ranks or any(each.rule in ("crash", "hang") for each in titles),
        forks=is_ready and outline.forks == "before start",
        tolerances={dtype: each.relative for dtype, each in floats.PRECISIONS.items()},
    )
    return _with_imports(text, [line for each in copies for line in each.imports])


def _folders(own: list[str], given: tuple[str, ...], destination: str | None) -> list[str]:
    """Return expressions for the folders to import from: as seen from the working directory, and from the script."""
    folders = [os.path.relpath(each).replace(os.sep, "/") for each in (*given, *own)]
    beside = os.path.dirname(destination or "")
    is_in_project = destination and not os.path.relpath(destination).startswith(os.pardir)
    from_script = [os.path.relpath(each, beside or os.curdir).replace(os.sep, "/") for each in folders if is_in_project]
    return [
        *(f"os.path.abspath({each!r})" for each in folders),
        *(f"os.path.abspath(os.path.join(__file__, '..', {each!r}))" for each in from_script if beside or each != "."),
    ]


def _with_imports(text: str, others: list[str]) -> str:
    head, _, rest = text.partition("# imports\n")
    lines = {f"import {name}" for name in _MODULES.split() if re.search(rf"(?<![\w.]){name}\.", rest)}
    lines |= {
        f"from {module} import {name}"
        for module in _NAMES
        for name in _NAMES[module]
        if re.search(rf"(?<![\w.]){name}(\(|\.wait)", rest)
    }
    lines |= {"from collections import abc", *others}
    ordered = sorted(lines, key=lambda line: (line.startswith("from"), line))
    return head + "".join(f"{line}\n" for line in ordered) + rest
