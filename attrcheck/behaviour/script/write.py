"""Fills in the script's template. Each part of it is there only if the scenario needs it."""

import linecache
import os
import re
import sys
import textwrap
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

import jinja2

from attrcheck.behaviour.script import arrays, carry, steps
from attrcheck.behaviour.script.evidence import Evidence
from attrcheck.model.finding import Way
from attrcheck.model.twins import Twins
from attrcheck.worker.execute.messages import LEFT, RIGHT, Outline
from attrcheck.worker.execute.validation import LIBRARIES

# What the template, and the values in a scenario, may use.
_MODULES = """
asyncio cmath contextlib copy faulthandler inspect itertools logging os pkgutil runpy shutil subprocess sys
tempfile time types warnings
"""
_NAMES = {"datetime": "date datetime timedelta", "decimal": "Decimal", "fractions": "Fraction", "operator": "iadd"}
_OF_THE_PROBE = re.compile(r"\b(?:settle|start|SETTLE|SAMPLES|ARGUMENTS|CALLS|VARIANTS)(?=[(\[,])")


def script(evidence: Evidence, way: Way, destination: str | None) -> str:
    """Return a script that shows one way of differing. `destination` is where it will be saved."""
    twins, outline = evidence.context.twins, evidence.context.outline
    pair, probe = twins.pair, twins.pair.runtime.probe
    assert probe
    waits = _waits(evidence, way)
    # A ready probe makes only a framework's arrays, whose operations touch no file.
    is_guarded = not probe.module.startswith(carry.READY)
    ours, theirs = (steps.Body(evidence, way, side, waits).lines(is_guarded) for side in (LEFT, RIGHT))
    functions = {"scenario": ours} if ours == theirs else {"on_the_left": ours, "on_the_right": theirs}
    start = ""
    if "start" in outline.hooks:
        start = "wait(start())" if waits else "start()"
    code = "\n".join([*ours, *theirs, start, "settle()" if evidence.is_inexact and "settle" in outline.hooks else ""])
    each_own = _each_own(outline, evidence.is_inexact and bool(way.scenario.steps))
    names = [*dict.fromkeys(name for both in each_own.values() for name in both if name.isidentifier())]
    imports, definitions = _from_probe(probe.module, outline, names + sorted(set(_OF_THE_PROBE.findall(code))))
    if outline.library:
        carried = carry.carry(f"_arrays_{outline.library.name}", arrays.of_library(code, outline.library))
        imports, definitions = imports + carried.imports, definitions + carried.definitions
        for name in arrays.own_to_each(code, outline.library):
            carried = carry.carry(f"_arrays_{outline.library.other}", [name])
            own = [each.replace(f"def {name}(", f"def right_{name}(") for each in carried.definitions]
            imports, definitions = imports + carried.imports, definitions + own
            each_own[f"own_{name}"] = name, f"right_{name}" if own else name
            functions = {
                key: [line.replace(f"{name}(", f"own_{name}(") for line in body] for key, body in functions.items()
            }
        if outline.library.other in LIBRARIES:
            imports.append(f"import {outline.library.other}")
    definitions += _modules(twins)
    source = "".join([*definitions, *linecache.getlines(outline.file)])
    runs = ("scenario", "scenario") if ours == theirs else tuple(functions)
    text = _template().render(
        member=evidence.observation.member,
        sides=" and ".join(pair.labels if pair.left == pair.right else (pair.left, pair.right)),
        probe=probe,
        way=way,
        folders=_folders([os.curdir] if is_guarded else [], pair.runtime.path, destination),
        safety=_spaced(carry.safety(with_guard=is_guarded)),
        definitions=_spaced(definitions),
        functions=functions,
        parameters=list(each_own),
        twins=zip(map(repr, pair.labels), runs, *each_own.values(), strict=True),
        code=code,
        start=start,
        waits=waits,
        yields="yields" in evidence.script_features,
        is_guarded=is_guarded,
        has_ranks=probe.processes > 1 or bool(re.search(r"\b(RANK|WORLD_SIZE|ATTRCHECK_RENDEZVOUS)\b", source)),
    )
    return _with_imports(text, imports, _silencing(outline))


def _waits(evidence: Evidence, way: Way) -> bool:
    twins = evidence.context.every
    used = [member for name in way.scenario.members & twins.shared.keys() for member in twins.shared[name].members]
    return "awaits" in evidence.script_features or bool(twins.pair.async_side) or any(each.is_async for each in used)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["repr"] = repr
    return environment.from_string((resources.files(__package__) / "script.py.jinja").read_text("utf-8"))


