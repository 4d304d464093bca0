"""The bases of the classes that annotations name, and the plain forms of asynchronous types."""

from collections.abc import Iterator

from attrcheck.model.surface import ClassFacts, Surface, Type
from attrcheck.rules.types import normal, sequences, typeshed
from attrcheck.rules.types.normal import ANY, CALLABLE, ELLIPSIS, NO_ITEMS, OBJECT, TUPLE, TYPE, UNPACK

# Fits, and is fitted by, any type: what an asynchronous generator has in place of a return value.
IGNORED = Type("any", "ignored")
_ANY_ITEMS = Type("class", TUPLE, (ANY, ELLIPSIS))
_INSTANCE = Type("variable", "T")
# Rules of the typing specification, which no stub can state.
_BY_SPECIFICATION = {
    "builtins.int": ClassFacts((Type("class", "builtins.float"),)),
    "builtins.float": ClassFacts((Type("class", "builtins.complex"),)),
    TYPE: ClassFacts((Type("class", CALLABLE, (ELLIPSIS, _INSTANCE)),), (("T", "covariant"),)),
    "typing.LiteralString": ClassFacts((Type("class", "builtins.str"),)),
    "typing.TypeGuard": ClassFacts((normal.BOOL,), (("T", "covariant"),)),
    "typing.TypeIs": ClassFacts((normal.BOOL,), (("T", "invariant"),)),
}
AWAITABLE = "collections.abc.Awaitable"
_PLAIN_FORMS = {
    "collections.abc.AsyncIterable": "collections.abc.Iterable",
    "collections.abc.AsyncIterator": "collections.abc.Iterator",
    "collections.abc.AsyncGenerator": "collections.abc.Generator",
    "contextlib.AbstractAsyncContextManager": "contextlib.AbstractContextManager",
}


class Hierarchy:
    """What one twin's surface knows of classes, and what typeshed adds."""

    def __init__(self, surface: Surface) -> None:
        self._classes = surface.classes or {}
        self._facts = dict(_BY_SPECIFICATION)

    def facts(self, name: str) -> ClassFacts:
        if name not in self._facts:
            seen = self._classes.get(name, ClassFacts())
            stated = typeshed.facts(name)
            bases = stated.bases + seen.bases if stated else ()
            self._facts[name] = stated._replace(bases=bases, members=seen.members) if stated else seen
        return self._facts[name]

    def methods(self, cls: Type) -> dict[str, typeshed.Method | None]:
        """Those that typeshed lists for the class and its bases, with the class's arguments in their results."""
        found: dict[str, typeshed.Method | None] = {}
        ancestors = list(self.ancestors(cls))
        order = [name for each in ancestors for name in typeshed.lookup_order(each.name)]
        for each in sorted(ancestors, key=lambda each: order.index(each.name)):
            for name, method in (typeshed.members(each.name) or {}).items():
                result = method and normal.substitute(normal.normal(method.result), self.arguments(each))
                found.setdefault(name, method._replace(result=result) if method and result else None)
            if each.name in _BY_SPECIFICATION and typeshed.members(each.name):
                break  # An int may stand for a float, and does not have its methods.
        return found

    def has_unlisted_methods(self, cls: Type) -> bool:
        names = [each.name for each in self.ancestors(cls) if each.name not in _BY_SPECIFICATION]
        return any(typeshed.members(name) is None for name in names)

    def ancestors(self, cls: Type) -> Iterator[Type]:
        """The class and its bases, nearest first, each with the arguments that it gets. Some may be unresolved."""
        waiting, seen = [cls], {cls.name}
        for each in waiting:
            yield each
            for base in self.facts(each.name).bases:
                if base.name not in seen:
                    seen.add(base.name)
                    waiting.append(normal.substitute(normal.normal(base), self.arguments(each)))

    def arguments(self, cls: Type) -> dict[str, Type]:
        """The type that each of a generic class's variables stands for."""
        given, facts = list(cls.arguments), self.facts(cls.name)
        if cls.name == TUPLE:
            first, repeated, last = sequences.of_tuple(given)
            given = [
                normal.union(OBJECT if each.name == UNPACK else each for each in (*first, *last, repeated) if each)
            ]
        values: dict[str, Type] = {}
        for at, (name, variance) in enumerate(facts.parameters):
            later = len(facts.parameters) - at - 1
            if variance == "variadic" and cls.arguments:
                count = max(0, len(given) - later)
                items, given = given[:count], given[count:]
                values[name] = normal.normal(Type("class", TUPLE, tuple(items) or (NO_ITEMS,)))
            elif given:
                values[name] = given.pop(0)
            elif later < len(facts.defaults):
                values[name] = normal.substitute(normal.normal(facts.defaults[-later - 1]), values)
            else:
                values[name] = _ANY_ITEMS if variance == "variadic" else ANY
        return values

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
