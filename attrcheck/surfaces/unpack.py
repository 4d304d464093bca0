"""Undoes `worker/describe/packing.py`."""

from typing import Any

from attrcheck.model.package import Package, Unimported, Unpaired
from attrcheck.model.pair import TwinPattern
from attrcheck.model.surface import Member, Surface
from attrcheck.surfaces.decode import member_of, parameter_of, signature_of, surface_of


def surfaces(reply: Any) -> dict[str, Surface]:
    parameter = [*map(parameter_of, reply["parameters"])].__getitem__
    signature = [signature_of(form, parameter) for form in reply["signatures"]].__getitem__
    members: list[Member] = []
    for row in reply["members"]:
        members.append(members[row[0]]._replace(owner=row[1]) if type(row) is list else member_of(row, signature))
    namesakes = tuple(reply["namesakes"])
    return {
        target: surface_of(
            target,
            {**data, **reply["shared"]},
            {name: members[index] for name, index in data["members"].items()},
            reply["versions"],
        )._replace(origin=reply.get("origin"), namesakes=namesakes)
        for target, data in reply["surfaces"].items()
    }


def package(reply: Any) -> Package:
    return Package(
        tuple((left, right) for left, right in reply["pairs"]),
        tuple(
            Unpaired._make(lone)._replace(**place)
            for lone, place in zip(reply["unpaired"], reply["places"], strict=True)
        ),
        tuple(Unimported(module, error, tuple(classes)) for module, error, classes in reply["unimported"]),
        tuple(reply["unread_classes"]),
        tuple(map(TwinPattern._make, reply["unmatched"])),
        surfaces(reply),
        reply["errors"],
        reply["versions"],
        reply["lone"],
        tuple((left, right) for left, right in reply["variants"]),
    )
