"""The types check: annotations, compared by meaning."""

from attrcheck.model.finding import Doubt, Fact, Uncompared, Verdict
from attrcheck.model.twins import Twins


def check(twins: Twins) -> Verdict:
    uncompared = tuple(Uncompared("types", name, (Doubt(Fact("no-types")),)) for name in twins.shared)
    return Verdict((), uncompared, len(uncompared))
