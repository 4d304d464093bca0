"""Checks that a snapshot has the shape that `decode` relies on. Raises ValueError."""

from typing import Any

from attrcheck.model.surface import KEYWORD_FATES, MEMBER_KINDS, PARAMETER_KINDS
from attrcheck.surfaces import type_text

Fields = dict[str, tuple[type, ...]]
_TEXT, _FLAG = (str, type(None)), (bool, type(None))
_PLACE = {"file": _TEXT, "line": (int, type(None))}
_MEMBER = {
    **dict.fromkeys(("owner", "annotation", "why", "type", "forwards_to", "abstract"), _TEXT),
    **dict.fromkeys(("writable", "async"), _FLAG),
    **dict.fromkeys(("signatures", "overloads"), (list,)),
    **dict.fromkeys(("placeholder", "deprecated", "imported", "may_be_async", "compiled", "may_be_callable"), (bool,)),
    **_PLACE,
}
_SURFACE = {
    **dict.fromkeys(("versions", "classes"), (dict,)),
    **dict.fromkeys(("lineage", "namesakes"), (list,)),
    **_PLACE,
    "deprecated": (bool,),
    "type_format": (int,),
}
_SIGNATURE: Fields = {"returns": _TEXT, "return_type": _TEXT, "deprecated": (bool,)}
_CLASS: Fields = {
    **dict.fromkeys(("bases", "defaults", "members"), (list,)),
    "parameters": (dict,),
    "awaited": (str,),
    "structural": (bool,),
}


def check_surface(data: Any) -> None:
    _check(data, {"name": (str,), "members": (dict,)}, _SURFACE, ("class", "module"))
    if not all(isinstance(version, str) for version in data.get("versions", {}).values()):
        raise ValueError("'versions' must map names to versions")
    if not all(isinstance(name, str) for name in data.get("lineage", []) + data.get("namesakes", [])):
        raise ValueError("'lineage' and 'namesakes' must list names")
    for name, record in data.get("classes", {}).items():
        try:
            _check_class(record)
        except ValueError as error:
            raise ValueError(f"class {name!r}: {error}") from None
    for name, member in data["members"].items():
        try:
            _check(member, {}, _MEMBER, MEMBER_KINDS)
            if "extras" in member:
                _check_extras(member["extras"])
            for signature in member.get("signatures", []) + member.get("overloads", []):
                _check_signature(signature)
        except ValueError as error:
            raise ValueError(f"member {name!r}: {error}") from None


def _check_class(data: Any) -> None:
    _check(data, {}, _CLASS)
    if not all(isinstance(name, str) for name in data.get("members", [])):
        raise ValueError("'members' must list names")
    for text in data.get("bases", []) + data.get("defaults", []) + ([data["awaited"]] if "awaited" in data else []):
        if not isinstance(text, str):
            raise ValueError("'bases' and 'defaults' must list types")
        type_text.parse(text)


def _check_extras(data: Any) -> None:
    _check(data, {"keywords": (str,)}, {"except": (list,)})
    if data["keywords"] not in KEYWORD_FATES or not all(isinstance(name, str) for name in data.get("except", [])):
        raise ValueError(f"'keywords' must be one of {', '.join(KEYWORD_FATES)}, and 'except' must list names")


def _check_signature(data: Any) -> None:
    _check(data, {"parameters": (list,), "source": (str,)}, _SIGNATURE)
    for parameter in data["parameters"]:
        _check(parameter, {"name": (str,)}, {"annotation": _TEXT, "type": _TEXT}, PARAMETER_KINDS)
        if parameter.get("default") is not None:
            _check(parameter["default"], {"text": (str,)}, {"key": _TEXT})
    kinds = [parameter["kind"] for parameter in data["parameters"]]
    if kinds != sorted(kinds, key=PARAMETER_KINDS.index):
        raise ValueError("its parameters are out of order")


def _check(data: Any, required: Fields, optional: Fields, kinds: tuple[str, ...] = ()) -> None:
    if not isinstance(data, dict):
        raise ValueError(f"expected an object, not {type(data).__name__}")
    if kinds and data.get("kind") not in kinds:
        raise ValueError(f"'kind' must be one of {', '.join(kinds)}")
    for name, types in (*required.items(), *optional.items()):
        if (name in data or name in required) and not isinstance(data.get(name), types):
            raise ValueError(f"{name!r} is missing, or of the wrong type")
