"""From the JSON that workers, the cache and snapshots share to a Surface."""

from collections.abc import Mapping
from typing import Any

from attrcheck.model import Default, Member, Parameter, Signature, Surface


def surface(target: str, data: Any, versions: Mapping[str, str], twin: Surface | None = None) -> Surface:
    """A member given as a bare owner is the `twin`'s member of that name, held by another class."""
    members = {
        name: twin.members[name]._replace(owner=described) if twin and type(described) is str else _member(described)
        for name, described in data["members"].items()
    }
    return Surface(target, data["kind"], data["name"], members, versions, True, data.get("file"), data.get("line"))


def _member(data: Any) -> Member:
    get = data.get
    return Member(
        data["kind"],
        get("owner"),
        tuple(map(_signature, get("signatures", ()))),
        tuple(map(_signature, get("overloads", ()))),
        get("writable"),
        get("async", False),
        get("placeholder", False),
        get("annotation"),
        get("why"),
        get("file"),
        get("line"),
    )


def _signature(data: Any) -> Signature:
    return Signature(tuple(map(_parameter, data["parameters"])), data.get("returns"), data["source"])


def _parameter(data: Any) -> Parameter:
    default = Default(stated["text"], stated.get("key")) if (stated := data.get("default")) else None
    return Parameter(data["name"], data["kind"], default, data.get("annotation"))
