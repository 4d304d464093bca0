"""The classes that have lost a twin which the lock lists."""

from collections.abc import Collection

from attrcheck.discovery.inventory import Class
from attrcheck.discovery.pairing import Pairing
from attrcheck.discovery.paths import Exclusions
from attrcheck.model.package import Package
from attrcheck.model.pair import Pair


def added_to(package: Package, whole: Pair, locked: Collection[str]) -> Package:
    """Count as unpaired what is left of each `locked` pair, which goes by its left twin's name."""
    pairing = Pairing(list(map(Class._make, package.lone)), whole.patterns, Exclusions(whole.exclude))
    lost = pairing.survivors(locked, {each.module for each in package.unimported})
    known = {each.name: each for each in package.unpaired}
    known |= {each.name: known.get(each.name, each)._replace(locked_as=each.locked_as) for each in lost}
    return package._replace(unpaired=tuple(known.values()))
