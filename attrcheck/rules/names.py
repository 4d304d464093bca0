"""The names check: members that only one twin has."""

from collections.abc import Iterable

from attrcheck.model.finding import Fact, Finding, Verdict
from attrcheck.model.twins import Twins

_SHORTEST_TYPO = 4


def check(twins: Twins) -> Verdict:
    sides = [("only-left", twins.only_left, twins.left, twins.only_right)]
    if twins.pair.direction == "both":
        sides.append(("only-right", twins.only_right, twins.right, twins.only_left))
    findings = []
    for side, (rule, names, surface, others) in enumerate(sides):
        near_names = _NearNames(others if names else [])
        for name in names:
            member, near_name = surface.members[name], near_names.find(name)
            findings.append(
                Finding(rule, name, None, Fact("present", side), member.file, member.line, near_name=near_name)
            )
    return Verdict(tuple(findings), (), len(twins.shared) + len(findings))


class _NearNames:
    """Finds a name that differs by one letter or one word, through indexes that keep the work linear."""

    def __init__(self, names: Iterable[str]) -> None:
        self._whole: dict[str, str] = {}
        self._less_a_letter: dict[str, str] = {}
        self._less_a_word: dict[str, str] = {}
        for name in reversed(list(names)):
            self._whole[_letters(name)] = name
            self._less_a_letter.update(dict.fromkeys(_less_a_letter(name), name))
            self._less_a_word.update(dict.fromkeys(_less_a_word(name), name))

    def find(self, name: str) -> str | None:
        if not self._whole:
            return None
        whole, slips = [_letters(name)], _less_a_letter(name)
        searches = [
            (whole + slips, self._whole),
            (whole + slips, self._less_a_letter),
            (_less_a_word(name), self._whole),
            (whole, self._less_a_word),
        ]
        return next((index[key] for keys, index in searches for key in keys if key in index), None)


def _letters(name: str) -> str:
    return name.lower().replace("_", "")


def _less_a_letter(name: str) -> list[str]:
    letters = _letters(name)
    return [letters[:at] + letters[at + 1 :] for at in range(len(letters))] if len(letters) >= _SHORTEST_TYPO else []


def _less_a_word(name: str) -> list[str]:
    words = name.lower().strip("_").split("_")
    shorter = ["".join(words[:at] + words[at + 1 :]) for at in range(len(words))]
    return [each for each in shorter if 2 * len(each) >= len(_letters(name))]
