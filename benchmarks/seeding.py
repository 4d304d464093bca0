"""A package's twins as its source shows them, and breaks to plant in them. Nothing here uses attrcheck."""

import ast
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
_MODULE_MARK = re.compile(r"\.(_?a?sync|a?synchronous|asyncio)(?=\.|$)|(?<=\.)async_(?=connections)")
_ASYNC_MODULE = re.compile(r"\.(_async|asynchronous|asyncio|async_connections)(\.|$)")


class Class(NamedTuple):
    module: str
    file: Path
    node: ast.ClassDef

    @property
    def path(self) -> str:
        return f"{self.module}:{self.node.name}"


class Break(NamedTuple):
    kind: str
    name: str  # of the member or class that a finding must name
    cls: Class
    apply: Callable[[], object]  # changes the tree


class Keyword(NamedTuple):
    """An optional keyword, added to one twin's method where the other's takes `**kwargs`."""

    name: str  # its own, so that no function that it is handed to has it too
    method: str  # as `Class.method`, by the left twin's name
    facing: str  # the twin that takes `**kwargs`: left or right
    cls: Class
    forms: list[Function]

    def apply(self) -> None:
        for form in self.forms:
            _add_parameter(form, self.name)


def twins(package: Path, trees: dict[Path, ast.Module]) -> list[tuple[Class, Class]]:
    """The classes whose paths are the same but for the ways in which the four packages say sync and async."""
    groups: dict[tuple[str, str], list[tuple[int, Class]]] = {}
    for file, tree in trees.items():
        module = ".".join(file.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        for node in _top_level_classes(tree.body):
            # The async search API has that word in its name on both sides.
            marks = re.findall(r"Async(?!SearchClient)|Sync", node.name)
            rank = 2 * bool(_ASYNC_MODULE.search(module)) + ("Async" in marks) - ("Sync" in marks)
            name = re.sub(r"Async(?!SearchClient)|Sync", "", node.name).lower()
            groups.setdefault((_MODULE_MARK.sub("", module), name), []).append((rank, Class(module, file, node)))
    found = []
    for group in groups.values():
        for right in (cls for rank, cls in group if rank > 0):
            # `AsyncDb` faces `SyncDb` where there is one, and `asyncio.Db` faces `Db`.
            lefts = [(rank if "Async" in right.node.name else abs(rank), at) for at, (rank, _) in enumerate(group)]
            rank, left = group[min(lefts)[1]]
            found += [(left, right)] if rank < next(each for each, cls in group if cls is right) else []
    return found


def breaks(
    pairs: list[tuple[Class, Class]], trees: dict[Path, ast.Module], chance: random.Random, each: int
) -> list[Break]:
    """Draw `each` break of every kind. No two have one name, so each finding points at one break."""
    possible = [found for pair in pairs for found in _possible(pair, trees, chance)]
    chance.shuffle(possible)
    chosen: dict[str, Break] = {}
    for found in possible:
        if found.name not in chosen and sum(other.kind == found.kind for other in chosen.values()) < each:
            chosen[found.name] = found
    return list(chosen.values())


def keywords(pairs: list[tuple[Class, Class]], facing: str) -> list[Keyword]:
    """One keyword for every shared method that takes `**kwargs` on the twin that is `facing`."""
    found: list[Keyword] = []
    for left, right in pairs:
        taking, planted = (left, right) if facing == "left" else (right, left)
        takers, methods = _methods(taking.node), _methods(planted.node)
        for member in sorted(takers.keys() & methods.keys()):
            if takers[member][-1].args.kwarg:
                name = f"seeded_{len(found)}"
                found.append(Keyword(name, f"{left.node.name}.{member}", facing, planted, methods[member]))
    return found


def _top_level_classes(body: list[ast.stmt]) -> Iterator[ast.ClassDef]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield node
        elif isinstance(node, ast.Try) or (isinstance(node, ast.If) and "TYPE_CHECKING" not in ast.unparse(node.test)):
            yield from _top_level_classes(node.body)


def _possible(pair: tuple[Class, Class], trees: dict[Path, ast.Module], chance: random.Random) -> Iterator[Break]:
    # What is added to a left twin from which the right derives is on both, and so is no break.
    is_base = pair[0].node.name in (ast.unparse(base) for base in pair[1].node.bases)
    side = 1 if is_base else chance.randrange(2)
    cls, mark = pair[side], f"{chance.getrandbits(32):x}"
    added = ast.parse(f"def seeded_{mark}(self): return 1").body
    yield Break("method added", f"seeded_{mark}", cls, lambda: cls.node.body.extend(added))
    name = f"{'Async' * side}Seeded{mark}"
    if not any("Enum" in ast.unparse(base) for base in cls.node.bases):
        lone = ast.parse(f"class {name}({cls.node.name}):\n    def get(self): return 1").body
        yield Break("class with no twin", name, cls, lambda: trees[cls.file].body.extend(lone))
    methods = [_methods(each.node) for each in pair]
    for member in sorted(methods[0].keys() & methods[1].keys()):
        side = chance.randrange(2)
        for kind, apply in _changes(methods[side][member], methods[1 - side][member][-1], chance):
            yield Break(kind, member, pair[side], apply)
        if isinstance(methods[1][member][-1], ast.AsyncFunctionDef):
            yield Break("method made sync", member, pair[1], lambda forms=methods[1][member]: _make_sync(forms))


def _methods(node: ast.ClassDef) -> dict[str, list[Function]]:
    """Public methods, each with its overloads, less those that the class's own body refers to."""
    found: dict[str, list[Function]] = {}
    used = set()
    for each in node.body:
        parts = each.decorator_list if isinstance(each, Function) else [each]
        used.update(name.id for part in parts for name in ast.walk(part) if isinstance(name, ast.Name))
        if isinstance(each, Function) and not each.name.startswith("_"):
            found.setdefault(each.name, []).append(each)
    return {name: forms for name, forms in found.items() if name not in used}


def _changes(
    forms: list[Function], twin: Function, chance: random.Random
) -> Iterator[tuple[str, Callable[[], object]]]:
    function = forms[-1]
    arguments = function.args
    yield "method renamed", lambda: [setattr(form, "name", f"{form.name}_seeded") for form in forms]
    if not twin.args.kwarg and not any("property" in ast.unparse(each) for each in function.decorator_list):
        yield "parameter", lambda: [_add_parameter(form, "seeded") for form in forms]
    shared = {each.arg: each for each in (*twin.args.args, *twin.args.kwonlyargs)}
    with_defaults = [(arguments.defaults, arguments.args[::-1]), (arguments.kw_defaults, arguments.kwonlyargs[::-1])]
    defaults = [
        (held, -1 - at)
        for held, named in with_defaults
        for at, each in enumerate(named[: len(held)])
        if held[-1 - at] and each.arg in shared
    ]
    if defaults:
        held, at = chance.choice(defaults)
        yield "default", lambda: held.__setitem__(at, ast.Constant("seeded"))
    annotated = {name for name, each in shared.items() if each.annotation}
    places = [
        (each, "annotation")
        for each in (*arguments.args[1:], *arguments.kwonlyargs)
        if each.annotation and each.arg in annotated
    ]
    if places := places + [(function, "returns")] * bool(function.returns and twin.returns):
        node, field = chance.choice(places)
        yield "annotation", lambda: setattr(node, field, ast.Name("complex"))


def _add_parameter(function: Function, name: str) -> None:
    function.args.kwonlyargs.append(ast.arg(name))
    function.args.kw_defaults.append(ast.Constant(None))


def _make_sync(forms: list[Function]) -> None:
    for form in forms:
        form.__class__ = ast.FunctionDef
        form.body = ast.parse("return self").body
