"""Which members to scaffold, under what names, and where."""

import builtins
import contextlib
import functools
import keyword
import os
from collections.abc import Callable
from typing import NamedTuple

from attrcheck.errors import CheckError
from attrcheck.model.pair import SIDES, Pair, Rename
from attrcheck.model.report import PairResult
from attrcheck.model.surface import Member, Surface
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.rules.matching import ASYNC_SPELLINGS, parameter_spellings, respell
from attrcheck.scaffold import code
from attrcheck.scaffold.source import Holder, Source, binds
from attrcheck.system import files

_RUN_UNASKED = ("__class_getitem__", "__del__", "__get__", "__getattr__", "__set__", "__set_name__")


class Scaffolds(NamedTuple):
    sources: list[Source]
    unplaced: list[tuple[str, str]]  # why, and the code if there is any


def scaffolds(result: PairResult) -> Scaffolds:
    assert result.twins
    twins = result.twins
    # Originals are read apart from the files being changed, whose lines move.
    original, editable = functools.cache(Source), functools.cache(Source)
    changed: dict[str, Source] = {}
    unplaced = []
    for finding in (each for each in result.failing if each.rule in ("only-left", "only-right")):
        side = int(finding.rule == "only-left")
        giver, taker = (twins.left, twins.right) if side else (twins.right, twins.left)
        member = giver.members[finding.member]
        source, holder, why = _place(twins.pair, taker, editable)
        name, member, parameter_names = _respelt(twins, side, finding.member, member)
        if obstacle := _why_not(name, member, taker, holder):
            unplaced.append((f"{name} is not scaffolded in {taker.target}: {obstacle}.", ""))
            continue
        destination = code.Destination(
            taker.kind == "class",
            source.usable_names(holder) if source and holder else set(dir(builtins)),
            bool(source and source.postpones_annotations()),
            _class_names(giver, taker),
        )
        node = None
        with contextlib.suppress(CheckError):
            node = original(member.file).function_at(member.line) if member.file else None
        text = code.definition(name, member, node, parameter_names, destination)
        if source and holder:
            if taker.kind == "module" and source.has_export_list():
                text += f'\n\n\n__all__ = [*__all__, "{name}"]'
            source.append(holder, name, text)
            changed[source.path] = source
        else:
            unplaced.append((f"Add this to {taker.target} by hand: {why}.", text.expandtabs(4)))
    return Scaffolds(list(changed.values()), unplaced)


def _why_not(name: str, member: Member, taker: Surface, holder: Holder | None) -> str | None:
    if not name.isidentifier() or keyword.iskeyword(name):
        return "`def` cannot make that name"
    if name == "__dict__":
        return "it comes from leaving out `__slots__`"
    if name in _RUN_UNASKED:
        return "Python runs it unasked, so a body that raises would break the whole class"
    if holder and binds(holder, name):
        return "its source defines it already, outside a constructor or `__all__`"
    if member.kind in ("class", "unknown"):
        return "it is no function or attribute"
    if taker.kind == "module" and not member.is_callable:
        return "a module's value has no body to stand in for it"
    return None


def _place(pair: Pair, twin: Surface, open_source: Callable[[str], Source]) -> tuple[Source | None, Holder | None, str]:
    if not twin.is_live:
        return None, None, "it is a snapshot"
    if not twin.file or not twin.file.endswith(".py"):
        return None, None, "it has no Python source"
    roots = tuple(os.path.join(os.path.abspath(folder), "") for folder in (".", *pair.runtime.path))
    if not twin.file.startswith(roots) or files.installed_part(files.relative(twin.file)):
        return None, None, f"its source is outside the project ({twin.file})"
    source = open_source(twin.file)
    holder = source.tree if twin.kind == "module" else source.holder(twin.line, twin.name.rpartition(".")[2])
    return source, holder, "no `class` statement defines it"


def _class_names(giver: Surface, taker: Surface) -> tuple[str, str]:
    old, new = (surface.name.rpartition(".")[2] for surface in (giver, taker))
    return (old, new) if giver.kind == taker.kind == "class" else (old, old)


def _respelt(twins: Twins, side: int, name: str, member: Member) -> tuple[str, Member, dict[str, str]]:
    """The member as the twin on `side` would have it, so that the next run pairs the two."""
    renames = [each if side else Rename(each.new, each.old) for each in twins.pair.renames]
    pair = twins.pair._replace(renames=tuple(renames))
    parameters = (each.name for form in member.signatures for each in form.parameters)
    parameter_names = {each: next(parameter_spellings(pair, name, each), each) for each in parameters}
    spellings = (
        respell(old.member, new.member, name)
        for old, new in renames
        if old.member != new.member and matches(old.member, name)
    )
    name = next(spellings, name)
    if pair.async_side == SIDES[side] and member.is_callable:
        is_async = _is_mostly_async(twins, side) and not name.startswith("__")
        name = ASYNC_SPELLINGS.get(name, name)
        member = member._replace(is_async=is_async or (name in ASYNC_SPELLINGS.values() and name != "__aiter__"))
    elif pair.async_side:
        name = {spelt: plain for plain, spelt in ASYNC_SPELLINGS.items()}.get(name, name)
        member = member._replace(is_async=False)
    return name, member, parameter_names


def _is_mostly_async(twins: Twins, side: int) -> bool:
    members = (twins.left, twins.right)[side].members.items()
    methods = [member for name, member in members if member.kind == "method" and not name.startswith("__")]
    return 2 * sum(bool(member.is_async) for member in methods) >= len(methods)
