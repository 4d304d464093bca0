"""Differences that come of the guess, or of the twins' own names, and say nothing of their behaviour."""

from attrcheck.behaviour import eligibility
from attrcheck.behaviour.plan import Planner
from attrcheck.behaviour.record import Sighting
from attrcheck.model.twins import Twins
from attrcheck.worker.static import ADDRESS

_WRONG_TYPE = {"TypeError", "AttributeError"}


def is_noise(sighting: Sighting, planner: Planner, twins: Twins) -> bool:
    difference, call, _, is_deliberate = sighting
    texts = [seen.text for seen in difference.sides]
    if call.form.member in eligibility.TEXTS:
        return any(ADDRESS.search(text) or _names_a_twin(text, twins) for text in texts)
    is_about_type = bool(_WRONG_TYPE.intersection(difference.way.values))
    if difference.rule == "raises":
        # The left twin merely trips over a guess of the wrong type, which the right one happens to bear.
        trips = difference.way.side == 0 and is_about_type and not is_deliberate[0]
        return trips and planner.is_ill_typed(call, unless_all_are=True)
    # Twins need not agree on how to refuse a guess of the wrong type. With one message, though, they mean to.
    is_worded_alike = texts[0].partition(": ")[2] == texts[1].partition(": ")[2]
    is_error = difference.rule == "error" and not is_worded_alike
    return is_error and planner.is_ill_typed(call, unless_all_are=not is_about_type)


def _names_a_twin(text: str, twins: Twins) -> bool:
    left, right = (set("".join(each.lineage[:1]).split(".")) - {""} for each in (twins.left, twins.right))
    return any(name in text for name in left ^ right)
