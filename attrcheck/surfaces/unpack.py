"""Undoes `worker/describe/packing.py`."""

from typing import Any

from attrcheck.model.surface import Member, Surface
from attrcheck.surfaces.decode import member_of, parameter_of, signature_of, surface_of


def surfaces(reply: Any) -> dict[str, Surface]:
    parameter = [*map(parameter_of, reply["parameters"])].__getitem__
    signature = [signature_of(form, parameter) for form in reply["signatures"]].__getitem__
    unpacked = {}
    members: dict[str, Member] = {}
    for target, data in reply["surfaces"].items():
        members = {
            name: members[name]._replace(owner=each) if type(each) is str else member_of(each, signature)
            for name, each in data["members"].items()
        }
        unpacked[target] = surface_of(target, data, members, reply["versions"])._replace(origin=reply.get("origin"))
    return unpacked
