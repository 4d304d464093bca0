"""Fills in the script's template. Each part of it is there only if the scenario needs it."""

import linecache
import os
import re
import textwrap
from importlib import resources
from pathlib import Path

import jinja2

from attrcheck.behaviour.prepare.outline import Outline
from attrcheck.behaviour.script import arrays, carry, steps
from attrcheck.behaviour.sweep import Evidence
from attrcheck.model.finding import Way

# What the template, and the values in a scenario, may use.
_MODULES = """
asyncio cmath contextlib copy faulthandler inspect itertools os pkgutil runpy shutil subprocess sys tempfile time types
"""
_NAMES = {"datetime": "date datetime timedelta", "decimal": "Decimal", "fractions": "Fraction", "operator": "iadd"}
_OF_THE_PROBE = re.compile(r"\b(?:settle|start|SETTLE|SAMPLES|ARGUMENTS|CALLS|VARIANTS)(?=[(\[,])")


def script(evidence: Evidence, way: Way, destination: str | None) -> str:
    """Return a script that shows one way of differing. `destination` is where it will be saved."""
    (twins, outline, *_), features, observation = evidence
    probe, pair = twins.pair.runtime.probe, twins.pair
    assert probe
    used = [each for name in way.scenario.members if name in twins.shared for each in twins.shared[name].members]
    waits = "awaits" in features or bool(pair.async_side) or any(each.is_async for each in used)
    # A ready probe makes only a framework's arrays, whose operations touch no file.
    is_guarded = not probe.module.startswith(carry.READY)
    ours, theirs = (steps.body(evidence, way, side, waits, is_guarded) for side in (0, 1))
    # A ready probe may have a plainer form, which serves for one scenario on its usual number of ranks.
    plain = carry.plain_form(probe.module, probe.processes) if way.varies is None else None
    features = features - {"yields"} if plain else features
    start = ("wait(start())" if waits else "start()") * ("start" in outline.hooks and not plain)
    code = "\n".join([*ours, *theirs, start, *["wait(make", "drain(" * ("yields" in features)] * waits])
    adapts = "yields" in features or "wait(make" in code
    each_own = _each_own(outline, "factory" if adapts else "make")
    names = [*dict.fromkeys(name for both in each_own.values() for name in both if name.isidentifier())]
    names += sorted(set(_OF_THE_PROBE.findall(code)))
    taken = arrays.of_library(code, outline.library) if outline.library else []
    imports, definitions = plain or _from_probe(probe.module, outline, [each for each in names if each not in taken])
    if outline.library:
        carried = carry.carry(f"_arrays_{outline.library.name}", taken)
        imports, definitions = imports + carried.imports, definitions + carried.definitions
        for name in arrays.own_to_each(code, outline.library):
            carried = carry.carry(f"_arrays_{outline.library.other}", [name])
            own = [each.replace(f"def {name}(", f"def right_{name}(") for each in carried.definitions]
            imports, definitions = imports + carried.imports, definitions + own
            each_own[name] = name, f"right_{name}" if own else name
    surfaces = enumerate((twins.left, twins.right))
    modules = {steps.module_name(twins, side): each.target for side, each in surfaces if each.kind != "class"}
    definitions += (f"{name} = pkgutil.resolve_name({target!r})" for name, target in modules.items())
    source = "".join([*definitions, *linecache.getlines(outline.file)])
    has_ranks = probe.processes > 1 or bool(re.search(r"\b(RANK|WORLD_SIZE|ATTRCHECK_RENDEZVOUS)\b", source))
    environment = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["repr"] = repr
    template = environment.from_string((resources.files(__package__) / "script.py.jinja").read_text("utf-8"))
    text = template.render(
        pair=pair,
        probe=probe,
        way=way,
        member=observation.member,
        folders=_folders([] if probe.module.startswith(carry.READY) else [os.curdir], pair.runtime.path, destination),
        definitions=definitions,
        body=_side_by_side(ours, theirs),
        code=code,
        start=start,
        adapts=adapts,
        library=outline.library and outline.library.name,
        other=outline.library and outline.library.other,
        variables=", ".join(each_own),
        twins=", ".join(
            f"({', '.join(each)})" for each in zip(map(repr, pair.labels), *each_own.values(), strict=True)
        ),
        check=way.look[0],
        features=features,
        safety="\n".join(carry.safety(with_guard=is_guarded)),
        is_guarded=is_guarded,
        has_ranks=has_ranks,
    )
    return _with_imports(text, imports)


def _each_own(outline: Outline, factory: str) -> dict[str, tuple[str, str]]:
    """Return the variables of the script's loop, with what each is on the left twin and on the right."""
    found = {}
    if not outline.library:
        found[factory] = "left", "right" if "right" in outline.hooks else "left"
    elif "wrap" in outline.hooks:
        found[factory] = "lambda array, *variant: array", "wrap"
    return found | ({"decorate": ("lambda function: function", "mode")} if "mode" in outline.hooks else {})


def _side_by_side(ours: list[str], theirs: list[str]) -> list[str]:
    """Join the twins' lines. Some are spelt otherwise on each, and the left twin runs first."""
    lines = []
    for one, other in zip(ours, theirs, strict=True):
        indent = one.removesuffix(one.lstrip())
        either = [f"{indent}if len(outcomes) % 2 == 0:", f"    {one}", f"{indent}else:", f"    {other}"]
        lines += [one] if one == other else either
    return lines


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


def _with_imports(text: str, others: list[str]) -> str:
    head, _, rest = text.partition("# imports\n")
    lines = [*(f"import {name}" for name in _MODULES.split() if re.search(rf"(?<![\w.]){name}\.", rest)), *others]
    for module, names in _NAMES.items():
        lines += (
            f"from {module} import {name}"
            for name in names.split()
            if re.search(rf"(?<![\w.]){name}\(", rest) and f"def {name}(" not in rest
        )
    joined: dict[str, list[str]] = {}
    for start, _, name in (line.rpartition("import ") for line in dict.fromkeys(lines)):
        joined.setdefault(start, []).append(name)
    return (
        head + "".join(f"{start}import {', '.join(sorted(names))}\n" for start, names in sorted(joined.items())) + rest
    )
