"""From the JSON that workers, the cache and snapshots share to a Surface."""

from collections.abc import Callable, Mapping
from typing import Any

from attrcheck.model.surface import Default, Member, Parameter, Signature, Surface


def surface(target: str, data: Any, versions: Mapping[str, str]) -> Surface:
    def signature(form: Any) -> Signature:
        return signature_of(form, parameter_of)

    return surface_of(
        target, data, {name: member_of(each, signature) for name, each in data["members"].items()}, versions
    )


def surface_of(target: str, data: Any, members: dict[str, Member], versions: Mapping[str, str]) -> Surface:
    return Surface(target, data["kind"], data["name"], members, versions, True, data.get("file"), data.get("line"))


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
    )


def signature_of(data: Any, parameter: Callable[[Any], Parameter]) -> Signature:
    return Signature(tuple(map(parameter, data["parameters"])), data.get("returns"), data["source"])


def parameter_of(data: Any) -> Parameter:
    default = Default(stated["text"], stated.get("key")) if (stated := data.get("default")) else None
    return Parameter(data["name"], data["kind"], default, data.get("annotation"))
