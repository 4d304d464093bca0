"""A Surface in a file, made to be committed: no paths or line numbers, and one parameter a line."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from attrcheck import earlier_formats
from attrcheck.errors import CheckError
from attrcheck.model.surface import Surface
from attrcheck.surfaces import decode, shape
from attrcheck.system import files

VERSION = 1
MAX_BYTES = 32 * 2**20
MAX_VALUES = 1_500_000
_PLACE = ("file", "line")
_OF_THE_TARGET = ("lineage", "namesakes", "deprecated", "type_format")


def read(path: str) -> Surface:
    raw = files.read(path, MAX_BYTES)
    # Counted before parsing, which costs some thirty times the bytes on a file of nothing but `{},`.
    if sum(map(raw.count, (b",", b"{", b"["))) > MAX_VALUES:
        raise CheckError(f"{path}: holds more than the limit of {MAX_VALUES:,} values")
    try:
        data = json.loads(raw)
        if not isinstance(data, dict) or type(data.get("version")) is not int or data["version"] < 1:
            raise ValueError("'version' is missing, or not a whole number")
        if data["version"] > VERSION:
            raise CheckError(f"{path}: is snapshot version {data['version']}, and this attrcheck reads up to {VERSION}")
        shape.check_surface(data)
        earlier_formats.rekey_booleans(data, _key_of)
        return decode.surface(path, data, data.get("versions", {}))._replace(is_live=False)
    except json.JSONDecodeError as error:
        conflict = error.doc.startswith(("<<<<<<<", "=======", ">>>>>>>"), error.pos)
        cause = "has a merge-conflict marker" if conflict else f"is not valid JSON: {error.msg}"
        raise CheckError(f"{path}:{error.lineno}: {cause}") from None
    except RecursionError:
        raise CheckError(f"{path}: is not a snapshot: it is nested too deeply") from None
    except ValueError as error:
        raise CheckError(f"{path}: is not a snapshot written by `attrcheck snapshot`: {error}") from None


def _key_of(default: str) -> str:
    from attrcheck.worker.describe import default_keys

    return str(default_keys.from_source(default)["key"])


def render(target: str, described: Mapping[str, Any], versions: Mapping[str, str], roots: Sequence[str]) -> str:
    """`roots` are this machine's folders, which a default value may mention."""
    members = {
        name: {key: value for key, value in member.items() if key not in _PLACE}
        for name, member in described["members"].items()
    }
    header = {"version": VERSION, "target": target, "kind": described["kind"], "name": described["name"]}
    header |= {"versions": versions, **{key: described[key] for key in _OF_THE_TARGET if described.get(key)}}
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in header.items()]
    classes = [f"  {json.dumps(name)}: {json.dumps(record)}" for name, record in described["classes"].items()]
    rows = [f"  {json.dumps(name)}: {_member(member)}" for name, member in _portable(members, roots).items()]
    return "{\n" + ",\n".join([*lines, _section("members", rows), _section("classes", classes)]) + "\n}\n"


def _section(key: str, rows: list[str]) -> str:
    return f' "{key}": {{\n' + ",\n".join(rows) + "\n }"


def _portable(members: dict[str, Any], roots: Sequence[str]) -> dict[str, Any]:
    folders = sorted({root for root in roots if os.path.dirname(root) != root}, key=len, reverse=True)
    local = re.compile("|".join(rf"(?<![\w/]){re.escape(folder)}(?![\w.-])" for folder in folders))

    def scrub(value: Any) -> Any:
        if isinstance(value, list):
            return [scrub(item) for item in value]
        if isinstance(value, dict):
            # A default that names a local folder has no value that holds on another machine.
            names_folder = isinstance(value.get("key"), str) and local.search(value["key"])
            return {key: None if key == "key" and names_folder else scrub(item) for key, item in value.items()}
        return local.sub("<root>", value) if isinstance(value, str) else value

    return scrub(members) if folders else members


def _member(member: dict[str, Any]) -> str:
    flat = json.dumps({key: value for key, value in member.items() if not isinstance(value, list)})[:-1]
    lists = [
        f", {json.dumps(key)}: [" + ",".join(f"\n   {_signature(each)}" for each in value) + "\n  ]"
        for key, value in member.items()
        if isinstance(value, list)
    ]
    return flat + "".join(lists) + "}"


def _signature(signature: dict[str, Any]) -> str:
    flat = json.dumps({key: value for key, value in signature.items() if key != "parameters"})[:-1]
    rows = ",".join(f"\n    {json.dumps(each)}" for each in signature["parameters"])
    return flat + ', "parameters": [' + rows + ("\n   ]}" if rows else "]}")
