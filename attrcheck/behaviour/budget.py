"""How many scenarios each member gets. It depends on the twins and the probe alone, never on the clock."""

from typing import NamedTuple

from attrcheck.behaviour.outline import Outline, Sample
from attrcheck.rules.behaviour import values

_LARGE_STATE, _MANY_MEMBERS = 500, 200


class Budget(NamedTuple):
    """For one member, at an effort of 1."""

    calls: int  # of one step, for a member with one parameter
    set_ups: int  # calls after one that changes the instance
    chains: int  # calls on a result
    writes: int  # writes to a result
    screened: int  # proposals that are tried on the left twin alone for each that is run on both; 0 runs all on both
    repeats: int  # of an error, before it is believed
    locked: int  # agreeing scenarios that a lock keeps

    def calls_for(self, parameters: int, is_about_shape: bool) -> int:
        """Each further parameter adds a quarter, up to twice as many. Arrays differ most in axes and shapes."""
        return self.calls * min(parameters + 3, 8) // 4 * (2 if is_about_shape and self.screened else 1)


PLAIN = Budget(calls=200, set_ups=120, chains=30, writes=10, screened=0, repeats=5, locked=48)
COSTLY = Budget(calls=24, set_ups=3, chains=6, writes=2, screened=6, repeats=2, locked=4)
COSTLY_AND_MANY = Budget(calls=9, set_ups=0, chains=1, writes=0, screened=6, repeats=1, locked=2)


def for_pair(outline: Outline, samples: dict[str, Sample], processes: int, members: int) -> Budget:
    """Scenarios are costly if they need ranks, large instances, or arrays that are settled or have many members."""
    has_many = members > _MANY_MEMBERS
    is_costly = processes > 1 or any(
        (each.is_array and (outline.has_settle or has_many)) or sum(1 for _ in values.leaves(each.state)) > _LARGE_STATE
        for each in samples.values()
    )
    return PLAIN if not is_costly else COSTLY_AND_MANY if has_many else COSTLY
