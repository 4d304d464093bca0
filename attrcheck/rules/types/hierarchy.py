"""The bases of the classes that annotations name, and the plain forms of asynchronous types."""

from collections.abc import Iterator

from attrcheck.model.surface import ClassFacts, Surface, Type
from attrcheck.rules.types import normal
from attrcheck.rules.types.normal import ANY, ELLIPSIS, TUPLE

# Fits, and is fitted by, any type: what an asynchronous generator has in place of a return value.
IGNORED = Type("any", "ignored")
_VARIANCES = {"+": "covariant", "-": "contravariant", "=": "invariant"}
# What only type checkers' stubs say of the standard library: each class's variables with their variance, and its
# bases with their arguments. A name with no dot is in `collections.abc`.
_STANDARD = {
    "builtins.bool": ("", "builtins.int"),
    "builtins.int": ("", "builtins.float"),
    "builtins.float": ("", "builtins.complex"),
    "builtins.str": ("", "Sequence builtins.str"),
    "builtins.bytes": ("", "Sequence builtins.int"),
    "builtins.bytearray": ("", "MutableSequence builtins.int"),
    "builtins.range": ("", "Sequence builtins.int"),
    "builtins.tuple": ("+T", "Sequence T"),
    "builtins.list": ("=T", "MutableSequence T"),
    "builtins.set": ("=T", "MutableSet T"),
    "builtins.frozenset": ("+T", "Set T"),
    "builtins.dict": ("=K =V", "MutableMapping K V"),
    "builtins.type": ("+T", "Callable builtins.ellipsis T"),
    "collections.deque": ("=T", "MutableSequence T"),
    "collections.defaultdict": ("=K =V", "builtins.dict K V"),
    "collections.OrderedDict": ("=K =V", "builtins.dict K V"),
    "collections.Counter": ("=K", "builtins.dict K builtins.int"),
    "collections.ChainMap": ("=K =V", "MutableMapping K V"),
    "typing.LiteralString": ("", "builtins.str"),
    "typing.TypeGuard": ("+T", "builtins.bool"),
    "typing.TypeIs": ("=T", "builtins.bool"),
    "typing.BinaryIO": ("", "typing.IO builtins.bytes"),
    "typing.TextIO": ("", "typing.IO builtins.str"),
    "typing.IO": ("=T", "Iterator T"),
    "io.BytesIO": ("", "typing.BinaryIO"),
    "io.StringIO": ("", "typing.TextIO"),
    "asyncio.Future": ("=T", "Awaitable T"),
    "asyncio.Task": ("+T", "asyncio.Future T"),
    "contextlib.AbstractContextManager": ("+T", ""),
    "contextlib.AbstractAsyncContextManager": ("+T", ""),
    "Container": ("+T", ""),
    "Iterable": ("+T", ""),
    "Iterator": ("+T", "Iterable T"),
    "Reversible": ("+T", "Iterable T"),
    "Generator": ("+T -S +R", "Iterator T"),
    "Collection": ("+T", "Iterable T, Container T, Sized"),
    "Sequence": ("+T", "Collection T, Reversible T"),
    "MutableSequence": ("=T", "Sequence T"),
    "Set": ("+T", "Collection T"),
    "MutableSet": ("=T", "Set T"),
    "KeysView": ("+T", "Set T"),
    "ValuesView": ("+T", "Collection T"),
    "Mapping": ("=K +V", "Collection K"),
    "MutableMapping": ("=K =V", "Mapping K V"),
    "Awaitable": ("+T", ""),
    "Coroutine": ("+T -S +R", "Awaitable R"),
    "AsyncIterable": ("+T", ""),
    "AsyncIterator": ("+T", "AsyncIterable T"),
    "AsyncGenerator": ("+T -S", "AsyncIterator T"),
}
_PROTOCOLS = (
    "AsyncIterable AsyncIterator Awaitable Buffer Callable Collection Container Hashable Iterable Iterator Reversible "
    "Sized contextlib.AbstractAsyncContextManager contextlib.AbstractContextManager os.PathLike"
)
AWAITABLE = "collections.abc.Awaitable"
_PLAIN_FORMS = {
    "collections.abc.AsyncIterable": "collections.abc.Iterable",
    "collections.abc.AsyncIterator": "collections.abc.Iterator",
    "collections.abc.AsyncGenerator": "collections.abc.Generator",
    "contextlib.AbstractAsyncContextManager": "contextlib.AbstractContextManager",
}


def _dotted(name: str) -> str:
    return name if "." in name else f"collections.abc.{name}"


def _standard_facts(variables: str, bases: str) -> ClassFacts:
    return ClassFacts(
        tuple(
            Type("class", _dotted(name), tuple(Type("class" if "." in each else "variable", each) for each in rest))
            for name, *rest in map(str.split, filter(None, bases.split(",")))
        ),
        tuple((each[1:], _VARIANCES[each[0]]) for each in variables.split()),
    )


_STANDARD_FACTS = {_dotted(name): _standard_facts(*row) for name, row in _STANDARD.items()}
_STANDARD_PROTOCOLS = set(map(_dotted, _PROTOCOLS.split()))


class Hierarchy:
    """What one twin's surface knows of classes."""

    def __init__(self, surface: Surface) -> None:
        self._classes = surface.classes or {}
        self._facts = dict(_STANDARD_FACTS)

    def facts(self, name: str) -> ClassFacts:
        if name not in self._facts:
            self._facts[name] = self._classes.get(name, ClassFacts())
        return self._facts[name]

    def may_fit_unseen(self, given: str, wanted: str) -> bool:
        """Whether a class may fit another that is not among its bases, by having the right members."""
        if wanted in _STANDARD_PROTOCOLS:
            return wanted.endswith(("Hashable", "Buffer")) or not given.startswith(("builtins.", "collections.abc."))
        return self.facts(wanted).is_structural and given != normal.NONE.name

    def ancestors(self, cls: Type) -> Iterator[Type]:
        """The class and its bases, nearest first, each with the arguments that it gets. Some may be unresolved."""
        waiting, seen = [cls], {cls.name}
        for each in waiting:
            yield each
            bases = [base for base in self.facts(each.name).bases if base.name not in seen]
            seen.update(base.name for base in bases)
            waiting += [normal.substitute(normal.normal(base), self.arguments(each)) for base in bases]

    def arguments(self, cls: Type) -> dict[str, Type]:
        """The type that each of a generic class's variables stands for."""
        given = cls.arguments
        if cls.name == TUPLE and given:
            given = (normal.union(each for each in given if each != ELLIPSIS),)
        variables = self.facts(cls.name).parameters
        return {name: given[at] if at < len(given) else ANY for at, (name, _) in enumerate(variables)}

    def plain_form(self, cls: Type) -> Type | None:
        """What an awaitable gives, or the synchronous kind of an asynchronous iterator or context manager."""
        if cls.kind != "class":
            return None
        if cls.name in _PLAIN_FORMS:
            result = (IGNORED,) if cls.name.endswith("Generator") and cls.arguments else ()
            return Type("class", _PLAIN_FORMS[cls.name], cls.arguments + result)
        for each in self.ancestors(cls):
            if each.name == AWAITABLE:
                return each.arguments[0] if each.arguments else ANY
            # What it gives is often left unannotated, and must not make every comparison with it a doubt.
            if (awaited := self.facts(each.name).awaited) and awaited.kind != "unresolved":
                return normal.substitute(normal.normal(awaited), self.arguments(each))
        return None
