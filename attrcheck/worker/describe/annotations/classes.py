"""What the types check needs to know of the classes that a surface's annotations name."""

from __future__ import annotations

import ast
import enum
import functools
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...static import class_attribute, is_a, names, namespace
from .. import scopes
from . import evaluate, lookup, sites, terms
from .lookup import Context, Definition
from .terms import Term

Record = dict[str, Any]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_NOT_BASES = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol", "typing.TypedDict")
_records: dict[str, tuple[Record, list[str]]] = {}
_indexed: set[str] = set()  # modules
# The loaded classes of some packages, by package and by the words of the name less one; then by that word, or "".
_by_words: dict[tuple[str, ...], dict[str, set[str]]] = {}


class _Facts(NamedTuple):
    bases: list[Term]
    variances: dict[str, str]
    awaited: Term | None = None
    members: tuple[str, ...] = ()  # of an enum
    variables: tuple[Term, ...] = ()  # where they are declared apart from the bases


def table(mentioned: Iterable[str]) -> dict[str, Record]:
    """A record for each class that is named, or that their records name, unless there is nothing to say."""
    found: dict[str, Record] = {}
    waiting = list(mentioned)
    while waiting:
        name = waiting.pop()
        if name not in found and name in evaluate.named_classes:
            if name not in _records:
                _records[name] = _record(evaluate.named_classes[name])
            found[name], further = _records[name]
            waiting += further
    return {name: found[name] for name in sorted(found) if found[name]}


def namesakes(target: str, mentioned: Iterable[str], listed: set[int]) -> list[str]:
    """The loaded classes that may be twins of those mentioned, in their own packages or in the target's.

    Such a class has the same name as a mentioned one, or differs from it by one word of the target's own name.
    `listed` holds the groups of such classes that earlier surfaces of the same reply have given. They are left out.
    """
    own_words = frozenset([*_words(target.rpartition(".")[2]), "async", "sync"])
    own_words_or_none = own_words | {""}
    found: set[str] = set()
    for name in mentioned:
        for word, alike in _candidates(name, target.partition(".")[0], len(sys.modules)):
            for other in alike.keys() & (own_words if word and word not in own_words else own_words_or_none):
                group = alike[other]
                if id(group) not in listed and (len(group) > 1 or name not in group):
                    listed.add(id(group))
                    found.update(group)
    return sorted(found)


@functools.cache
def _candidates(name: str, target_package: str, loaded: int) -> list[tuple[str, dict[str, set[str]]]]:
    """Each word of the name, or "", with the classes that have another word, or "", in its place."""
    home, last = name.partition(".")[0], name.rpartition(".")[2]
    packages = () if lookup.is_standard(home) else sorted({home, target_package})
    for package in packages:
        _index(package, loaded)
    keys = [(word, (package, *rest)) for package in packages for word, rest in _variants(last)]
    return [(word, _by_words[key]) for word, key in keys if key in _by_words]


def are_outdated() -> bool:
    """Whether a class that was read from a file has since been imported, perhaps under another name."""
    return any(module in sys.modules for module in evaluate.unimported)


