"""From the JSON that workers, the cache and snapshots share to a Surface. Raises ValueError on any other shape."""

from collections.abc import Mapping
from typing import Any

from attrcheck.model import MEMBER_KINDS, PARAMETER_KINDS, Default, Member, Parameter, Signature, Surface

_RANKS = {kind: rank for rank, kind in enumerate(PARAMETER_KINDS)}
_TEXT = (str, type(None))
_FLAG = (bool, type(None))
_LINE = (int, type(None))


def surface(target: str, data: Any, versions: Mapping[str, str], is_live: bool = True) -> Surface:
    if _field(data, "kind", str) not in ("class", "module"):
        raise ValueError("'kind' must be class or module")
    members = {}
    for name, described in _field(data, "members", dict).items():
        try:
            members[name] = _member(described)
        except ValueError as error:
            raise ValueError(f"member {name!r}: {error}") from None
    place = _field(data, "file", _TEXT), _field(data, "line", _LINE)
    return Surface(target, data["kind"], _field(data, "name", str), members, versions, is_live, *place)


def _member(data: Any) -> Member:
    if _field(data, "kind", str) not in MEMBER_KINDS:
        raise ValueError(f"unknown kind {data['kind']!r}")
    return Member(
        data["kind"],
        _field(data, "owner", _TEXT),
        tuple(map(_signature, _field(data, "signatures", list, []))),
        tuple(map(_signature, _field(data, "overloads", list, []))),
        _field(data, "writable", _FLAG),
        _field(data, "async", _FLAG, False),
        _field(data, "placeholder", bool, False),
        _field(data, "annotation", _TEXT),
        _field(data, "why", _TEXT),
        _field(data, "file", _TEXT),
        _field(data, "line", _LINE),
    )


def _signature(data: Any) -> Signature:
    parameters = tuple(map(_parameter, _field(data, "parameters", list)))
    ranks = [_RANKS[parameter.kind] for parameter in parameters]
    if ranks != sorted(ranks):
        raise ValueError("its parameters are out of order")
    return Signature(parameters, _field(data, "returns", _TEXT), _field(data, "source", str))


def _parameter(data: Any) -> Parameter:
    if _field(data, "kind", str) not in _RANKS:
        raise ValueError(f"unknown parameter kind {data['kind']!r}")
    stated = data.get("default")
    default = None if stated is None else Default(_field(stated, "text", str), _field(stated, "key", _TEXT))
    return Parameter(_field(data, "name", str), data["kind"], default, _field(data, "annotation", _TEXT))


def _field(data: Any, name: str, expected: type | tuple[type, ...], default: object = None) -> Any:
    if type(data) is not dict:
        raise ValueError(f"expected an object with {name!r}")
    value = data.get(name, default)
    if not isinstance(value, expected):
        raise ValueError(f"{name!r} is missing, or of the wrong type")
    return value
