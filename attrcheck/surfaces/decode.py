"""From the JSON that workers, the cache and snapshots share to a Surface."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrcheck.model.surface import ClassFacts, Default, Extras, Member, Parameter, Signature, Surface, Type
from attrcheck.surfaces import type_text


def surface(target: str, data: Any, versions: Mapping[str, str]) -> Surface:
    def signature(form: Any) -> Signature:
        return signature_of(form, parameter_of)

    return surface_of(
        target, data, {name: member_of(each, signature) for name, each in data["members"].items()}, versions
    )


def surface_of(target: str, data: Any, members: dict[str, Member], versions: Mapping[str, str]) -> Surface:
    return Surface(
        target,
        data["kind"],
        data["name"],
        members,
        versions,
        file=data.get("file"),
        line=data.get("line"),
        lineage=tuple(data.get("lineage", ())),
        classes=_Classes(data["classes"]) if "classes" in data else None,
        namesakes=tuple(data.get("namesakes", ())),
        is_deprecated=data.get("deprecated", False),
        type_format=data.get("type_format", 1),
    )


def member_of(data: Any, signature: Callable[[Any], Signature]) -> Member:
    get = data.get
    return Member(
        data["kind"],
        get("owner"),
        tuple(map(signature, get("signatures", ()))),
        tuple(map(signature, get("overloads", ()))),
        get("writable"),
        get("async", False),
        get("placeholder", False),
        get("annotation"),
        get("why"),
        get("file"),
        get("line"),
        _type(get("type")),
        get("deprecated", False),
        get("imported", False),
        get("may_be_async", False),
        get("forwards_to"),
        Extras(extras["keywords"], frozenset(extras.get("except", ()))) if (extras := get("extras")) else None,
        get("compiled", False),
        get("abstract"),
        get("may_be_callable", False),
    )


def signature_of(data: Any, parameter: Callable[[Any], Parameter]) -> Signature:
    parameters, get = tuple(map(parameter, data["parameters"])), data.get
    return Signature(parameters, get("returns"), data["source"], _type(get("return_type")), get("deprecated", False))


def parameter_of(data: Any) -> Parameter:
    default = Default(stated["text"], stated.get("key")) if (stated := data.get("default")) else None
    return Parameter(data["name"], data["kind"], default, data.get("annotation"), _type(data.get("type")))


def _type(text: str | None) -> Type | None:
    return type_text.parse(text) if text else None


class _Classes(Mapping[str, ClassFacts]):
    """Decodes a record when it is asked for, which few are."""

    def __init__(self, records: Mapping[str, Any]) -> None:
        self._records = records

    def __getitem__(self, name: str) -> ClassFacts:
        get = self._records[name].get
        bases, defaults = (tuple(map(type_text.parse, get(key, ()))) for key in ("bases", "defaults"))
        parameters, members = tuple(get("parameters", {}).items()), tuple(get("members", ()))
        return ClassFacts(bases, parameters, _type(get("awaited")), get("structural", False), defaults, members)

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)