def forget() -> None:
    for memo in (_records, _indexed, _by_words):
        memo.clear()
    for cached in (_candidates, _index, _variants):
        cached.cache_clear()


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@functools.cache
def _variants(name: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each word of a class's name, and "", with the words that are left without it."""
    words = _words(name)
    shorter = [(word, (*words[:at], *words[at + 1 :])) for at, word in enumerate(words)]
    return [("", tuple(words)), *(shorter if len(words) > 1 else [])]


@functools.cache
def _index(package: str, loaded: int) -> None:
    """`loaded` counts all modules, so that the work is done again once there are more."""
    for module in [name for name in sys.modules.keys() - _indexed if name.partition(".")[0] == package]:
        _indexed.add(module)
        for value in list(lookup.module_globals(module).values()):
            if is_a(value, type) and names(value)[0] == module:
                name = ".".join(names(value))
                evaluate.named_classes.setdefault(name, value)
                for word, rest in _variants(name.rpartition(".")[2]):
                    _by_words.setdefault((package, *rest), {}).setdefault(word, set()).add(name)


def _record(defined: Any) -> tuple[Record, list[str]]:
    """The record, and the classes that it names."""
    try:
        facts = _from_file(defined) if type(defined) is Definition else _from_live(defined)
    except Exception:
        facts = _Facts([terms.unresolved("")], {})
    kept = [base for base in facts.bases if base.name not in _NOT_BASES]
    variables = _variables(facts)
    defaults = [each.default[0] for each in variables if each.default]
    record = {
        "bases": [*map(terms.text, kept)],
        "parameters": {
            each.name: "variadic" if each.is_variadic else facts.variances.get(each.name, "unknown")
            for each in variables
        },
        "defaults": [*map(terms.text, defaults)],
        "members": [*facts.members],
        "awaited": facts.awaited and terms.text(facts.awaited),
        "structural": any(base.name in ("typing.Protocol", "typing.TypedDict") for base in facts.bases),
    }
    named = [name for term in (*kept, *defaults, facts.awaited or terms.ANY) for name in terms.class_names(term)]
    return {key: value for key, value in record.items() if value}, named


def _variables(facts: _Facts) -> list[Term]:
    generic = [base for base in facts.bases if base.name in _NOT_BASES and base.arguments]
    found = {name: each for base in generic[:1] or facts.bases for name, each in terms.variables(base).items()}
    return [*(facts.variables or found.values())]


def _from_live(cls: Any) -> _Facts:
    if not is_a(cls, type):
        return _Facts([evaluate.term_of(cls.__supertype__, Context(cls.__module__))], {})
    context, stored = sites.of_class(cls), namespace(cls)
    declared = [each for each in stored.get("__orig_bases__", ()) if not _is_function(each)]
    bases = [evaluate.term_of(base, context) for base in declared or vars(type)["__bases__"].__get__(cls)]
    if "__required_keys__" in stored:
        bases = [Term("class", "typing.TypedDict"), *(base for base in bases if base.name != "builtins.dict")]
    parameters = stored.get("__parameters__")
    variances = {each.__name__: _variance(each) for each in parameters} if type(parameters) is tuple else {}
    awaited = None
    if "__await__" in stored:
        awaited = _awaited(sites.result_of(class_attribute(cls, "__await__"), cls))
    # A flag's values are also the combinations of its members.
    is_enum = is_a(cls, enum.EnumMeta) and not issubclass(cls, enum.Flag)
    facts = _Facts(bases, variances, awaited, tuple(stored.get("_member_names_", ())) if is_enum else ())
    in_stub = lookup.in_stub(cls) if "__class_getitem__" in stored and not variances else None
    return facts._replace(variables=tuple(_variables(_from_file(in_stub)))) if in_stub else facts


def _is_function(base: object) -> bool:
    """`NamedTuple` and `TypedDict` are written as bases, and are not."""
    return type(base).__name__ in ("function", "_TypedDictSpecialForm")


def _variance(variable: Any) -> str:
    if getattr(variable, "__infer_variance__", False):
        return "unknown"
    ways = (way for way in ("covariant", "contravariant") if getattr(variable, f"__{way}__", False))
    return next(ways, "invariant")


def _from_file(definition: Definition) -> _Facts:
    context, _, node = definition
    if not isinstance(node, ast.ClassDef):
        return _Facts([evaluate.term_of(node.value.args[1], context)], {})  # a NewType
    context = context._replace(local=lookup.type_parameters(node, context))
    awaited = next(_awaited_in_file(node, context), None)
    bases = [evaluate.term_of(base, context) for base in node.bases]
    variables = tuple(evaluate.term_of(each, context) for each in context.local.values())
    return _Facts(bases, {}, awaited, _members_in_file(node) if any(map(_is_enum, bases)) else (), variables)


def _is_enum(base: Term) -> bool:
    defined = evaluate.named_classes.get(base.name)
    if type(defined) is Definition and isinstance(defined.node, ast.ClassDef):
        return any(_is_enum(evaluate.term_of(each, defined.context)) for each in defined.node.bases)
    return is_a(defined, enum.EnumMeta) and not issubclass(defined, enum.Flag)  # type: ignore[arg-type]


def _members_in_file(node: ast.ClassDef) -> tuple[str, ...]:
    """A name that is assigned another's is no member of its own."""
    assigned = [each for each in node.body if isinstance(each, ast.Assign) and not isinstance(each.value, ast.Name)]
    targets = (name for each in assigned for name in ast.walk(each.targets[0]) if isinstance(name, ast.Name))
    return tuple(each.id for each in targets if not each.id.startswith("_"))


def _awaited_in_file(node: ast.ClassDef, context: Context) -> Iterator[Term]:
    for method in scopes.of_class(node).definitions.get("__await__", ()):
        returns = getattr(method, "returns", None)
        yield _awaited(returns and evaluate.term_of(returns, context))


def _awaited(result: Term | None) -> Term:
    """What `await` gives, from the annotation of `__await__`."""
    is_generator = result and result.name == "collections.abc.Generator" and len(result.arguments) == 3
    return result.arguments[2] if result and is_generator else terms.unresolved("__await__")
