"""From the JSON that workers, the cache and snapshots share to a Surface."""

from collections.abc import Callable, Mapping
from typing import Any

from attrcheck.model.surface import Default, Member, Parameter, Signature, Surface


def surface(target: str, data: Any, versions: Mapping[str, str]) -> Surface:
    def signature(form: Any) -> Signature:
        return _signature(form, _parameter)

    return _surface(target, data, {name: _member(each, signature) for name, each in data["members"].items()}, versions)


def packed_surfaces(reply: Any) -> dict[str, Surface]:
    """Undoes `worker/describe/packing.py`."""
    parameter = [*map(_parameter, reply["parameters"])].__getitem__
    signature = [_signature(form, parameter) for form in reply["signatures"]].__getitem__
    surfaces = {}
    members: dict[str, Member] = {}
    for target, data in reply["surfaces"].items():
        members = {
            name: members[name]._replace(owner=each) if type(each) is str else _member(each, signature)
            for name, each in data["members"].items()
        }
        surfaces[target] = _surface(target, data, members, reply["versions"])._replace(origin=reply.get("origin"))
    return surfaces


def _surface(target: str, data: Any, members: dict[str, Member], versions: Mapping[str, str]) -> Surface:
    return Surface(target, data["kind"], data["name"], members, versions, True, data.get("file"), data.get("line"))


def _member(data: Any, signature: Callable[[Any], Signature]) -> Member:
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


def _signature(data: Any, parameter: Callable[[Any], Parameter]) -> Signature:
    return Signature(tuple(map(parameter, data["parameters"])), data.get("returns"), data["source"])


def _parameter(data: Any) -> Parameter:
    default = Default(stated["text"], stated.get("key")) if (stated := data.get("default")) else None
    return Parameter(data["name"], data["kind"], default, data.get("annotation"))
