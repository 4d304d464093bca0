"""Which members to scaffold, under what names, and where."""

import builtins
import contextlib
import functools
import keyword
import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrcheck.errors import CheckError
from attrcheck.model.pair import SIDES, Pair, Rename
from attrcheck.model.report import PairResult
from attrcheck.model.surface import Member, Surface
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.rules.matching import ASYNC_SPELLINGS, parameter_spellings, respell
from attrcheck.rules.types.counterparts import Counterparts
from attrcheck.rules.types.hierarchy import Hierarchy
from attrcheck.rules.types.normal import names_in
from attrcheck.scaffold import code
from attrcheck.scaffold.source import Holder, Source
from attrcheck.system import files

_RUN_UNASKED = ("__class_getitem__", "__del__", "__get__", "__getattr__", "__set__", "__set_name__")


class Scaffolds(NamedTuple):
    sources: list[Source]
    unplaced: list[tuple[str, str]]  # why, and the code if there is any
    placed: set[tuple[tuple[str, str], str, str]]  # the twins, rule and member of each finding that the sources settle


def scaffolds(results: Sequence[PairResult]) -> Scaffolds:
    """The results may be of several allow-lists, so that a source that they share gets one patch."""
    open_source = functools.cache(Source)
    changed: dict[str, Source] = {}
    unplaced, placed = [], set()
    for result in results:
        for rule, side in (("only-left", 1), ("only-right", 0)):
            missing = [each.member for each in result.failing if each.rule == rule]
            if not (missing and result.twins):
                continue
            taker = _Taker(result.twins, side, open_source)
            for name in missing:
                if obstacle := taker.add(name):
                    unplaced.append(obstacle)
                elif taker.source:
                    changed[taker.source.path] = taker.source
                    placed.add((result.pair.targets, rule, name))
        lone = (each.member for each in result.failing if each.rule == "unpaired")
        unplaced += [
            (f"{name} has no twin. Write its `class` statement, and `sync` will fill it in.", "") for name in lone
        ]
    return Scaffolds(list(changed.values()), list(dict.fromkeys(unplaced)), placed)


class _Taker:
    """The twin on one side of a pair, as it gets the other's members."""

    def __init__(self, twins: Twins, side: int, open_source: Callable[[str], Source]) -> None:
        self._giver, self._surface = (twins.left, twins.right) if side else (twins.right, twins.left)
        self._side, self._open_source = side, open_source
        renames = tuple(each if side else Rename(each.new, each.old) for each in twins.pair.renames)
        self._pair = twins.pair._replace(renames=renames)  # from the giver's spelling to the taker's
        self._is_mostly_async = _is_mostly_async(self._surface)
        self._counterparts = Counterparts(twins, (Hierarchy(twins.left), Hierarchy(twins.right)))
        self.source, self._holder, self._why_unplaced = _place(twins.pair, self._surface, open_source)

    def add(self, given_name: str) -> tuple[str, str] | None:
        """Add the member to the source. Where that cannot be done, return why, and the code if there is any."""
        member, target = self._giver.members[given_name], self._surface.target
        name, member, parameter_names = self._respelt(given_name, member)
        if obstacle := _why_not(name, member, self._surface, self._holder):
            return f"{name} is not scaffolded in {target}: {obstacle}.", ""
        destination = code.Destination(
            self._surface.kind == "class",
            self._holder.usable_names if self._holder else set(dir(builtins)),
            bool(self.source and self.source.postpones_annotations),
            self._class_names(member),
        )
        original = None
        with contextlib.suppress(CheckError):
            original = self._open_source(member.file).functions.get(member.line or 0) if member.file else None
        text = code.definition(name, member, original, parameter_names, destination)
        if not self._holder:
            return f"Add this to {target} by hand: {self._why_unplaced}.", text.expandtabs(4)
        if self._surface.kind == "module" and "__all__" in self._holder.bound_names:
            text += f'\n\n\n__all__ = [*__all__, "{name}"]'
        self._holder.add(name, text)
        return None

    def _class_names(self, member: Member) -> dict[str, str]:
        """The giver's own classes that the member's annotations may name, each with the taker's."""
        forms = member.signatures
        types = [
            member.type,
            *(form.return_type for form in forms),
            *(each.type for form in forms for each in form.parameters),
        ]
        owners = {name: self._counterparts.owner(name) for each in types if each for name in names_in(each, "class")}
        found = {name: owner[1] for name, owner in owners.items() if owner and owner[0] != self._side}
        if self._giver.kind == self._surface.kind == "class":
            found[self._giver.name] = self._surface.name
        return {old.rpartition(".")[2]: new.rpartition(".")[2] for old, new in found.items()}

    def _respelt(self, name: str, member: Member) -> tuple[str, Member, dict[str, str]]:
        """The member as this twin would have it, so that the next run pairs the two."""
        pair = self._pair
        parameters = (each.name for form in member.signatures for each in form.parameters)
        parameter_names = {each: next(parameter_spellings(pair, name, each), each) for each in parameters}
        spellings = (
            respell(old.member, new.member, name)
            for old, new in pair.renames
            if old.member != new.member and matches(old.member, name)
        )
        name = next(spellings, name)
        if pair.async_side == SIDES[self._side] and member.is_callable:
            is_async = self._is_mostly_async and not name.startswith("__")
            name = ASYNC_SPELLINGS.get(name, name)
            member = member._replace(is_async=is_async or (name in ASYNC_SPELLINGS.values() and name != "__aiter__"))
        elif pair.async_side:
            name = {spelt: plain for plain, spelt in ASYNC_SPELLINGS.items()}.get(name, name)
            member = member._replace(is_async=False)
        return name, member, parameter_names


def _why_not(name: str, member: Member, taker: Surface, holder: Holder | None) -> str | None:
    if not name.isidentifier() or keyword.iskeyword(name):
        return "`def` cannot make that name"
    if name == "__dict__":
        return "it comes from leaving out `__slots__`"
    if name in _RUN_UNASKED:
        return "Python runs it unasked, so a body that raises would break the whole class"
    if holder and name in holder.bound_names:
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
    holder = (
        source.module if twin.kind == "module" else source.classes.get((twin.line or 0, twin.name.rpartition(".")[2]))
    )
    return source, holder, "no `class` statement defines it"


def _is_mostly_async(twin: Surface) -> bool:
    methods = [member for name, member in twin.members.items() if member.kind == "method" and not name.startswith("__")]
    return 2 * sum(bool(member.is_async) for member in methods) >= len(methods)