def _each_own(outline: Outline, is_inexact: bool) -> dict[str, tuple[str, str]]:
    """Return the parameters of the scenario's function, with what each is on the left twin and on the right."""
    found = {}
    if not outline.library:
        found["make"] = "left", "right" if "right" in outline.hooks else "left"
    elif "wrap" in outline.hooks:
        settled = "settle(wrap(array, *variant))" if "settle" in outline.hooks else "array"
        found["make"] = f"lambda array, *variant: {settled if is_inexact else 'array'}", "wrap"
    if "mode" in outline.hooks:
        found["decorate"] = "lambda function: function", "mode"
    return found


def _modules(twins: Twins) -> list[str]:
    surfaces = enumerate((twins.left, twins.right))
    targets = {steps.module_name(twins, side): each.target for side, each in surfaces if each.kind != "class"}
    return [f"{name} = pkgutil.resolve_name({target!r})" for name, target in targets.items()]


def _spaced(statements: Iterable[str]) -> str:
    """Join statements, with a blank line around each that takes several lines."""
    text = "\n".join(f"\n{statement}\n" if "\n" in statement else statement for statement in statements)
    return text.replace("\n\n\n", "\n\n").strip("\n")


def _silencing(outline: Outline) -> list[str]:
    """A library prints warnings and logs of its own, some of them as it is imported."""
    lines = ['warnings.simplefilter("ignore")']
    if outline.library and "paddle" in (outline.library.name, outline.library.other):
        return [*lines, 'os.environ["GLOG_minloglevel"] = "2"']
    return [*lines, "logging.disable()"] if outline.library else lines


def _from_probe(module: str, outline: Outline, names: list[str]) -> carry.Carried:
    """Return what defines these names. A ready probe's code is copied, since attrcheck need not be installed."""
    if module.startswith(carry.READY):
        return carry.carry(module, names)
    imports, definitions = [], []
    used, packages = carry.imported_by("".join(linecache.getlines(outline.file)))
    for ready, taken in used.items():
        copied = carry.carry(ready, taken)
        lines = [*copied.definitions, f"return types.SimpleNamespace({', '.join(f'{each}={each}' for each in taken)})"]
        function = "def ready_probe():\n" + textwrap.indent("\n".join(lines), "    ")
        definitions += [function, f"sys.modules[{ready!r}] = ready_probe()"]
        imports += copied.imports
    held = ", ".join(f"{each.removeprefix(carry.READY)}=sys.modules[{each!r}]" for each in used)
    if "attrcheck.probes" in packages:
        definitions.append(f"sys.modules['attrcheck.probes'] = types.SimpleNamespace({held})")
    if "attrcheck" in packages:
        definitions.append("sys.modules['attrcheck'] = types.SimpleNamespace(probes=sys.modules['attrcheck.probes'])")
    listed = ", ".join(names)
    loading = f"[{listed}] = map(runpy.run_path(os.path.join(project, {module!r})).get, {names!r})"
    return carry.Carried(
        imports, [*definitions, loading if module.endswith(".py") else f"from {module} import {listed}"]
    )


def _folders(own: list[str], given: tuple[str, ...], destination: str | None) -> list[str]:
    """Return expressions for the folders to import from: as seen from the working directory, and from the script."""
    folders = [Path(each).resolve() for each in (*given, *own)]
    found = [f"os.path.abspath({_relative(each, Path.cwd())!r})" for each in folders]
    beside = Path(destination or "script").resolve().parent
    if destination and beside.is_relative_to(Path.cwd()):
        paths = [_relative(each, beside) for each in folders]
        found += (f"os.path.abspath(os.path.join(__file__, '..', {each!r}))" for each in paths if each != ".")
    return found


def _relative(folder: Path, start: Path) -> str:
    """On Windows, no relative path leads to another drive."""
    return Path(os.path.relpath(folder, start) if folder.drive == start.drive else folder).as_posix()


def _with_imports(text: str, others: list[str], silencing: list[str]) -> str:
    """The standard library's imports come first, and the others once warnings are silenced."""
    head, _, rest = text.partition("# imports\n")
    code = "\n".join([*silencing, rest])
    lines = {*others, *(f"import {name}" for name in _MODULES.split() if re.search(rf"(?<![\w.]){name}\.", code))}
    for module, names in _NAMES.items():
        used = (name for name in names.split() if re.search(rf"(?<![\w.]){name}\(", code))
        lines.update(f"from {module} import {name}" for name in used if f"def {name}(" not in code)
    ordered = sorted(lines, key=lambda line: (line.startswith("from"), line))
    standard = [line for line in ordered if line.split()[1].partition(".")[0] in sys.stdlib_module_names]
    groups = standard, silencing, [line for line in ordered if line not in standard]
    return head + "\n\n".join("\n".join(group) for group in groups if group) + "\n" + rest
